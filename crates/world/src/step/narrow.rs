//! Picks, from the bodies whose rooms meet, those whose reaches do, and joins them into islands.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use jostle_math::Side;
use rayon::prelude::*;

use super::CHUNK;
use super::calm::{self, Motion};
use super::islands::Islands;
use super::pair::{Candidates, Neighbours};
use crate::solver::{Context, Links};
use crate::sort::keep;
use crate::store::{Pairing, Place};

/// Exactly the movers that can affect each other in this step, in no fixed order.
#[derive(Debug, Default)]
pub(super) struct Near {
    pub(super) chunks: Vec<NearChunk>,
    pub(super) islands: Islands,
    pub(super) marks: Marks,
}

#[derive(Debug, Default)]
pub(super) struct NearChunk {
    pub(super) links: Links,
    pub(super) neighbours: Neighbours,
}

/// What chunks note about movers, which may be those of any other chunk.
#[derive(Debug, Default)]
pub(super) struct Marks {
    /// Whether it may run into something. An island with no such mover needs no solving.
    pub(super) troubled: Vec<AtomicBool>,
    /// Its side that static ground holds up, counted from 1.
    footings: Vec<AtomicU8>,
    /// Has everything solved, as the oracle for [`calm`].
    #[cfg(test)]
    pub(super) doubts_calm: bool,
}

impl Marks {
    fn reset(&mut self, movers: usize) {
        self.troubled.clear();
        self.troubled.resize_with(movers, AtomicBool::default);
        self.footings.clear();
        self.footings.resize_with(movers, AtomicU8::default);
    }

    #[inline]
    fn trusts_calm(&self) -> bool {
        #[cfg(test)]
        return !self.doubts_calm;
        #[cfg(not(test))]
        true
    }

    #[inline]
    fn trouble(&self, mover: u32) {
        self.troubled[mover as usize].store(true, Relaxed);
    }

    #[inline]
    pub(super) fn footing(&self, mover: usize) -> Option<Side> {
        Side::ALL.get(usize::from(self.footings[mover].load(Relaxed)).wrapping_sub(1)).copied()
    }
}

pub(super) fn narrow(context: Context, candidates: &Candidates, near: &mut Near) {
    let Context { crew, bodies, .. } = context;
    let Near { chunks, islands, marks } = near;
    let movers = bodies.movers.len();
    islands.reset(movers);
    marks.reset(movers);
    chunks.resize_with(if movers == 0 { 0 } else { candidates.original.len() + 1 }, NearChunk::default);

    let source = |index: usize| {
        let original = candidates.original.get(index).map(|found| &found.neighbours);
        let holds =
            move |mover: u32| original.is_none() || bodies.rooms.pairing[mover as usize] == Pairing::Original;
        (original.unwrap_or(&candidates.patched), holds)
    };
    // Every footing is known before any pair is looked at.
    let walled: usize = candidates.all().map(|neighbours| neighbours.walled.len()).sum();
    crew.alone_if(walled < 2 * CHUNK).each(chunks.par_iter_mut(), |index, chunk| {
        let (from, holds) = source(index);
        keep(&mut chunk.neighbours.walled, &from.walled, |&mover| holds(mover));
        chunk.find_footings(context, candidates, marks);
    });
    crew.each(chunks.par_iter_mut(), |index, chunk| {
        let (from, holds) = source(index);
        chunk.pick(context, from, holds);
        chunk.link(context, islands, marks);
    });
    crew.count("pairs", chunks.iter().map(|chunk| chunk.links.len()).sum());
    crew.count("walled", chunks.iter().map(|chunk| chunk.neighbours.walled.len()).sum());
}

impl NearChunk {
    fn find_footings(&self, context: Context, candidates: &Candidates, marks: &Marks) {
        for &mover in &self.neighbours.walled {
            let (record, walls) =
                (&context.bodies.movers[mover as usize], candidates.walls_of(context.bodies, mover));
            match calm::among_walls(context, record, walls).filter(|_| marks.trusts_calm()) {
                Some(footing) => {
                    marks.footings[mover as usize].store(footing.map_or(0, |side| side as u8 + 1), Relaxed)
                }
                None => marks.trouble(mover),
            }
        }
    }

    fn pick(
        &mut self,
        Context { bodies, reaches, .. }: Context,
        from: &Neighbours,
        holds: impl Fn(u32) -> bool,
    ) {
        let meet = |&[a, b]: &[u32; 2]| {
            // A link that no longer holds may name a mover that is gone.
            let reach = |mover: u32| &reaches[(mover as usize).min(reaches.len() - 1)];
            holds(a) & holds(b) & reach(a).meets(*reach(b))
        };
        keep(&mut self.neighbours.pairs, &from.pairs, meet);
        keep(&mut self.neighbours.drivers, &from.drivers, meet);
        keep(&mut self.neighbours.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => holds(mover) && reaches[mover as usize].meets(bodies[shelved].aabb),
        });
    }

    fn link(&mut self, context: Context, islands: &Islands, marks: &Marks) {
        let Neighbours { pairs, drivers, .. } = &self.neighbours;
        self.links.clear();
        self.links.extend(pairs, context.outlines);
        // Where most movers have a neighbour, nearly every island needs solving, and checking costs more
        // than it saves.
        let is_dense = pairs.len() > CHUNK || !marks.trusts_calm();
        let moving = |mover: u32| {
            let record = &context.bodies.movers[mover as usize];
            (record, Motion::of(record, marks.footing(mover as usize)))
        };
        for &[a, b] in pairs {
            islands.join(a, b);
            if is_dense || !calm::together(context, moving(a), moving(b)) {
                marks.trouble(a);
            }
        }
        drivers.iter().for_each(|&[mover, _]| marks.trouble(mover));
    }
}
