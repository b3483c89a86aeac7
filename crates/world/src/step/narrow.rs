//! Picks, from the bodies whose rooms meet, those whose reaches do, and joins them into islands.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::CHUNK;
use super::islands::Islands;
use super::pair::{Candidates, Neighbours};
use crate::solver::{Context, Links};
use crate::store::{Pairing, Place};

/// Exactly the movers that can affect each other in this step, in no fixed order.
#[derive(Debug, Default)]
pub(super) struct Near {
    pub(super) chunks: Vec<NearChunk>,
    pub(super) islands: Islands,
    /// By mover: whether its free move may run into something. An island with no such mover needs no solving.
    pub(super) troubled: Vec<AtomicBool>,
}

#[derive(Debug, Default)]
pub(super) struct NearChunk {
    pub(super) links: Links,
    pub(super) neighbours: Neighbours,
    /// The chunk's movers that have a static body within reach.
    pub(super) walled: Vec<u32>,
}

pub(super) fn narrow(context: Context, candidates: &Candidates, near: &mut Near) {
    let Context { crew, bodies, .. } = context;
    let Near { chunks, islands, troubled } = near;
    let movers = bodies.movers.len();
    islands.reset(movers);
    troubled.clear();
    troubled.resize_with(movers, AtomicBool::default);
    chunks.resize_with(candidates.original.len().max(movers.div_ceil(CHUNK)) + 1, NearChunk::default);

    // The patched links come first, as they take the longest.
    crew.each(chunks.par_iter_mut(), |index, chunk| {
        let is_original = |mover: u32| bodies.rooms.pairing[mover as usize] == Pairing::Original;
        let block = index.checked_sub(1);
        match block.map(|block| candidates.original.get(block)) {
            None => chunk.pick(context, &candidates.patched, |_| true),
            Some(Some(found)) => chunk.pick(context, &found.neighbours, is_original),
            Some(None) => chunk.neighbours.clear(),
        }
        chunk.walled.clear();
        for mover in block.map_or(0..0, |block| block * CHUNK..movers.min((block + 1) * CHUNK)) {
            let walls = candidates.walls_of(bodies, mover as u32);
            chunk.walled.extend(
                walls.iter().any(|wall| wall.aabb.meets(context.reaches[mover])).then_some(mover as u32),
            );
        }
        chunk.link(context, islands, troubled);
    });
    crew.count("pairs", chunks.iter().map(|chunk| chunk.links.len()).sum());
    crew.count("walled", chunks.iter().map(|chunk| chunk.walled.len()).sum());
}

impl NearChunk {
    fn pick(
        &mut self,
        Context { bodies, reaches, .. }: Context,
        from: &Neighbours,
        holds: impl Fn(u32) -> bool,
    ) {
        let meet =
            |&[a, b]: &[u32; 2]| holds(a) && holds(b) && reaches[a as usize].meets(reaches[b as usize]);
        keep(&mut self.neighbours.pairs, &from.pairs, meet);
        keep(&mut self.neighbours.drivers, &from.drivers, meet);
        keep(&mut self.neighbours.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => holds(mover) && reaches[mover as usize].meets(bodies[shelved].aabb),
        });
    }

    fn link(&mut self, context: Context, islands: &Islands, troubled: &[AtomicBool]) {
        let Neighbours { pairs, drivers, .. } = &self.neighbours;
        // Where most movers have a neighbour, nearly every island needs solving, and checking costs more
        // than it saves.
        let is_dense = pairs.len() > CHUNK;
        self.links.clear();
        for &[a, b] in pairs {
            let (first, second) = (context.outline(a), context.outline(b));
            self.links.add([a, b], &first, &second);
            if is_dense || first.may_meet(&second) {
                troubled[a as usize].store(true, Relaxed);
            }
        }
        pairs.iter().for_each(|&[a, b]| islands.join(a, b));
        for mover in drivers.iter().map(|pair| &pair[0]).chain(&self.walled) {
            troubled[*mover as usize].store(true, Relaxed);
        }
    }
}

/// A filter with no branch on the outcome, which no predictor could guess.
#[inline]
fn keep<T: Copy>(kept: &mut Vec<T>, from: &[T], passes: impl Fn(&T) -> bool) {
    kept.clear();
    kept.extend_from_slice(from);
    let (slots, mut count) = (kept.as_mut_slice(), 0);
    for item in from {
        slots[count] = *item;
        count += usize::from(passes(item));
    }
    kept.truncate(count);
}
