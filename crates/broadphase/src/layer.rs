//! One uniform grid, for boxes of about one size.

use std::ops::Range;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use crate::census::Census;
use crate::sieve::{CoarseBox, CoarseBoxes};
use crate::tag::Tag;

/// A layer this small is quicker to read whole than to look anything up in.
const FEW: usize = 12;
/// A cell is at least this many boxes tall, so that most boxes stay within their row.
const TALL: u64 = 3;
/// No box is longer than this many cells.
const LONGEST: u64 = 8;
/// More than the columns that two boxes span, so that two which meet never wrap onto each other.
pub(crate) const LEAST_SLOTS: usize = 32;
/// The most slots for each box, in a layer that has more than the least.
pub(crate) const SLOTS_PER_BOX: usize = 2;
/// A cell is `1 << FINENESS` grains long, unless a grain would be less than a step.
const FINENESS: u32 = 8;
/// An area this many grains long and any box are together shorter than half the wrap of a coarse box.
const LONGEST_PROBE: i64 = i16::MAX as i64 - ((LONGEST as i64 + 1) << FINENESS);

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
    /// The union of its boxes' tags.
    pub(crate) tag: Tag,
    /// Whether cells share slots.
    pub(crate) wraps: bool,
    /// Coarse boxes count in grains of `1 << grain` steps.
    grain: [u32; 2],
    /// A cell is `1 << shift` steps long.
    shift: [u32; 2],
    first_slot: usize,
    slots: usize,
    stride: usize,
    /// Wraps a slot, if any need it.
    mask: usize,
}

impl Layer {
    pub(crate) fn new(census: &Census, first_entry: usize, first_slot: usize) -> Self {
        let most = (census.count * SLOTS_PER_BOX).max(LEAST_SLOTS) as u64;
        let count = |shift: [u32; 2], axis| (census.bounds.size()[axis].steps() >> shift[axis]) as u64 + 1;
        let cells = |shift| count(shift, X).saturating_mul(count(shift, Y));
        let size = |axis| census.mean_size(axis).max(census.largest[axis].steps() as u64 / LONGEST) + 1;
        let [x, y] = [size(X), size(Y) * TALL].map(|length| length.next_power_of_two().ilog2());
        // Cells up to a few times larger are a small price for a table that does not wrap.
        let roomier = [[x, y], [x + 1, y], [x + 1, y + 1]];
        let fitting = roomier.into_iter().find(|&shift| cells(shift) <= most);
        let (shift, wraps) = (fitting.unwrap_or(roomier[0]), fitting.is_none());
        let (slots, stride) = if wraps {
            let slots = 1 << most.ilog2();
            // The golden ratio keeps any number of consecutive rows evenly spread over the table.
            (slots, (slots as f64 * 0.618_034) as u64 | 1)
        } else {
            (cells(shift), count(shift, X))
        };
        Self {
            entries: first_entry..first_entry + census.count,
            bounds: census.bounds,
            largest: census.largest,
            tag: census.tag,
            wraps,
            grain: shift.map(|shift| shift.saturating_sub(FINENESS)),
            shift,
            first_slot,
            slots: slots as usize,
            stride: stride as usize,
            mask: if wraps { slots as usize - 1 } else { usize::MAX },
        }
    }

    /// Its slots, among those of the tier.
    #[inline]
    pub(crate) fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.slots
    }

    /// The column or row of a coordinate, kept within the layer's bounds.
    #[inline]
    pub(crate) fn cell(&self, axis: Axis, at: Length) -> i64 {
        let within = at.max(self.bounds.min[axis]).min(self.bounds.max[axis]);
        (within - self.bounds.min[axis]).steps() >> self.shift[axis]
    }

    #[inline]
    pub(crate) fn column_of(&self, aabb: &Aabb) -> i64 {
        (aabb.min[X] - self.bounds.min[X]).steps() >> self.shift[X]
    }

    #[inline]
    pub(crate) fn row_of(&self, aabb: &Aabb) -> i64 {
        (aabb.min[Y] - self.bounds.min[Y]).steps() >> self.shift[Y]
    }

    #[inline]
    pub(crate) fn slot_of(&self, aabb: &Aabb) -> usize {
        self.slot(self.column_of(aabb), self.row_of(aabb))
    }

    #[inline]
    pub(crate) fn slot(&self, column: i64, row: i64) -> usize {
        self.first_slot + self.wrapped(column, row)
    }

    #[inline]
    fn wrapped(&self, column: i64, row: i64) -> usize {
        (row as usize).wrapping_mul(self.stride).wrapping_add(column as usize) & self.mask
    }

    /// The columns or rows under which a box that meets `area` can be filed.
    #[inline]
    pub(crate) fn cells_around(&self, area: &Aabb, axis: Axis) -> Range<i64> {
        self.cell(axis, area.min[axis] - self.largest[axis])..self.cell(axis, area.max[axis]) + 1
    }

    #[inline(always)]
    pub(crate) fn coarse_box(&self, aabb: &Aabb) -> CoarseBox {
        let edge = |at: Vector, axis| ((at[axis] - self.bounds.min[axis]).steps() >> self.grain[axis]) as i16;
        [edge(aabb.min, X), edge(aabb.min, Y), edge(aabb.max, X), edge(aabb.max, Y)]
    }

    /// What to sift its entries with, for those that may meet `area`. None if `area` is too long for that.
    #[inline(always)]
    pub(crate) fn probe(&self, area: &Aabb) -> Option<CoarseBoxes> {
        self.can_probe(area).then(|| CoarseBoxes::splat(self.coarse_box(area)))
    }

    /// Whether `area` is short enough for coarse boxes to be tested against it.
    #[inline]
    pub(crate) fn can_probe(&self, area: &Aabb) -> bool {
        let fits = |axis| area.size()[axis].steps() >> self.grain[axis] <= LONGEST_PROBE;
        fits(X) & fits(Y)
    }

    /// A box that holds the one behind a coarse box, which must meet an `area` that can be probed.
    #[inline]
    pub(crate) fn enclosure(&self, [left, bottom, right, top]: CoarseBox, area: &Aabb) -> Aabb {
        let corner = |edges: [i16; 2], extra: i64| {
            Vector::from_fn(|axis| {
                let near = (area.min[axis] - self.bounds.min[axis]).steps() >> self.grain[axis];
                let unwrapped = near + i64::from(edges[axis].wrapping_sub(near as i16));
                self.bounds.min[axis] + Length::from_steps((unwrapped + extra) << self.grain[axis])
            })
        };
        Aabb { min: corner([left, bottom], 0), max: corner([right, top], 1) }
    }

    /// A row is `1 << row_fineness` grains high.
    #[inline]
    pub(crate) fn row_fineness(&self) -> u32 {
        self.shift[Y] - self.grain[Y]
    }

    /// The most columns that a box reaches past its own.
    #[inline]
    pub(crate) fn overhang(&self) -> usize {
        (self.largest[X].steps() >> self.shift[X]) as usize + 1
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

    /// The entries in the slots of some columns of a row, each once: one run, or two if they wrap.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        starts: &[u32],
        row: i64,
        columns: &Range<i64>,
    ) -> impl Iterator<Item = Range<u32>> {
        let first = self.wrapped(columns.start, row);
        let mut next = Some(first..first + (columns.end - columns.start).min(self.slots as i64) as usize);
        let start = |slot: usize| starts[self.first_slot + slot];
        std::iter::from_fn(move || {
            let slots = next.take()?;
            next = (slots.end > self.slots).then(|| 0..slots.end - self.slots);
            Some(start(slots.start)..start(slots.end.min(self.slots)))
        })
    }
}
