//! Passes the kinematic bodies' shoves through a whole heap at once, along the cached pairs. That leaves
//! [`shove::pass_on`](crate::step::shove::pass_on) only the bodies whose reaches have to grow.

use jostle_math::{Length, Side};
use rayon::prelude::*;

use super::links::{Link, Links, Listing};
use crate::geometry::{PackedMotion, Shape};
use crate::kind::Kind;
use crate::step::chunk::CHUNK;
use crate::step::intend::Intents;
use crate::step::pair::{Candidates, Neighbours};
use crate::step::shove::Shoves;
use crate::store::Bodies;
use crate::util::bits::{discard, ones, test_forwards};
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Front {
    /// From a body to one that is ahead of it, with the gap in steps.
    links: Links<i32>,
    /// By chunk: how many are shoved within their reaches, and who is shoved further.
    chunks: Vec<(usize, Vec<u32>)>,
}

impl Front {
    /// Unfixes the movers whose reaches hold their shoves, and returns how many those are.
    pub(super) fn advance(
        &mut self,
        tasks: &Tasks,
        bodies: &Bodies,
        (intents, candidates): (&mut Intents, &Candidates),
        shoves: &mut Shoves,
    ) -> usize {
        let Self { links, chunks } = self;
        let longest = Side::ALL.map(|side| shoves.longest(side));
        let by_mover = shoves.take_over(bodies.movers.len());
        for (side, longest) in
            Side::ALL.into_iter().zip(longest).filter(|&(_, longest)| longest > Length::ZERO)
        {
            let list =
                |near: &Neighbours, listing: &mut _| list(bodies, intents, side, longest, near, listing);
            links.measure(tasks, (&bodies.movers, by_mover), |_, record, _| {
                (record.kind == Kind::Dynamic).then_some(side)
            });
            links.find(tasks, candidates, list);
            links.in_order().for_each(|&Link { from, to, with: gap }| {
                let passed_on = by_mover[from as usize].steps(side) - gap;
                by_mover[to as usize].raise(side, if passed_on > 0 { passed_on } else { -1 });
            });
        }

        chunks.resize_with(by_mover.len().div_ceil(CHUNK), Default::default);
        let Intents { reaches, motions, .. } = intents;
        let work = (
            by_mover.par_chunks(CHUNK),
            reaches.par_chunks(CHUNK),
            motions.par_chunks_mut(CHUNK),
            &mut *chunks,
        );
        tasks.each(work.into_par_iter(), |chunk, (shoves, reaches, motions, (within, beyond))| {
            *within = 0;
            for (((shove, &reach), motion), mover) in
                shoves.iter().zip(reaches).zip(motions).zip(chunk * CHUNK..)
            {
                match shove.leeway() {
                    None => {}
                    Some(leeway) if (reach - motion.aabb).contains(leeway) => {
                        (*motion, *within) = (PackedMotion::anywhere_in(motion.aabb, reach), *within + 1);
                    }
                    Some(_) => beyond.push(mover as u32),
                }
            }
        });
        chunks.iter_mut().flat_map(|(_, beyond)| beyond.drain(..)).for_each(|mover| shoves.hand_back(mover));
        chunks.iter().map(|&(within, _)| within).sum()
    }
}

/// Lists the bodies that are less than `longest` ahead of others, and beside which those may get.
fn list(
    bodies: &Bodies,
    intents: &Intents,
    side: Side,
    longest: Length,
    near: &Neighbours,
    listing: &mut Listing<i32>,
) {
    let (movers, across) = (bodies.movers.as_slice(), side.axis().other());
    let exactly = |[to, from]: [u32; 2]| {
        let (pusher, pushed) = (&movers[from as usize], &movers[to as usize]);
        let [own, its] =
            [(pusher, from), (pushed, to)].map(|(it, mover)| Shape::solid(intents.reach(it, mover)));
        let shape = pusher.shape(&bodies.properties);
        let gap = shape.gap(side, Shape::solid(pushed.aabb));
        ((Length::ZERO..longest).contains(&gap)
            && own.shared(its, across) >= Length::ZERO
            && shape.stops(side.opposite()))
        .then_some(Link { from, to, with: gap.steps() as i32 })
    };
    listing.sources.extend(near.kinematics.iter().copied().filter_map(exactly));
    listing.onward.extend(near.vast_pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter_map(exactly));

    let Intents { reaches, motions, .. } = intents;
    let depths = |&[a, b]: &[u32; 2]| motions[a as usize].aabb.depths(motions[b as usize].aabb);
    // One whose shove takes it out of its reach searches for itself.
    let meet = |&[a, b]: &[u32; 2]| reaches[a as usize].meets(reaches[b as usize]);
    for block in near.pairs.chunks(u64::BITS as usize) {
        let links = ones(test_forwards(block, meet)).map(|index| {
            let ([a, b], depths) = (block[index], depths(&block[index]));
            let [forward, back] = [side, side.opposite()].map(|side| -depths.on(side).steps() as i32);
            let [from, to] = std::hint::select_unpredictable(forward > back, [a, b], [b, a]);
            Link { from, to, with: forward.max(back) }
        });
        listing.onward.extend(links);
    }
    discard(&mut listing.onward, |link| !(0..longest.steps() as i32).contains(&link.with));
}
