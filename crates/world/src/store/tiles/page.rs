//! A square of cells: the least that is allocated, or copied on a write.

use std::ops::ControlFlow;

use super::rect::Rect;
use crate::util::bits::ones;

pub(super) const PAGE_BITS: u32 = 4;
pub(super) const PAGE_SIDE: usize = 1 << PAGE_BITS;
pub(crate) const PAGE_CELLS: usize = PAGE_SIDE * PAGE_SIDE;

/// What each cell counts for in a digest, from SplitMix64.
static WEIGHTS: [u64; PAGE_CELLS] = {
    let (mut weights, mut index) = ([0; PAGE_CELLS], 0);
    while index < PAGE_CELLS {
        let mut word = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        weights[index] = (word ^ (word >> 31)) | 1;
        index += 1;
    }
    weights
};

#[derive(Clone, Debug)]
pub(crate) struct Page {
    /// For each row, a bit for each cell that is filled.
    rows: [u16; PAGE_SIDE],
    /// The sum of each cell's code times its weight, so that a write need not read the others.
    digest: u64,
    /// A [`kind_bit`] for each kind that it has, and for some that it had.
    kinds: u64,
    /// Row by row: 0 for an empty cell, or its kind plus 1.
    codes: [u16; PAGE_CELLS],
}

impl Page {
    pub(super) const EMPTY: Self = Self { rows: [0; PAGE_SIDE], digest: 0, kinds: 0, codes: [0; PAGE_CELLS] };

    pub(crate) fn of(kind_at: impl Fn(usize) -> Option<u16>) -> Self {
        let mut page = Self::EMPTY;
        (0..PAGE_CELLS).for_each(|index| page.set(index, kind_at(index)));
        page
    }

    /// Where a cell is in its page.
    #[inline]
    pub(super) fn index([x, y]: [i64; 2]) -> usize {
        y as usize % PAGE_SIDE * PAGE_SIDE + x as usize % PAGE_SIDE
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<u16> {
        self.codes[index].checked_sub(1)
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, kind: Option<u16>) {
        let code = kind.map_or(0, |kind| kind + 1);
        let gain = u64::from(code).wrapping_sub(std::mem::replace(&mut self.codes[index], code).into());
        self.digest = self.digest.wrapping_add(gain.wrapping_mul(WEIGHTS[index]));
        self.kinds |= kind.map_or(0, kind_bit);
        let (row, column) = (&mut self.rows[index / PAGE_SIDE], index % PAGE_SIDE);
        *row = (*row & !(1 << column)) | (u16::from(code != 0) << column);
    }

    /// Whether it may have any of the kinds with these bits.
    #[inline]
    pub(super) fn may_have(&self, kinds: u64) -> bool {
        self.kinds & kinds != 0
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest
    }

    /// How many cells are filled.
    pub(crate) fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Visits the filled cells of a `part` of it, row by row.
    #[inline]
    pub(super) fn try_each<B>(
        &self,
        part: Rect,
        visit: &mut impl FnMut([i64; 2], u16) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let [first, last] = [part.min[0], part.max[0]].map(|x| x as usize % PAGE_SIDE);
        let (columns, left) = ((2 << last) - (1 << first), part.min[0] - first as i64);
        for y in part.min[1]..part.max[1] + 1 {
            let row = y as usize % PAGE_SIDE;
            for column in ones(u64::from(self.rows[row]) & columns) {
                visit([left + column as i64, y], self.codes[row * PAGE_SIDE + column] - 1)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Kinds share 64 bits, by which a search passes over the pages that have nothing for it.
#[inline]
pub(super) fn kind_bit(kind: u16) -> u64 {
    1 << (kind % 64)
}
