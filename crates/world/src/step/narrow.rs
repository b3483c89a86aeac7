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
}

pub(super) fn narrow(context: Context, candidates: &Candidates, near: &mut Near) {
    let Context { crew, bodies, .. } = context;
    let Near { chunks, islands, troubled } = near;
    let movers = bodies.movers.len();
    islands.reset(movers);
    troubled.clear();
    troubled.resize_with(movers, AtomicBool::default);
    chunks.resize_with(if movers == 0 { 0 } else { candidates.original.len() + 1 }, NearChunk::default);

    crew.each(chunks.par_iter_mut(), |index, chunk| {
        let is_original = |mover: u32| bodies.rooms.pairing[mover as usize] == Pairing::Original;
        match index.checked_sub(1) {
            None => chunk.pick(context, &candidates.patched, |_| true),
            Some(index) => chunk.pick(context, &candidates.original[index].neighbours, is_original),
        }
        chunk.link(context, islands, troubled);
    });
    crew.count("pairs", chunks.iter().map(|chunk| chunk.links.len()).sum());
    crew.count("walled", chunks.iter().map(|chunk| chunk.neighbours.walled.len()).sum());
}

impl NearChunk {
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
        keep(&mut self.neighbours.walled, &from.walled, |&mover| holds(mover));
        keep(&mut self.neighbours.drivers, &from.drivers, meet);
        keep(&mut self.neighbours.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => holds(mover) && reaches[mover as usize].meets(bodies[shelved].aabb),
        });
    }

    fn link(&mut self, context: Context, islands: &Islands, troubled: &[AtomicBool]) {
        let Neighbours { pairs, drivers, walled, .. } = &self.neighbours;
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
        for mover in drivers.iter().map(|pair| &pair[0]).chain(walled) {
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
