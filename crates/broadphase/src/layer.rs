//! One uniform grid, for boxes of about one size.

use std::ops::{ControlFlow, Range, RangeInclusive};

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

/// A layer this small is quicker to read whole than to look anything up in.
const FEW: usize = 12;
/// More than the columns that two boxes span, so that two which meet never wrap onto each other.
const LEAST_SLOTS: u64 = 32;

/// What a layer needs to know of its boxes before it can lay out its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Census {
    count: usize,
    bounds: Aabb,
    largest: Vector,
    total: [f64; 2],
}

impl Census {
    pub(crate) fn new(first: Aabb) -> Self {
        Self { count: 0, bounds: first, largest: Vector::ZERO, total: [0.0; 2] }
    }

    #[inline]
    pub(crate) fn add(&mut self, aabb: Aabb) {
        self.count += 1;
        self.bounds = self.bounds.hull(aabb);
        self.largest = self.largest.highest(aabb.size());
        for axis in Axis::BOTH {
            self.total[axis] += aabb.size()[axis].steps() as f64;
        }
    }
}

/// Each box is filed once, under the cell of its `min` corner, and a search looks back by the largest size.
///
/// A cell's slot is `column + row * stride`, wrapped. Neighbouring columns are neighbouring slots, so a
/// search reads one run of entries a row. Cells far apart may share a slot.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// Its boxes, among those of the tier.
    pub(crate) entries: Range<usize>,
    pub(crate) bounds: Aabb,
    pub(crate) largest: Vector,
    /// A cell is `1 << shift` steps long.
    shift: [u32; 2],
    first_slot: usize,
    slots: usize,
    stride: usize,
}

impl Layer {
    pub(crate) fn new(census: &Census, first_entry: usize, first_slot: usize) -> Self {
        let mean = census.total.map(|total| (total / census.count as f64) as u64);
        let most = (census.count as u64 * 3).next_power_of_two().max(LEAST_SLOTS);
        let count = |shift: [u32; 2], axis| (census.bounds.size()[axis].steps() >> shift[axis]) as u64 + 1;
        let cells = |shift| count(shift, X).saturating_mul(count(shift, Y));
        // Cells up to a few times larger than the boxes are a small price for a table that does not wrap.
        let [x, y] = mean.map(|mean| (mean + 1).next_power_of_two().ilog2());
        let roomier = [[x, y], [x, y + 1], [x + 1, y + 1], [x + 1, y + 2]];
        let shift = roomier.into_iter().find(|&shift| cells(shift) <= most).unwrap_or([x, y + 1]);
        let (columns, cells) = (count(shift, X), cells(shift));
        let (slots, stride) = if cells <= most {
            (cells.next_power_of_two(), columns)
        } else {
            // The golden ratio keeps any number of consecutive rows evenly spread over the table.
            (most, (most as f64 * 0.618_034) as u64 | 1)
        };
        Self {
            entries: first_entry..first_entry + census.count,
            bounds: census.bounds,
            largest: census.largest,
            shift,
            first_slot,
            slots: slots as usize,
            stride: stride as usize,
        }
    }

    /// One past its last slot, among those of the tier.
    pub(crate) fn end_slot(&self) -> usize {
        self.first_slot + self.slots
    }

    /// The column or row of a coordinate, kept within the layer's bounds.
    #[inline]
    pub(crate) fn cell(&self, axis: Axis, at: Length) -> i64 {
        let within = at.max(self.bounds.min[axis]).min(self.bounds.max[axis]);
        (within - self.bounds.min[axis]).steps() >> self.shift[axis]
    }

    #[inline]
    pub(crate) fn row_of(&self, aabb: &Aabb) -> i64 {
        (aabb.min[Y] - self.bounds.min[Y]).steps() >> self.shift[Y]
    }

    #[inline]
    pub(crate) fn slot_of(&self, aabb: &Aabb) -> usize {
        let column = (aabb.min[X] - self.bounds.min[X]).steps() >> self.shift[X];
        self.slot(column, self.row_of(aabb))
    }

    #[inline]
    pub(crate) fn slot(&self, column: i64, row: i64) -> usize {
        self.first_slot + self.wrapped(column, row)
    }

    #[inline]
    fn wrapped(&self, column: i64, row: i64) -> usize {
        (row as usize).wrapping_mul(self.stride).wrapping_add(column as usize) & (self.slots - 1)
    }

    /// The columns or rows under which a box that meets `area` can be filed.
    #[inline]
    pub(crate) fn cells_around(&self, area: &Aabb, axis: Axis) -> RangeInclusive<i64> {
        self.cell(axis, area.min[axis] - self.largest[axis])..=self.cell(axis, area.max[axis])
    }

    /// The heights that a box filed under `row` can cover.
    pub(crate) fn heights(&self, row: i64) -> [Length; 2] {
        let base = |row: i64| self.bounds.min[Y] + Length::from_steps(row << self.shift[Y]);
        [base(row), base(row + 1) + self.largest[Y]]
    }

    /// About how many entries and rows a search reads in an area of `size`.
    #[inline]
    pub(crate) fn search_cost(&self, size: Vector) -> u64 {
        let size = size.lowest(self.bounds.size());
        let [columns, rows] = Axis::BOTH.map(|axis| (size[axis].steps() >> self.shift[axis]) as u64 + 2);
        rows.saturating_mul(columns / 4 + 1)
    }

    #[inline]
    pub(crate) fn is_quicker_whole(&self, search_cost: u64) -> bool {
        self.entries.len() <= FEW || self.entries.len() as u64 <= search_cost
    }

    /// Visits the entries in the slots of some columns of a row, each once, in at most two runs.
    #[inline]
    pub(crate) fn runs<B>(
        &self,
        starts: &[u32],
        row: i64,
        columns: &RangeInclusive<i64>,
        mut visit: impl FnMut(Range<usize>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let start = |slot: usize| starts[self.first_slot + slot] as usize;
        let first = self.wrapped(*columns.start(), row);
        let end = first + (columns.end() - columns.start() + 1).min(self.slots as i64) as usize;
        visit(start(first)..start(end.min(self.slots)))?;
        if end > self.slots {
            visit(start(0)..start(end - self.slots))?;
        }
        ControlFlow::Continue(())
    }
}
