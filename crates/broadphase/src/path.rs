//! Searches along a path, a row at a time.

use std::ops::{ControlFlow, Range};

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Length, Vector};

use crate::layer::Layer;
use crate::tier::View;

/// So many rows are looked up at a time.
const ROWS_AHEAD: usize = 3;
/// So many entries of a row are put in order at a time.
const ENTRIES: usize = 16;

impl View<'_> {
    /// Walks the rows that `from` crosses as it moves `by`, as far as the fraction `limit`.
    pub(crate) fn search_along(
        self,
        (from, by): (Aabb, Vector),
        limit: &mut f64,
        visit: &mut impl FnMut(u32, Aabb) -> f64,
    ) {
        let (layer, whole) = (self.layer, part_of_path(from, by, [0.0, *limit]));
        if !layer.bounds.meets(whole) {
            return;
        }
        let mut of_interest = whole;
        let mut visit = |key: u32, around: Aabb, limit: &mut f64| {
            if around.meets(of_interest) & !is_off_line(from, by, around) {
                let time = visit(key, self.table.boxes[key as usize]);
                if time < *limit {
                    (*limit, of_interest) = (time, part_of_path(from, by, [0.0, time]));
                }
            }
            ControlFlow::<()>::Continue(())
        };
        let Range { start: lowest, end } = layer.cells_around(&whole, Y);
        let rows = end - lowest;
        if layer.is_quicker_whole(rows as u64) {
            _ = self.scan_whole(&whole, &mut |key, aabb| visit(key, aabb, limit));
            return;
        }
        for first in (0..rows).step_by(ROWS_AHEAD) {
            let mut ahead = [Stretch::default(); ROWS_AHEAD];
            let ahead = &mut ahead[..ROWS_AHEAD.min((rows - first) as usize)];
            for (stretch, done) in ahead.iter_mut().zip(first..) {
                let row = if by[Y] < Length::ZERO { end - 1 - done } else { lowest + done };
                *stretch = Stretch::new(layer, row, (from, by), *limit);
            }
            self.warm(ahead);
            for Stretch { row, enter, area } in &*ahead {
                if *enter > *limit {
                    return;
                }
                self.scan_row(*row, area, by[X] < Length::ZERO, |key, aabb| _ = visit(key, aabb, limit));
            }
        }
    }

    /// Visits the keys of `row` that may meet `area`, each with a box around its own, roughly in the order in
    /// which the path comes to them.
    #[inline]
    fn scan_row(self, row: i64, area: &Aabb, leftwards: bool, mut visit: impl FnMut(u32, Aabb)) {
        let Self { table, tier, layer } = self;
        // In a large grid each exact box is a cache miss, and most lie well off the line.
        let coarse_will_do = !layer.wraps && layer.can_probe(area);
        let mut visit_all = |entries: &mut [usize]| {
            if leftwards {
                entries.reverse();
            }
            for &entry in &*entries {
                let key = tier.keys[entry];
                if coarse_will_do && tier.holds(table, key) {
                    visit(key, layer.enclosure(tier.sieve.columns().coarse_box(entry), area));
                } else if let Some(aabb) = self.confirm(key, row, area) {
                    visit(key, aabb);
                }
            }
        };
        let (mut entries, mut count) = ([0; ENTRIES], 0);
        _ = self.sift_rows::<()>(row..row + 1, area, |entry, _| {
            if count == ENTRIES {
                visit_all(&mut entries);
                count = 0;
            }
            entries[count] = entry;
            count += 1;
            ControlFlow::Continue(())
        });
        visit_all(&mut entries[..count]);
    }

    /// Reads the first entry of each row. In a large grid each is a chain of cache misses, which this overlaps.
    #[inline]
    fn warm(self, stretches: &[Stretch]) {
        let Self { tier, layer, .. } = self;
        let first_entry = |stretch: &Stretch| {
            let slot = layer.slot(layer.cells_around(&stretch.area, X).start, stretch.row);
            let at = (tier.starts[slot] as usize).min(tier.keys.len() - 1);
            tier.sieve.columns().coarse_box(at).iter().fold(tier.keys[at], |sum, &edge| sum ^ edge as u32)
        };
        std::hint::black_box(stretches.iter().fold(0, |sum, stretch| sum ^ first_entry(stretch)));
    }
}

/// The part of a path that can meet the boxes of one row.
#[derive(Clone, Copy, Default)]
struct Stretch {
    row: i64,
    enter: f64,
    area: Aabb,
}

impl Stretch {
    #[inline]
    fn new(layer: &Layer, row: i64, (from, by): (Aabb, Vector), limit: f64) -> Self {
        let [low, high] = layer.heights(row);
        let (mut enter, mut exit) = (0.0, limit);
        if by[Y] != Length::ZERO {
            let (a, b) = ((low - from.max[Y]).ratio(by[Y]), (high - from.min[Y]).ratio(by[Y]));
            (enter, exit) = (a.min(b).max(0.0), a.max(b).min(limit));
        }
        Self { row, enter, area: part_of_path(from, by, [enter.min(limit), exit.max(0.0)]) }
    }
}

/// A box around all that `from` covers between two fractions of its move, with room for rounding.
#[inline]
fn part_of_path(from: Aabb, by: Vector, times: [f64; 2]) -> Aabb {
    let at =
        |time: f64| from.shifted(Vector::from_fn(|axis| Length::nearest(by[axis].steps() as f64 * time)));
    at(times[0]).hull(at(times[1])).grown(Vector::splat(Length::STEP * 2))
}

/// Whether `aabb` lies clear of the line along which `from` moves, by more than any rounding.
#[inline]
pub(crate) fn is_off_line(from: Aabb, by: Vector, aabb: Aabb) -> bool {
    let difference = aabb.minkowski_difference(from);
    let floats = |vector: Vector| (vector[X].steps() as f64, vector[Y].steps() as f64);
    let ((x, y), (width, height), (run, rise)) =
        (floats(difference.min + difference.max), floats(difference.size()), floats(by));
    let rounding = 1e-12 * ((run * y).abs() + (rise * x).abs());
    (run * y - rise * x).abs() > run.abs() * height + rise.abs() * width + rounding
}
