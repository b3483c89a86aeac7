//! Picks, from the bodies whose rooms meet, those whose reaches do, and joins them into islands.

mod calm;
mod islands;

use rayon::prelude::*;

pub(super) use self::calm::Footing;
pub(super) use self::islands::{Islands, Marked};
use super::chunk::CHUNK;
use super::pair::{Candidates, NearWalls, Neighbours};

use crate::bits::{keep, ones, pick, sift, test};
use crate::crew::Crew;
use crate::solver::View;
use crate::store::Place;

/// Exactly the movers that can affect each other in this step, in no fixed order.
#[derive(Debug, Default)]
pub(super) struct Near {
    pub(super) chunks: Vec<NearChunk>,
    /// `group` dissolves them once it has read them.
    pub(super) islands: Islands,
    /// By mover.
    pub(super) footings: Vec<Footing>,
    /// Has everything solved, as the oracle for [`calm`].
    #[cfg(test)]
    pub(super) doubts_calm: bool,
}

#[derive(Debug, Default)]
pub(super) struct NearChunk {
    /// These four are as in [`Neighbours`].
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) vast_pairs: Vec<[u32; 2]>,
    pub(super) drivers: Vec<[u32; 2]>,
    pub(super) detections: Vec<(u32, Place)>,
    /// Movers that may run into something. An island with none needs no solving.
    pub(super) troubled: Vec<u32>,
    /// The places in the chunk whose footings are set.
    pub(super) walled: Vec<u16>,
}

pub(super) fn narrow(crew: &Crew, view: View, candidates: &Candidates, near: &mut Near) {
    let (movers, trusts_calm) = (view.bodies.movers.len(), near.trusts_calm());
    let Near { chunks, islands, footings, .. } = near;
    islands.resize(movers);
    chunks.resize_with(candidates.chunks.len(), NearChunk::default);
    footings.resize(chunks.len() * CHUNK, Footing::default());

    let work = (&candidates.chunks, &mut *chunks, footings.par_chunks_mut(CHUNK));
    crew.each(work.into_par_iter(), |index, (found, chunk, footings)| {
        chunk.find_footings(view, (index * CHUNK, &found.walls), footings, trusts_calm);
        chunk.pick_pairs(view, &found.neighbours.pairs, islands);
    });
    // Now every footing is known, and every guess made.
    crew.each((&candidates.chunks, &mut *chunks).into_par_iter(), |_, (found, chunk)| {
        chunk.join_pairs(view, islands, trusts_calm.then_some(footings));
        chunk.link_others(view, &found.neighbours, islands);
    });
    crew.count("pairs", chunks.iter().map(|chunk| chunk.pairs.len() + chunk.vast_pairs.len()).sum());
    crew.count("walled", chunks.iter().map(|chunk| chunk.walled.len()).sum());
}

impl Near {
    fn trusts_calm(&self) -> bool {
        #[cfg(test)]
        return !self.doubts_calm;
        #[cfg(not(test))]
        true
    }
}

impl NearChunk {
    fn find_footings(
        &mut self,
        view: View,
        (first, walls): (usize, &NearWalls),
        footings: &mut [Footing],
        trusts_calm: bool,
    ) {
        // Writing to footings that have not changed would take them from the caches of the threads that read them.
        if self.walled.len() > CHUNK / 8 {
            footings.fill(Footing::default());
        } else {
            self.walled.iter().for_each(|&place| footings[usize::from(place)] = Footing::default());
        }
        walls.list_walled(&mut self.walled);
        let View { bodies, settings, sketches, .. } = view;
        let (records, sketches) =
            (bodies.movers.get(first..).unwrap_or(&[]), sketches.get(first..).unwrap_or(&[]));
        let is_troubled = |&place: &u16| {
            let (place, record) = (usize::from(place), &records[usize::from(place)]);
            let down = bodies.traits.brief(record.traits).down(settings);
            let is_calm;
            (footings[place], is_calm) =
                calm::among_walls(record, sketches[place].aabb, down, walls.surfaces_of(place));
            !(is_calm & trusts_calm)
        };
        pick(&mut self.troubled, &self.walled, is_troubled, |&place| first as u32 + u32::from(place));
    }

    fn pick_pairs(&mut self, view: View, from: &[[u32; 2]], islands: &Islands) {
        let reaches = view.reaches;
        keep(&mut self.pairs, from, |&[a, b]| reaches[a as usize].meets(reaches[b as usize]));
        self.pairs.iter().for_each(|&pair| islands.guess(pair));
    }

    /// Without `footings`, nothing is taken to be calm.
    fn join_pairs(&mut self, view: View, islands: &Islands, footings: Option<&[Footing]>) {
        let Self { troubled, pairs, .. } = self;
        islands.join_all(pairs);
        // Where most movers have a neighbour, nearly every island needs solving, and checking costs more
        // than it saves.
        let Some(footings) = footings.filter(|_| pairs.len() <= CHUNK) else {
            return islands.sample(pairs, troubled);
        };
        for block in pairs.chunks(u64::BITS as usize) {
            let meeting = test(block, |&pair| !calm::stay_apart(view, pair, footings));
            let uneasy = sift(meeting, |index| !calm::lie_together(view, block[index], footings));
            troubled.extend(ones(uneasy).map(|index| block[index][0]));
        }
    }

    fn link_others(&mut self, view: View, from: &Neighbours, islands: &Islands) {
        let meet = |&[a, b]: &[u32; 2]| view.reach(a).meets(view.reach(b));
        keep(&mut self.vast_pairs, &from.vast_pairs, meet);
        for &pair in &self.vast_pairs {
            self.troubled.push(pair[0]);
            islands.join(pair);
        }
        keep(&mut self.drivers, &from.drivers, meet);
        self.troubled.extend(self.drivers.iter().map(|&[mover, _]| mover));
        keep(&mut self.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => view.reach(mover).meets(view.bodies[shelved].aabb),
        });
    }
}
