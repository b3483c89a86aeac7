//! Boxes as pixels.

use std::ops::Range;

use jostle::{Kind, World};

use super::camera::Camera;
use super::palette::{self, BACKGROUND, Paint};

/// A box that is narrower than this many pixels has no room for edges on both sides.
const FULL_EDGE: i64 = 8;

/// The world as an index into the palette for each pixel, row by row.
pub(super) fn draw(world: &World, camera: &Camera) -> Vec<u8> {
    let [width, height] = camera.size.map(usize::from);
    let mut canvas = Canvas { width, height, pixels: vec![BACKGROUND; width * height] };
    let (statics, movers): (Vec<_>, Vec<_>) = world.bodies().partition(|body| body.kind() == Kind::Static);
    for body in statics.iter().chain(&movers) {
        canvas.draw_box(camera.project(body.aabb()), palette::paint(body.id(), &body.to_body()));
    }
    canvas.pixels
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    fn draw_box(&mut self, [columns, rows]: [Range<i64>; 2], Paint { fill, edge }: Paint) {
        let narrower = (columns.end - columns.start).min(rows.end - rows.start);
        if let Some(fill) = fill {
            self.fill(&columns, &rows, fill);
        }
        // A small box keeps its right and bottom edges, which are enough to part it from its neighbours.
        if narrower >= 3 || fill.is_none() {
            self.fill(&(columns.end - 1..columns.end), &rows, edge);
            self.fill(&columns, &(rows.end - 1..rows.end), edge);
        }
        if narrower >= FULL_EDGE || fill.is_none() {
            self.fill(&(columns.start..columns.start + 1), &rows, edge);
            self.fill(&columns, &(rows.start..rows.start + 1), edge);
        }
    }

    fn fill(&mut self, columns: &Range<i64>, rows: &Range<i64>, color: u8) {
        let cut = |range: &Range<i64>, most: usize| {
            range.start.clamp(0, most as i64) as usize..range.end.clamp(0, most as i64) as usize
        };
        for row in cut(rows, self.height) {
            self.pixels[row * self.width..][cut(columns, self.width)].fill(color);
        }
    }
}
