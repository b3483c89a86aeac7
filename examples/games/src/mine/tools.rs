//! Digging and building.

use jostle::{Cell, DVec2, Error, Filter, GridId, World};

use super::block::{Block, TILE};
use super::{GROUND, items};

/// How far from its centre the miner can dig or build.
pub const REACH: f64 = 4.0 * TILE;
/// Nothing is built above this row, so that no tower leads over the sides of the world.
const HIGHEST_ROW: i32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Pick {
    /// The cell that it struck in the last tick, and for how many ticks on end.
    pub(super) struck: Option<(Cell, u32)>,
}

impl Pick {
    pub(super) fn swing(&mut self, world: &mut World, from: DVec2, aim: Option<DVec2>) -> Result<(), Error> {
        let before = self.struck.take();
        let Some(aim) = aim else { return Ok(()) };
        let tip = from + (aim - from).clamp_length_max(REACH);
        let Some(hit) = world.ray(from, tip, Filter::default().mask(GROUND))? else { return Ok(()) };
        let block = Block::of(hit.user);
        let (Some(cell), Some(hardness)) = (hit.body.cell(), block.hardness()) else { return Ok(()) };

        let ticks = 1 + before.filter(|&(struck, _)| struck == cell).map_or(0, |(_, ticks)| ticks);
        if ticks < hardness {
            self.struck = Some((cell, ticks));
            return Ok(());
        }
        world.spawn(items::body(block, world.body(hit.body)?.center()))?;
        world.set_cell(cell.grid, cell.at, None)
    }
}

/// Lays a brick if its cell is in reach, holds nothing and is next to a block. Returns whether it did.
pub(super) fn build(world: &mut World, ground: GridId, from: DVec2, point: DVec2) -> Result<bool, Error> {
    let grid = world.grid(ground)?;
    let in_reach = |&[_, y]: &[i32; 2]| from.distance(point) <= REACH && y >= HIGHEST_ROW;
    let Some([x, y]) = grid.cell_at(point).filter(in_reach) else { return Ok(false) };
    let is_held =
        [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter().any(|at| grid.get(at).is_some());
    let min = DVec2::new(x.into(), y.into()) * TILE;
    let can_build = is_held && world.overlap(min, [TILE, TILE], Filter::default())?.is_empty();
    if can_build {
        world.set_cell(ground, [x, y], Block::Brick.kind())?;
    }
    Ok(can_build)
}
