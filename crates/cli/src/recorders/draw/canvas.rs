//! Boxes and slopes as pixels.

use std::ops::Range;

use super::camera::Camera;
use super::palette::{Paint, UNCHANGED};

/// A box that is narrower than this many pixels has no room for edges on both sides.
const FULL_EDGE: i64 = 8;

pub(super) struct Canvas {
    size: [i64; 2],
    /// The columns and rows that may be drawn on.
    clip: [Range<i64>; 2],
    /// Indices into the palette, row by row.
    pixels: Vec<u8>,
}

impl Canvas {
    pub(super) fn new(camera: &Camera, color: u8) -> Self {
        let pixels = vec![color; camera.size.map(usize::from).iter().product()];
        Self { size: camera.size.map(i64::from), clip: camera.whole(), pixels }
    }

    pub(super) fn into_pixels(self) -> Vec<u8> {
        self.pixels
    }

    /// Wipes a part, and keeps all drawing to it from now on. Returns those of its columns and rows that the picture has.
    pub(super) fn start_over(
        &mut self,
        [columns, rows]: [Range<i64>; 2],
        color: u8,
    ) -> Option<[Range<i64>; 2]> {
        self.clip = [cut(&columns, &(0..self.size[0])), cut(&rows, &(0..self.size[1]))];
        self.fill(&columns, &rows, color);
        (!self.clip.iter().any(Range::is_empty)).then(|| self.clip.clone())
    }

    /// Takes the pixels of a canvas of the same size, but for those that are [`UNCHANGED`].
    pub(super) fn overlay(&mut self, sheet: &Self) {
        for (pixel, &over) in self.pixels.iter_mut().zip(&sheet.pixels) {
            *pixel = if over == UNCHANGED { *pixel } else { over };
        }
    }

    /// Draws a box, or the slope in it that [faces](Camera::facing) some way.
    pub(super) fn draw(&mut self, place: [Range<i64>; 2], facing: Option<[bool; 2]>, paint: Paint) {
        match facing {
            Some(facing) => self.draw_slope(place, facing, paint),
            None => self.draw_box(place, paint),
        }
    }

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
        for row in cut(&rows, &self.clip[1]) {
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
        let columns = cut(columns, &self.clip[0]);
        for row in cut(rows, &self.clip[1]) {
            self.pixels[(row * self.size[0]) as usize..][columns.start as usize..columns.end as usize]
                .fill(color);
        }
    }
}

fn cut(range: &Range<i64>, to: &Range<i64>) -> Range<i64> {
    range.start.clamp(to.start, to.end)..range.end.clamp(to.start, to.end)
}
