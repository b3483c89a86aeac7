//! Coarse copies of the boxes, which rule out many entries at once and with no branch.

use std::ops::Range;

use rayon::prelude::*;
use wide::i16x16;

use crate::buffer;

/// So many entries are tested at once.
pub(crate) const LANES: usize = 16;

/// A box's left, bottom, right and top within a layer, rounded down to *grains* and wrapped to 16 bits.
///
/// Rounding keeps order, so boxes that meet have coarse boxes that meet, if the two together are shorter than
/// half the wrap.
pub(crate) type CoarseBox = [i16; 4];

/// The coarse boxes of a tier's entries, as a column for each edge. Padding lets any entry start a block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sieve([Vec<i16>; 4]);

impl Sieve {
    pub(crate) fn reserve(&mut self, entries: usize) {
        self.0.iter_mut().for_each(|column| buffer::reserve(column, entries + LANES));
    }

    pub(crate) fn set_len(&mut self, entries: usize) {
        self.0.iter_mut().for_each(|column| buffer::set_len(column, entries + LANES));
    }

    /// The columns of some entries, cut into chunks to be written.
    pub(crate) fn chunks_mut(
        &mut self,
        entries: Range<usize>,
        chunk: usize,
    ) -> impl IndexedParallelIterator<Item = [&mut [i16]; 4]> {
        let [a, b, c, d] = self.0.each_mut().map(|column| column[entries.clone()].par_chunks_mut(chunk));
        (a, b, c, d).into_par_iter().map(<[_; 4]>::from)
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> Columns<'_> {
        // With one length, one bounds check does for all four.
        let [left, bottom, right, top] = &self.0;
        Columns([left, &bottom[..left.len()], &right[..left.len()], &top[..left.len()]])
    }
}

/// A [`Sieve`], to be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Columns<'a>([&'a [i16]; 4]);

impl Columns<'_> {
    #[inline(always)]
    pub(crate) fn coarse_box(self, entry: usize) -> CoarseBox {
        let [left, bottom, right, top] = self.0;
        [left[entry], bottom[entry], right[entry], top[entry]]
    }

    /// The coarse boxes of the entries from `first` on.
    #[inline(always)]
    pub(crate) fn coarse_boxes(self, first: u32) -> CoarseBoxes {
        let (lanes, [left, bottom, right, top]) = (first as usize..first as usize + LANES, self.0);
        let load = |column: &[i16]| i16x16::from_array(*column[lanes.clone()].as_array().expect("a block"));
        CoarseBoxes { left: load(left), bottom: load(bottom), right: load(right), top: load(top) }
    }

    /// The entries of `run` whose coarse boxes meet the one that fills `probe`, or all if there is none.
    #[inline(always)]
    pub(crate) fn sift(self, run: Range<u32>, probe: Option<&CoarseBoxes>) -> impl Iterator<Item = LaneSet> {
        // An empty run gets a block too: that costs less than a wrong guess at whether it is empty.
        let mut next = Some(run.start);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = next?;
                next = Some(first + LANES as u32).filter(|&next| next < run.end);
                let block = LaneSet::new(first..run.end);
                Some(probe.map_or(block, |probe| block.only(probe.meet(&self.coarse_boxes(first)))))
            },
        )
    }
}

/// A coarse box in each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CoarseBoxes {
    left: i16x16,
    bottom: i16x16,
    right: i16x16,
    top: i16x16,
}

impl CoarseBoxes {
    #[inline(always)]
    pub(crate) fn splat([left, bottom, right, top]: CoarseBox) -> Self {
        let splat = i16x16::splat;
        Self { left: splat(left), bottom: splat(bottom), right: splat(right), top: splat(top) }
    }

    /// A bit for each lane in which the two meet.
    #[inline(always)]
    pub(crate) fn meet(&self, other: &Self) -> u32 {
        let across = (self.right - other.left) | (other.right - self.left);
        let up = (self.top - other.bottom) | (other.top - self.bottom);
        !(across | up).to_bitmask()
    }

    /// A bit for each lane that reaches out of its row. Rows are `1 << fineness` grains high.
    #[inline(always)]
    pub(crate) fn cross_rows(&self, fineness: u32) -> u32 {
        self.headroom(fineness).to_bitmask()
    }

    /// Each cut off at the top of its row.
    #[inline(always)]
    pub(crate) fn within_rows(self, fineness: u32) -> Self {
        Self { top: self.top + self.headroom(fineness).min(i16x16::splat(0)), ..self }
    }

    #[inline(always)]
    fn headroom(&self, fineness: u32) -> i16x16 {
        (self.bottom | i16x16::splat((1 << fineness) - 1)) - self.top
    }
}

/// Some of the [`LANES`] entries from `first` on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LaneSet {
    pub(crate) first: u32,
    lanes: u32,
}

impl LaneSet {
    /// As many of `entries` as fit.
    #[inline]
    pub(crate) fn new(entries: Range<u32>) -> Self {
        Self { first: entries.start, lanes: (1 << (entries.end - entries.start).min(LANES as u32)) - 1 }
    }

    #[inline]
    pub(crate) fn only(self, lanes: u32) -> Self {
        Self { lanes: self.lanes & lanes, ..self }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.lanes == 0
    }
}

impl Iterator for LaneSet {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let entry = (!self.is_empty()).then(|| self.first + self.lanes.trailing_zeros())?;
        self.lanes &= self.lanes - 1;
        Some(entry)
    }
}
