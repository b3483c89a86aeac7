//! Picks, from the bodies whose rooms meet, those whose reaches do.

use jostle_math::Aabb;
use rayon::prelude::*;

use super::intend::Intents;
use super::pair::{Candidates, Links};
use crate::crew::Crew;
use crate::store::{Bodies, Pairing, Place};

/// Exactly the bodies that can affect each other in this step, in no fixed order.
#[derive(Debug, Default)]
pub(super) struct Near {
    pub(super) chunks: Vec<NearChunk>,
}

#[derive(Debug, Default)]
pub(super) struct NearChunk {
    pub(super) links: Links,
    /// Movers whose free moves may run into something. An island with none of them needs no solving.
    pub(super) troubled: Vec<u32>,
}

pub(super) fn narrow(
    crew: &Crew,
    bodies: &Bodies,
    intents: &Intents,
    candidates: &Candidates,
    near: &mut Near,
) {
    near.chunks.resize_with(candidates.original.len() + 1, NearChunk::default);
    crew.each(near.chunks.par_iter_mut(), |index, chunk| match candidates.original.get(index) {
        Some(found) => {
            let holds = |mover: u32| bodies.rooms.pairing[mover as usize] == Pairing::Original;
            chunk.pick(&found.links, holds, bodies, &intents.reaches);
        }
        None => chunk.pick(&candidates.patched, |_| true, bodies, &intents.reaches),
    });
    crew.count("pairs", near.links().map(|links| links.pairs.len()).sum());
    crew.count("walls", near.links().map(|links| links.walls.len() + links.drivers.len()).sum());
}

impl Near {
    pub(super) fn links(&self) -> impl Iterator<Item = &Links> + Clone {
        self.chunks.iter().map(|chunk| &chunk.links)
    }
}

impl NearChunk {
    fn pick(&mut self, from: &Links, holds: impl Fn(u32) -> bool, bodies: &Bodies, reaches: &[Aabb]) {
        let reach = |mover: u32| reaches[mover as usize];
        let meet = |&[a, b]: &[u32; 2]| holds(a) && holds(b) && reach(a).meets(reach(b));
        let Self { links, troubled } = self;
        keep(&mut links.pairs, &from.pairs, meet);
        keep(&mut links.drivers, &from.drivers, meet);
        keep(&mut links.walls, &from.walls, |wall| holds(wall.mover) && reach(wall.mover).meets(wall.aabb));
        keep(&mut links.detections, &from.detections, |&(mover, other)| match other {
            Place::Awake(other) => meet(&[mover, other]),
            shelved => holds(mover) && reach(mover).meets(bodies[shelved].aabb),
        });

        let swept = |mover: u32| {
            let record = &bodies.movers[mover as usize];
            record.aabb.swept(record.free_move().get())
        };
        troubled.clear();
        troubled.extend(links.pairs.iter().filter(|&&[a, b]| swept(a).meets(swept(b))).map(|pair| pair[0]));
        troubled.extend(links.walls.iter().map(|wall| wall.mover));
        troubled.extend(links.drivers.iter().map(|pair| pair[0]));
    }
}

/// A filter with no branch on the outcome, which no predictor could guess.
#[inline]
fn keep<T: Copy>(kept: &mut Vec<T>, from: &[T], passes: impl Fn(&T) -> bool) {
    kept.clear();
    kept.extend_from_slice(from);
    let mut count = 0;
    for item in from {
        kept[count] = *item;
        count += usize::from(passes(item));
    }
    kept.truncate(count);
}
