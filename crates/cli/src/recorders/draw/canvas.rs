//! Bodies as pixels.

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
        let (place, described) = (camera.project(body.aabb()), body.to_body());
        let paint = palette::paint(body.id(), &described);
        match described.slope {
            Some(slope) => canvas.draw_slope(place, camera.facing(slope), paint),
            None => canvas.draw_box(place, paint),
        }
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

    fn draw_slope(&mut self, [columns, rows]: [Range<i64>; 2], [right, down]: [bool; 2], paint: Paint) {
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        // The pixels of the nth row from the tip, which is the first. Rounding up leaves no row empty.
        let length = |nth: i64| (nth as f64 * width as f64 / height as f64).ceil() as i64;
        // Columns, counted from the upright side.
        let span = |from: i64, to: i64| {
            if right {
                columns.start + from..columns.start + to
            } else {
                columns.end - to..columns.end - from
            }
        };
        let has_edges = width.min(height) >= 3 || paint.fill.is_none();
        for row in rows.start.max(0)..rows.end.min(self.height as i64) {
            let nth = if down { rows.end - row } else { row - rows.start + 1 };
            let (line, end) = (row..row + 1, length(nth));
            if let Some(fill) = paint.fill {
                self.fill(&span(0, end), &line, fill);
            }
            if has_edges {
                // The face reaches back to that of the row before, so that a shallow one is unbroken.
                let face = if nth == height { 0 } else { length(nth - 1).min(end - 1) };
                self.fill(&span(face, end), &line, paint.edge);
                self.fill(&span(0, 1), &line, paint.edge);
            }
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
