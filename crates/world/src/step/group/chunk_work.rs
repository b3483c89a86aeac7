//! What is to be solved of one chunk: its movers in troubled islands, and their pairs.

use std::ops::Range;

use crate::solver::{PairLists, View};
use crate::step::chunk::{CHUNK, movers_in};
use crate::step::narrow::{Islands, Marked};
use crate::util::bits::keep;

/// Where a mover is among the batches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) batch: u32,
    pub(crate) member: u32,
}

impl Slot {
    /// That of a mover with nothing in its way.
    pub(crate) const NONE: Self = Self { batch: u32::MAX, member: 0 };

    #[inline]
    pub(crate) fn is_taken(self) -> bool {
        self.batch != Self::NONE.batch
    }
}

/// A run of each of one chunk's lists of pairs, which belong to one batch.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) batch: u32,
    pub(crate) chunk: usize,
    pub(crate) ranges: [Range<usize>; 4],
}

#[derive(Debug, Default)]
pub(crate) struct ChunkWork {
    pub(crate) troubled: Marked,
    /// Between members.
    pub(crate) lists: PairLists,
    pub(crate) runs: Vec<Run>,
    batched_pairs: Vec<[u32; 2]>,
}

impl ChunkWork {
    /// Lists the troubled movers, and frees the `slots` of the last step's.
    pub(crate) fn list_troubled(&mut self, chunk: usize, islands: &Islands, slots: &mut [Slot]) {
        self.troubled.items.iter().for_each(|&mover| slots[mover as usize % CHUNK] = Slot::NONE);
        islands.list_marked(movers_in(chunk, islands.len()), &mut self.troubled);
    }

    /// Classifies those of `pairs` that are in a batch, and cuts them into runs.
    pub(crate) fn classify(&mut self, view: View, chunk: usize, pairs: &[[u32; 2]], slots: &[Slot]) {
        let Self { troubled, lists, runs, batched_pairs } = self;
        let slot = |mover: u32| slots[mover as usize];
        // Where few are in a batch, runs would be too short.
        let mut pairs = if troubled.items.len() < CHUNK / 2 {
            keep(batched_pairs, pairs, |&[a, _]| slot(a).is_taken());
            batched_pairs
        } else {
            pairs
        };
        lists.clear();
        while let Some(first) = pairs.first().map(|&[a, _]| slot(a)) {
            let length = pairs.iter().position(|&[a, _]| slot(a).batch != first.batch).unwrap_or(pairs.len());
            let run;
            (run, pairs) = pairs.split_at(length);
            if first.is_taken() {
                let starts = lists.lists().each_ref().map(Vec::len);
                lists.extend(view, run, |mover| slot(mover).member);
                let ranges = std::array::from_fn(|list| starts[list]..lists.lists()[list].len());
                runs.push(Run { batch: first.batch, chunk, ranges });
            }
        }
    }
}
