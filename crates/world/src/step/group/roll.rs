//! What is to be solved of one chunk: its movers in troubled islands, and their links.

use std::ops::Range;

use crate::bits::keep;
use crate::solver::{Links, View};
use crate::step::chunk::{CHUNK, movers_in};
use crate::step::narrow::{Islands, Marked};

/// Where a mover is among the batches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    pub(crate) batch: u32,
    pub(crate) member: u32,
}

impl Seat {
    /// That of a mover with nothing in its way.
    pub(crate) const NONE: Self = Self { batch: u32::MAX, member: 0 };

    #[inline]
    pub(crate) fn is_taken(self) -> bool {
        self.batch != Self::NONE.batch
    }
}

/// A run of each of one roll's lists of links, which belong to one batch.
#[derive(Clone, Debug)]
pub(crate) struct Parcel {
    pub(crate) batch: u32,
    pub(crate) roll: usize,
    pub(crate) runs: [Range<usize>; 4],
}

#[derive(Debug, Default)]
pub(crate) struct Roll {
    pub(crate) troubled: Marked,
    /// Between members.
    pub(crate) links: Links,
    pub(crate) parcels: Vec<Parcel>,
    seated_pairs: Vec<[u32; 2]>,
}

impl Roll {
    /// Lists the troubled movers, and frees the `seats` of the last step's.
    pub(crate) fn call(&mut self, chunk: usize, islands: &Islands, seats: &mut [Seat]) {
        self.troubled.items.iter().for_each(|&mover| seats[mover as usize % CHUNK] = Seat::NONE);
        islands.list_marked(movers_in(chunk, islands.len()), &mut self.troubled);
    }

    /// Classifies those of `pairs` that are seated, and cuts them into parcels.
    pub(crate) fn wrap(&mut self, view: View, roll: usize, pairs: &[[u32; 2]], seats: &[Seat]) {
        let Self { troubled, links, parcels, seated_pairs } = self;
        let seat = |mover: u32| seats[mover as usize];
        // Where few are seated, runs would be too short.
        let mut pairs = if troubled.items.len() < CHUNK / 2 {
            keep(seated_pairs, pairs, |&[a, _]| seat(a).is_taken());
            seated_pairs
        } else {
            pairs
        };
        links.clear();
        while let Some(first) = pairs.first().map(|&[a, _]| seat(a)) {
            let length = pairs.iter().position(|&[a, _]| seat(a).batch != first.batch).unwrap_or(pairs.len());
            let run;
            (run, pairs) = pairs.split_at(length);
            if first.is_taken() {
                let starts = links.lists().each_ref().map(Vec::len);
                links.extend(view, run, |mover| seat(mover).member);
                let runs = std::array::from_fn(|list| starts[list]..links.lists()[list].len());
                parcels.push(Parcel { batch: first.batch, roll, runs });
            }
        }
    }
}
