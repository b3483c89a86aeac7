//! A set of boxes packed in cell order. It can lose boxes, but only gains them by being packed again.

use std::ops::{ControlFlow, Range};

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use crate::layer::{Census, Layer};

/// The key of an entry that was removed.
pub(crate) const GONE: u32 = u32::MAX;
/// A layer takes sizes within this many doublings of each other.
const OCTAVES: u32 = 3;
/// A box whose sides are within this many doublings of each other is filed as a square, so layers are few.
const SQUARISH: u32 = 4;
/// A search along a path looks up this many rows at a time.
const ROWS_AHEAD: usize = 6;
const CLASSES: usize = 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tier {
    pub(crate) boxes: Vec<Aabb>,
    pub(crate) keys: Vec<u32>,
    pub(crate) layers: Vec<Layer>,
    /// The first entry of each slot, and then the number of entries.
    pub(crate) starts: Vec<u32>,
    pub(crate) live: usize,
}

/// Buffers that packing reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packer {
    censuses: Vec<Census>,
    /// Each item's layer, and later its slot.
    filed: Vec<u32>,
}

impl Tier {
    pub(crate) fn clear(&mut self) {
        self.boxes.clear();
        self.keys.clear();
        self.layers.clear();
        self.live = 0;
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (u32, Aabb)> {
        self.keys.iter().copied().zip(self.boxes.iter().copied()).filter(|&(key, _)| key != GONE)
    }

    /// Replaces the contents with `items`, by a counting sort.
    pub(crate) fn pack(&mut self, items: &[(u32, Aabb)], packer: &mut Packer) {
        packer.take_census(items);
        self.layers.clear();
        let (mut entries, mut slots) = (0, 0);
        for census in &packer.censuses {
            let layer = Layer::new(census, entries, slots);
            (entries, slots) = (layer.entries.end, layer.end_slot());
            self.layers.push(layer);
        }

        self.starts.clear();
        self.starts.resize(slots + 1, 0);
        for (filed, (_, aabb)) in packer.filed.iter_mut().zip(items) {
            *filed = self.layers[*filed as usize].slot_of(aabb) as u32;
            self.starts[*filed as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }

        self.live = items.len();
        self.keys.resize(items.len(), GONE);
        self.boxes.resize(items.len(), Aabb::default());
        for (&slot, &(key, aabb)) in packer.filed.iter().zip(items).rev() {
            self.starts[slot as usize] -= 1;
            let at = self.starts[slot as usize] as usize;
            (self.keys[at], self.boxes[at]) = (key, aabb);
        }
    }

    /// Visits the entries of `run` that meet `area`. Rows share slots, so `row` keeps those of one row.
    #[inline]
    pub(crate) fn scan<B>(
        &self,
        run: Range<usize>,
        area: &Aabb,
        row: Option<(&Layer, i64)>,
        visit: &mut impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for (aabb, &key) in self.boxes[run.clone()].iter().zip(&self.keys[run]) {
            if aabb.meets(*area) && key != GONE && row.is_none_or(|(layer, row)| layer.row_of(aabb) == row) {
                visit(key, *aabb)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    pub(crate) fn search<B>(
        &self,
        layer: &Layer,
        area: &Aabb,
        visit: &mut impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !layer.bounds.meets(*area) {
            return ControlFlow::Continue(());
        }
        if layer.is_quicker_whole(layer.search_cost(area.size())) {
            return self.scan(layer.entries.clone(), area, None, visit);
        }
        let columns = layer.cells_around(area, X);
        for row in layer.cells_around(area, Y) {
            layer.runs(&self.starts, row, &columns, |run| self.scan(run, area, Some((layer, row)), visit))?;
        }
        ControlFlow::Continue(())
    }

    /// Walks the rows that `from` crosses as it moves `by`, as far as the fraction `limit`.
    pub(crate) fn search_along(
        &self,
        layer: &Layer,
        (from, by): (Aabb, Vector),
        limit: &mut f64,
        visit: &mut impl FnMut(u32, Aabb) -> f64,
    ) {
        let whole = part_of_path(from, by, [0.0, *limit]);
        if !layer.bounds.meets(whole) {
            return;
        }
        let mut scan = |run, area: &Aabb, row, limit: &mut f64| {
            self.scan::<()>(run, area, row, &mut |key, aabb| {
                *limit = limit.min(visit(key, aabb));
                ControlFlow::Continue(())
            })
        };
        let (lowest, highest) = layer.cells_around(&whole, Y).into_inner();
        if layer.is_quicker_whole((highest - lowest) as u64) {
            _ = scan(layer.entries.clone(), &whole, None, limit);
            return;
        }
        let rows = highest - lowest + 1;
        for first in (0..rows).step_by(ROWS_AHEAD) {
            let mut ahead = [Stretch::default(); ROWS_AHEAD];
            let ahead = &mut ahead[..ROWS_AHEAD.min((rows - first) as usize)];
            for (stretch, done) in ahead.iter_mut().zip(first..) {
                let row = if by[Y] < Length::ZERO { highest - done } else { lowest + done };
                *stretch = Stretch::new(layer, row, (from, by), *limit);
            }
            self.warm(layer, ahead);
            for Stretch { row, enter, area } in &*ahead {
                if *enter > *limit {
                    return;
                }
                let columns = layer.cells_around(area, X);
                _ = layer
                    .runs(&self.starts, *row, &columns, |run| scan(run, area, Some((layer, *row)), limit));
            }
        }
    }

    /// Reads the first entry of each row. In a large grid each is two cache misses, which this overlaps.
    #[inline]
    fn warm(&self, layer: &Layer, stretches: &[Stretch]) {
        let first_entry = |stretch: &Stretch| {
            let slot = layer.slot(*layer.cells_around(&stretch.area, X).start(), stretch.row);
            let at = (self.starts[slot] as usize).min(self.keys.len() - 1);
            self.boxes[at].min[X].steps() ^ i64::from(self.keys[at])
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
fn part_of_path(from: Aabb, by: Vector, times: [f64; 2]) -> Aabb {
    let at =
        |time: f64| from.shifted(Vector::from_fn(|axis| Length::nearest(by[axis].steps() as f64 * time)));
    at(times[0]).hull(at(times[1])).grown(Vector::splat(Length::STEP * 2))
}

impl Packer {
    /// Sorts `items` into layers by size, with the typical size in the middle of its layer's range.
    fn take_census(&mut self, items: &[(u32, Aabb)]) {
        let phase = (OCTAVES + 1 - typical_octave(items) % OCTAVES) % OCTAVES;
        let mut layer_of = [[u16::MAX; CLASSES]; CLASSES];
        self.censuses.clear();
        self.filed.clear();
        self.filed.extend(items.iter().map(|&(_, aabb)| {
            let (x, y) = (octave(aabb, X), octave(aabb, Y));
            let (x, y) = if x.abs_diff(y) <= SQUARISH { (x.max(y), x.max(y)) } else { (x, y) };
            let class = |octave: u32| ((octave + phase) / OCTAVES) as usize;
            let layer = &mut layer_of[class(x)][class(y)];
            if *layer == u16::MAX {
                *layer = self.censuses.len() as u16;
                self.censuses.push(Census::new(aabb));
            }
            self.censuses[usize::from(*layer)].add(aabb);
            u32::from(*layer)
        }));
    }
}

#[inline]
fn octave(aabb: Aabb, axis: Axis) -> u32 {
    (aabb.size()[axis].steps() as u64 | 1).ilog2()
}

/// The median of a sample.
fn typical_octave(items: &[(u32, Aabb)]) -> u32 {
    const SAMPLES: usize = 15;
    let sample =
        |i| items.get(i * items.len() / SAMPLES).map_or(0, |&(_, aabb)| octave(aabb, X).max(octave(aabb, Y)));
    let mut octaves: [u32; SAMPLES] = std::array::from_fn(sample);
    *octaves.select_nth_unstable(SAMPLES / 2).1
}
