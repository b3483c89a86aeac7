//! Coarse copies of the boxes, which rule out many entries at once and with no branch.

use std::ops::Range;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Vector};
use rayon::prelude::*;
use wide::i16x16;

use crate::buffer;

/// So many entries are tested at once.
pub(crate) const LANES: usize = 16;

/// A box's left, bottom, right and top, rounded down to a layer's *grain* and wrapped to 16 bits.
///
/// Rounding keeps order, so boxes that meet have outlines that meet, if the two together are shorter than
/// half the wrap.
pub(crate) type Outline = [i16; 4];

/// The outline of `aabb`, in grains that are `1 << grain` steps long.
#[inline]
pub(crate) fn outline(aabb: &Aabb, grain: [u32; 2]) -> Outline {
    let edge = |corner: Vector, axis| (corner[axis].steps() >> grain[axis]) as i16;
    [edge(aabb.min, X), edge(aabb.min, Y), edge(aabb.max, X), edge(aabb.max, Y)]
}

/// The outlines of a tier's entries, as a column for each edge. Padding lets any entry start a block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sieve([Vec<i16>; 4]);

impl Sieve {
    pub(crate) fn make_room(&mut self, entries: usize) {
        self.0.iter_mut().for_each(|column| buffer::make_room(column, entries + LANES));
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

    /// A number that takes reading every column at `entry`.
    #[inline]
    pub(crate) fn touch(&self, entry: usize) -> i16 {
        self.0.iter().fold(0, |sum, column| sum ^ column[entry])
    }

    /// The entries of `run` whose outlines meet `probe`.
    #[inline(always)]
    pub(crate) fn sift(&self, run: Range<usize>, probe: &Probe) -> impl Iterator<Item = Block> {
        // An empty run gets a block too: that costs less than a wrong guess at whether it is empty.
        let mut next = Some(run.start);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = next?;
                next = Some(first + LANES).filter(|&next| next < run.end);
                Some(self.block(first..run.end, probe))
            },
        )
    }

    #[inline(always)]
    fn block(&self, run: Range<usize>, probe: &Probe) -> Block {
        let first = run.start as u32;
        let load = |edge: usize| {
            i16x16::from_array(
                *self.0[edge][first as usize..first as usize + LANES].as_array().expect("a block"),
            )
        };
        let [left, bottom, right, top] = probe.edges;
        let apart = (right - load(0)) | (top - load(1)) | (load(2) - left) | (load(3) - bottom);
        let in_run = (1 << (run.end - run.start).min(LANES)) - 1;
        Block { first, lanes: !(apart.to_bitmask() & probe.trusted) & in_run }
    }
}

/// An outline to test entries against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    edges: [i16x16; 4],
    /// The lanes in which it may rule an entry out.
    trusted: u32,
}

impl Probe {
    /// A probe that does not `fit` in the wrap lets everything through.
    #[inline(always)]
    pub(crate) fn new([left, bottom, right, top]: Outline, fits: bool) -> Self {
        let splat = i16x16::splat;
        let edges = [splat(left), splat(bottom), splat(right), splat(top)];
        Self { edges, trusted: if fits { u32::MAX } else { 0 } }
    }
}

/// Some of the [`LANES`] entries from `first` on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    first: u32,
    lanes: u32,
}

impl Block {
    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.lanes == 0
    }

    /// Takes out the first entry, of which there must be one.
    #[inline]
    pub(crate) fn pop(&mut self) -> usize {
        let entry = self.first + self.lanes.trailing_zeros();
        self.lanes &= self.lanes - 1;
        entry as usize
    }
}
