//! A *load* is a body that a climber may lift. It is given the room to go up with its bearer, and down too if it
//! stands on that.

use jostle_math::{Length, Side, Vector};
use rayon::prelude::*;

use super::Climber;
use crate::geometry::{Extents, Shape};
use crate::step::intend::Intents;
use crate::step::pair::Candidates;
use crate::store::SpaceMut;
use crate::util::bits::keep;
use crate::util::compact::CompactSort;
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Loads {
    /// By chunk.
    found: Vec<Found>,
    all: Vec<Stacking>,
}

#[derive(Debug, Default)]
struct Found {
    /// The pairs that may be stackings.
    pairs: Vec<[u32; 2]>,
    stackings: Vec<Stacking>,
}

/// One mover over another, which it is near. These sort from the ground up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Stacking {
    up: Side,
    height: Length,
    lower: u32,
    upper: u32,
    gap: Length,
}

impl Loads {
    /// Returns how many there are. Doing it again changes nothing, unless there are new candidates.
    pub(super) fn lift(
        &mut self,
        tasks: &Tasks,
        climbers: &mut [Climber],
        space: &mut SpaceMut,
        intents: &mut Intents,
        candidates: &Candidates,
    ) -> usize {
        self.find(tasks, climbers, space, intents, candidates);
        if !self.all.iter().any(|stacking| climbers[stacking.lower as usize].climbs) {
            return 0;
        }
        self.all.order();
        let mut count = 0;
        for &Stacking { up, lower, upper, gap, .. } in &self.all {
            let (leeway, record) = (intents.leeway(lower), &space.movers[upper as usize]);
            if climbers[lower as usize].climbs && gap < leeway.on(up) {
                let sink = if gap == Length::ZERO { leeway.on(up.opposite()) } else { Length::ZERO };
                let [above, below] =
                    [leeway.on(up) - gap, -sink].map(|by| record.aabb.shifted(Vector::towards(up, by)));
                let reach = intents.reach(record, upper).hull(above).hull(below);
                intents.reaches[upper as usize] =
                    Extents::of(record.aabb) + Extents::between(record.aabb, reach);
                if !space.index.fat_boxes.boxes[upper as usize].contains(reach) {
                    space.index.fat_boxes.mark_stale(upper);
                }
                (climbers[upper as usize].climbs, count) = (true, count + 1);
            }
        }
        count
    }

    fn find(
        &mut self,
        tasks: &Tasks,
        climbers: &[Climber],
        space: &SpaceMut,
        intents: &Intents,
        candidates: &Candidates,
    ) {
        let (movers, Intents { reaches, motions, .. }) = (&space.movers, intents);
        let stacking = |[lower, upper]: [u32; 2]| {
            let [a, b] = [lower, upper].map(|mover| &movers[mover as usize]);
            let up = climbers[lower as usize].down.side()?.opposite();
            let gap = Shape::solid(a.aabb).gap(up, Shape::solid(b.aabb));
            let [own, its] =
                [(a, lower), (b, upper)].map(|(record, mover)| Shape::solid(intents.reach(record, mover)));
            let is_over = gap >= Length::ZERO && own.shared(its, up.axis().other()) >= Length::ZERO;
            is_over.then(|| Stacking { up, height: (a.aabb.min + a.aabb.max).along(up), lower, upper, gap })
        };
        // The same from the packed boxes alone, which rules out most pairs.
        let may_stack = |[lower, upper]: [u32; 2]| {
            let (down, [a, b]) = (climbers[lower as usize].down, [lower, upper].map(|mover| mover as usize));
            let is_beside = (reaches[a].depths(reaches[b]).negative() & !down.with_opposites()).any();
            !is_beside & (!motions[b].aabb.depths(motions[a].aabb).positive() & down).any()
        };
        self.found.resize_with(candidates.chunks.len(), Found::default);
        tasks.each((&candidates.chunks, &mut self.found).into_par_iter(), |_, (chunk, found)| {
            keep(&mut found.pairs, &chunk.neighbours.pairs, |&[a, b]| may_stack([a, b]) | may_stack([b, a]));
            let pairs = found.pairs.iter().chain(&chunk.neighbours.vast_pairs);
            found.stackings.extend(pairs.flat_map(|&[a, b]| [[a, b], [b, a]]).filter_map(stacking));
        });
        self.all.clear();
        self.found.iter_mut().for_each(|found| self.all.append(&mut found.stackings));
    }
}
