//! Rectangles of cells, or of the pages and sectors that hold them.

use jostle_math::Axis;

/// Both corners are in it. It is empty if `min` is past `max` on an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(crate) min: [i64; 2],
    pub(crate) max: [i64; 2],
}

impl Rect {
    pub(crate) fn new(at: [i32; 2], count: [u32; 2]) -> Self {
        let min = at.map(i64::from);
        Self { min, max: Axis::BOTH.map(|axis| min[axis] + i64::from(count[axis]) - 1) }
    }

    #[inline]
    pub(super) fn at(at: [i64; 2]) -> Self {
        Self { min: at, max: at }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        (self.min[0] > self.max[0]) | (self.min[1] > self.max[1])
    }

    #[inline]
    pub(super) fn len(self) -> u64 {
        let [columns, rows] = Axis::BOTH.map(|axis| (self.max[axis] - self.min[axis] + 1).max(0) as u64);
        columns.saturating_mul(rows)
    }

    #[inline]
    pub(super) fn contains(self, other: Self) -> bool {
        self.and(other) == other
    }

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            min: Axis::BOTH.map(|axis| self.min[axis].max(other.min[axis])),
            max: Axis::BOTH.map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    /// The squares of `1 << bits` a side that it reaches into. It is not empty.
    #[inline]
    pub(super) fn coarse(self, bits: u32) -> Self {
        Self { min: self.min.map(|at| at >> bits), max: self.max.map(|at| at >> bits) }
    }

    /// All that is in it, if it counts squares of `1 << bits` a side.
    #[inline]
    pub(super) fn fine(self, bits: u32) -> Self {
        Self { min: self.min.map(|at| at << bits), max: self.max.map(|at| ((at + 1) << bits) - 1) }
    }

    /// Row by row.
    #[inline]
    pub(super) fn places(self) -> impl Iterator<Item = [i64; 2]> {
        let columns = self.min[0]..self.max[0] + 1;
        (self.min[1]..self.max[1] + 1).flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }
}
