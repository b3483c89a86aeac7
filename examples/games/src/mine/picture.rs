//! What the game looks like, in the window and on film alike. Colours are `0xRRGGBB`.

use jostle::{BodyRef, DVec2};

use super::{Block, Mine, TILE, terrain};
use crate::canvas::{Canvas, blended_center};

/// The colour behind everything.
pub const SKY: u32 = 0x27406b;
const CAVE: u32 = 0x12151e;
const GRASS: u32 = 0x6fbf5f;
const OVERALLS: u32 = 0x5fe0e8;
const FACE: u32 = 0xf5c9a0;
const HELMET: u32 = 0xffd45e;
const WHITE: u32 = 0xffffff;

/// Paints the game over the [`SKY`], as it was `blend` of the way through the last tick. It leaves out the ground that is
/// not in a `view`, given by its corner and its size.
pub fn paint(game: &Mine, blend: f64, view: [DVec2; 2], canvas: &mut impl Canvas) {
    let [first, last] =
        [view[0], view[0] + view[1]].map(|corner| (corner / TILE).floor().to_array().map(|at| at as i32));
    for x in first[0]..=last[0] {
        let surface = terrain::surface(x);
        (first[1]..=last[1]).for_each(|y| paint_cell(game.block([x, y]), [x, y], y - surface, canvas));
    }

    let center = |body: BodyRef| blended_center(body, blend);
    for item in game.items() {
        canvas.rectangle(center(item), item.size(), WHITE);
        canvas.rectangle(center(item), item.size() - 2.0, colors(Block::of(item.user()))[0]);
    }

    let (miner, size) = (center(game.miner()), game.miner().size());
    if let Some((cell, ticks)) = game.pick.struck {
        let hardness = game.block(cell.at).and_then(Block::hardness).unwrap_or(ticks);
        canvas.rectangle(middle(cell.at), DVec2::splat(TILE * f64::from(ticks) / f64::from(hardness)), CAVE);
        canvas.line(miner, middle(cell.at), 1.5, WHITE);
    }
    canvas.rectangle(miner, size, OVERALLS);
    canvas.rectangle(miner - DVec2::Y * 6.0, size.with_y(6.0), FACE);
    canvas.rectangle(miner - DVec2::Y * 11.0, size.with_y(4.0), HELMET);
}

/// `depth` is in rows below the grass.
fn paint_cell(block: Option<Block>, at: [i32; 2], depth: i32, canvas: &mut impl Canvas) {
    let (center, size) = (middle(at), DVec2::splat(TILE));
    match block.map(colors) {
        Some([face, rim]) => {
            canvas.rectangle(center, size, rim);
            canvas.rectangle(center, size - 2.0, face);
        }
        None if depth >= 0 => canvas.rectangle(center, size, CAVE),
        None => {}
    }
    if depth == 0 && block == Some(Block::Dirt) {
        canvas.rectangle(center - DVec2::Y * (TILE / 2.0 - 2.0), size.with_y(4.0), GRASS);
    }
}

fn middle([x, y]: [i32; 2]) -> DVec2 {
    (DVec2::new(x.into(), y.into()) + 0.5) * TILE
}

/// Of its face, and of its rim.
fn colors(block: Block) -> [u32; 2] {
    match block {
        Block::Dirt => [0x7a5238, 0x6a452f],
        Block::Stone => [0x4a5680, 0x3f496e],
        Block::Gold => [0xffd45e, 0xb8923a],
        Block::Brick => [0xd8635c, 0x8f3c3c],
        Block::Bedrock => [0x262b3d, 0x1c2030],
    }
}
