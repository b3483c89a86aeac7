//! Picks, from the bodies whose fat boxes meet, those whose reaches do, and joins them into islands.

mod calm;
mod islands;
mod stroll;

use jostle_math::DVec2;
use rayon::prelude::*;

pub(super) use self::calm::Support;
use self::calm::{Supports, Surroundings};
pub(super) use self::islands::{Islands, Marked};
use self::stroll::{Stroll, stroll};
use super::chunk::CHUNK;
use super::pair::{Candidates, NearWalls, Neighbours};
use crate::geometry::{Displacement, Obstacle};
use crate::solver::View;
use crate::store::{Place, Record};
use crate::util::bits::{keep, ones, pick, sift, test};
use crate::util::tasks::Tasks;

/// Exactly the movers that can affect each other in this step, in no fixed order.
#[derive(Debug, Default)]
pub(super) struct Near {
    pub(super) chunks: Vec<NearChunk>,
    /// `group` dissolves them once it has read them.
    pub(super) islands: Islands,
    /// By mover.
    pub(super) supports: Vec<Support>,
    /// By mover: the move of one that is calm on terrain.
    strolls: Vec<Displacement>,
    /// Makes the step solve everything, as the oracle for [`calm`].
    #[cfg(test)]
    pub(super) doubts_calm: bool,
}

#[derive(Debug, Default)]
pub(super) struct NearChunk {
    /// These four are as in [`Neighbours`].
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) vast_pairs: Vec<[u32; 2]>,
    pub(super) kinematics: Vec<[u32; 2]>,
    pub(super) detections: Vec<(u32, Place)>,
    /// Movers that may run into something. An island with none needs no solving.
    pub(super) troubled: Vec<u32>,
    /// The offsets in the chunk whose supports are set.
    pub(super) walled: Vec<u16>,
    obstacles: Vec<Obstacle>,
}

pub(super) fn narrow(tasks: &Tasks, view: View, candidates: &mut Candidates, near: &mut Near) {
    let (movers, trusts_calm) = (view.bodies.movers.len(), near.trusts_calm());
    let Near { chunks, islands, supports, strolls, .. } = near;
    islands.resize(movers);
    chunks.resize_with(candidates.chunks.len(), NearChunk::default);
    supports.resize(chunks.len() * CHUNK, Support::default());

    // Without terrain each chunk is handed one, which it does not use.
    let strolls_each = if view.bodies.properties.has_terrain() { CHUNK } else { 1 };
    strolls.resize(chunks.len() * strolls_each, Displacement::ZERO);

    let work = (
        &mut candidates.chunks,
        &mut *chunks,
        supports.par_chunks_mut(CHUNK),
        strolls.par_chunks_mut(strolls_each),
    );
    tasks.each(work.into_par_iter(), |index, (found, chunk, supports, strolls)| {
        chunk.find_supports(view, (index * CHUNK, &mut found.walls), (supports, strolls), trusts_calm);
        chunk.pick_pairs(view, &found.neighbours.pairs, islands);
    });
    // Now every support is known, and every guess made.
    tasks.each((&candidates.chunks, &mut *chunks).into_par_iter(), |_, (found, chunk)| {
        chunk.join_pairs(view, islands, trusts_calm.then_some(Supports { all: supports, strolls }));
        chunk.link_others(view, &found.neighbours, islands);
    });
    tasks.count("pairs", chunks.iter().map(|chunk| chunk.pairs.len() + chunk.vast_pairs.len()).sum());
    tasks.count("walled", chunks.iter().map(|chunk| chunk.walled.len()).sum());
}

impl Near {
    /// At least one mover of each island that needs solving.
    pub(super) fn troubled(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| &chunk.troubled).copied()
    }

    /// The move and velocity of a calm mover.
    #[inline]
    pub(super) fn motion(&self, mover: u32, record: &Record) -> (Displacement, DVec2) {
        let support = self.supports[mover as usize];
        let (moved, velocity) = support.motion(record);
        (
            if support.surroundings == Surroundings::Terrain { self.strolls[mover as usize] } else { moved },
            velocity,
        )
    }

    fn trusts_calm(&self) -> bool {
        #[cfg(test)]
        return !self.doubts_calm;
        #[cfg(not(test))]
        true
    }
}

impl NearChunk {
    fn find_supports(
        &mut self,
        view: View,
        (first, walls): (usize, &mut NearWalls),
        (supports, strolls): (&mut [Support], &mut [Displacement]),
        trusts_calm: bool,
    ) {
        // Writing to supports that have not changed would take them from the caches of the threads that read them.
        if self.walled.len() > CHUNK / 8 {
            supports.fill(Support::default());
        } else {
            self.walled.iter().for_each(|&offset| supports[usize::from(offset)] = Support::default());
        }
        walls.list_walled(&mut self.walled);
        let View { bodies, settings, motions, .. } = view;
        let (records, motions) =
            (bodies.movers.get(first..).unwrap_or(&[]), motions.get(first..).unwrap_or(&[]));
        let has_terrain = bodies.properties.has_terrain();
        let is_troubled = |&offset: &u16| {
            let (offset, record) = (usize::from(offset), &records[usize::from(offset)]);
            if has_terrain {
                match stroll(view, (first + offset) as u32, walls.with_runway(offset), &mut self.obstacles) {
                    Stroll::Elsewhere => {}
                    Stroll::Troubled => {
                        supports[offset] = Support::on_terrain(None);
                        return true;
                    }
                    Stroll::Calm(moved, ground) => {
                        (supports[offset], strolls[offset]) = (Support::on_terrain(ground), moved);
                        return !trusts_calm;
                    }
                }
            }
            let down = bodies.properties.derived(record.property_key).down(settings);
            let is_calm;
            (supports[offset], is_calm) =
                calm::among_walls(record, motions[offset].aabb, down, walls.surfaces_of(offset));
            !(is_calm & trusts_calm)
        };
        pick(&mut self.troubled, &self.walled, is_troubled, |&offset| first as u32 + u32::from(offset));
    }

    fn pick_pairs(&mut self, view: View, from: &[[u32; 2]], islands: &Islands) {
        let reaches = view.reaches;
        keep(&mut self.pairs, from, |&[a, b]| reaches[a as usize].meets(reaches[b as usize]));
        self.pairs.iter().for_each(|&pair| islands.guess(pair));
    }

    /// Without `supports`, nothing is taken to be calm.
    fn join_pairs(&mut self, view: View, islands: &Islands, supports: Option<Supports>) {
        let Self { troubled, pairs, .. } = self;
        islands.join_all(pairs);
        // Where most movers have a neighbour, nearly every island needs solving, and checking costs more
        // than it saves.
        let Some(supports) = supports.filter(|_| pairs.len() <= CHUNK.min(view.reaches.len())) else {
            return islands.sample(pairs, troubled);
        };
        for block in pairs.chunks(u64::BITS as usize) {
            let meeting = test(block, |&pair| !calm::stay_apart(view, pair, supports));
            let uneasy = sift(meeting, |index| !calm::lie_together(view, block[index], supports));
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
        keep(&mut self.kinematics, &from.kinematics, meet);
        self.troubled.extend(self.kinematics.iter().map(|&[mover, _]| mover));
        keep(&mut self.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => view.bodies.inspect(shelved, |other| view.reach(mover).meets(other.aabb)),
        });
    }
}
