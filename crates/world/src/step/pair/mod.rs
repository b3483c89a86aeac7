//! Keeps the list of bodies whose fat boxes meet. Most ticks change little of it.

mod candidates;
mod policy;
mod walls;

use jostle_math::{Aabb, Axis, Vector};
use rayon::prelude::*;

use self::candidates::PairFilter;
pub(super) use self::candidates::{Candidates, Found, Neighbours};
pub(super) use self::walls::{NearWall, NearWalls};
use super::chunk::{CHUNK, movers_in};
use super::intend::Intents;
use crate::settings::Settings;
use crate::store::{Bodies, FatBoxes, PropertyTable, Record, SpaceMut};
use crate::util::tasks::Tasks;

/// A fat box holds about this many ticks of travel.
const FORESIGHT: i64 = 30;
/// So many movers in a row mostly lie together, and one look shows that nothing static is near any.
const NEIGHBOURHOOD: usize = 16;
/// Fewer are not worth other threads.
const FEW_STRAYS: usize = 32;

pub(super) fn pair(
    tasks: &Tasks,
    settings: &Settings,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
) {
    tasks.count("strays", space.index.fat_boxes.stale.len());
    let rebuilds = candidates.refresh(tasks, settings, space, intents);
    tasks.count("rebuilt", rebuilds);
    let count = candidates.all().map(Neighbours::len).sum();
    candidates.policy.note_tick(count);
    tasks.count("candidates", count);
}

impl Candidates {
    /// Gives each stale mover a new fat box and new links, and wakes the sleepers that it comes near. Returns how
    /// often that took a rebuild.
    pub(super) fn refresh(
        &mut self,
        tasks: &Tasks,
        settings: &Settings,
        space: &mut SpaceMut,
        intents: &mut Intents,
    ) -> usize {
        let mut rebuilds = 0;
        while !space.index.fat_boxes.stale.is_empty() || self.policy.is_overdue() {
            self.strays += space.index.fat_boxes.stale.len().min(space.movers.len());
            self.filters.resize(space.movers.len(), PairFilter::default());
            let (strays, movers) = (space.index.fat_boxes.stale.len(), space.movers.len());
            let walled = self.chunks.iter().map(|found| found.walls.count()).sum();
            if self.policy.is_rebuild_due(strays, movers, walled) {
                self.rebuild(tasks, space, intents);
                rebuilds += 1;
            } else {
                self.patch(tasks, space, intents);
            }
            space.index.fat_boxes.freshen();
            space.wake_each(self.chunks.iter_mut().flat_map(|found| found.sleepers.drain(..)));
            intents.catch_up(settings, space);
        }
        rebuilds
    }

    fn rebuild(&mut self, tasks: &Tasks, space: &mut SpaceMut, intents: &Intents) {
        let (Self { chunks, filters, .. }, may_ride) = (self, intents.has_carriers(space));
        let (Bodies { movers, properties, .. }, fat_boxes) = (&*space.bodies, &mut space.index.fat_boxes);
        tasks.each(
            fat_boxes.boxes.par_chunks_mut(CHUNK).zip(filters.par_chunks_mut(CHUNK)),
            |chunk, (boxes, filters)| {
                for ((fat_box, filter), mover) in boxes.iter_mut().zip(filters).zip(chunk * CHUNK..) {
                    let record = &movers[mover];
                    (*fat_box, *filter) =
                        fatten(record, properties, intents.reach(record, mover as u32), may_ride);
                }
            },
        );
        let mut grid = std::mem::take(&mut fat_boxes.grid);
        tasks.rebuild(&mut grid, &fat_boxes.boxes);

        let (pairs, movers) = (grid.pairs(), space.movers.len());
        chunks.resize_with(pairs.parts().max(movers.div_ceil(CHUNK)), Found::default);
        tasks.each(chunks.par_iter_mut(), |chunk, found| {
            found.clear();
            pairs.visit_part(chunk, |pair| found.link(space.read(), filters, pair));

            let runs = space.index.fat_boxes.boxes[movers_in(chunk, movers)].chunks(NEIGHBOURHOOD);
            for (boxes, first) in runs.zip(((chunk * CHUNK) as u32..).step_by(NEIGHBOURHOOD)) {
                if boxes.iter().copied().reduce(Aabb::hull).is_some_and(|area| space.any_shelved_in(area)) {
                    (first..first + boxes.len() as u32)
                        .for_each(|mover| found.look_at_shelves(space.read(), mover));
                }
            }
        });
        space.index.fat_boxes.grid = grid;
    }

    fn patch(&mut self, tasks: &Tasks, space: &mut SpaceMut, intents: &Intents) {
        let (Self { chunks, filters, .. }, may_ride) = (self, intents.has_carriers(space));
        let Bodies { movers, properties, .. } = &*space.bodies;
        let FatBoxes { boxes, stale, grid, .. } = &mut space.index.fat_boxes;
        let tasks = &tasks.alone_if(stale.len() < FEW_STRAYS);
        stale.sort_unstable();
        // The rest were removed, and only their links are left.
        let strays = below(stale, movers.len());
        tasks.each(
            boxes.par_chunks_mut(CHUNK).zip(filters.par_chunks_mut(CHUNK)),
            |chunk, (boxes, filters)| {
                for &stray in in_chunk(strays, chunk) {
                    let (record, offset) = (&movers[stray as usize], stray as usize % CHUNK);
                    (boxes[offset], filters[offset]) =
                        fatten(record, properties, intents.reach(record, stray), may_ride);
                }
            },
        );

        // One thread files the new fat boxes, while the others do what does not need them filed.
        let mut grid = std::mem::take(grid);
        let FatBoxes { boxes, stale, is_stale, .. } = &space.index.fat_boxes;
        let strays = below(stale, space.movers.len());
        chunks.resize_with(chunks.len().max(space.movers.len().div_ceil(CHUNK)), Found::default);
        let file = || grid.extend(strays.iter().map(|&stray| (stray, boxes[stray as usize])));
        tasks.beside(file, chunks.par_iter_mut(), |chunk, found| {
            found.forget(stale, is_stale);
            in_chunk(stale, chunk).iter().for_each(|&mover| found.walls.forget(mover as usize % CHUNK));
            in_chunk(strays, chunk).iter().for_each(|&stray| found.look_at_shelves(space.read(), stray));
        });
        tasks.each(chunks.par_iter_mut(), |chunk, found| {
            for &stray in in_chunk(strays, chunk) {
                let own = grid.tag(stray);
                grid.search_among(
                    |tag| own.meets(tag),
                    boxes[stray as usize],
                    |other, _| {
                        // Two strays find each other, and one of them is enough.
                        if other > stray || !is_stale[other as usize] {
                            found.link(space.read(), filters, [stray.min(other), stray.max(other)]);
                        }
                    },
                );
            }
        });
        space.index.fat_boxes.grid = grid;
    }
}

fn below(sorted: &[u32], end: usize) -> &[u32] {
    &sorted[..sorted.partition_point(|&mover| (mover as usize) < end)]
}

fn in_chunk(sorted: &[u32], chunk: usize) -> &[u32] {
    &below(sorted, (chunk + 1) * CHUNK)[below(sorted, chunk * CHUNK).len()..]
}

/// A mover's new fat box: its reach, stretched the way that it is going and padded for a change of course.
#[inline]
fn fatten(record: &Record, table: &PropertyTable, reach: Aabb, may_ride: bool) -> (Aabb, PairFilter) {
    // What is steered wants to go on even when it is stuck, and a rider is yet to be lent its move. So the last move
    // says more.
    let goes_on = may_ride || table.derived(record.property_key).is_steered;
    let moved = if goes_on { record.moved } else { record.free_move() };
    let (moved, size) = (moved.get(), record.aabb.size());
    let pace = moved[Axis::X].abs().max(moved[Axis::Y].abs());
    // A fat box that is long on one axis alone stays small, so it can last twice as long.
    let stretch = 1 + i64::from(record.moved.steps().contains(&0));
    let ahead = (moved * FORESIGHT).lowest(size * 2).highest(-size * 2) * stretch;
    let padding = (Vector::splat(pace * 3).lowest(size / 4)).highest(size / 32);
    // A body that outruns its own size leaves any fat box at once.
    let outruns = pace > size[Axis::X].max(size[Axis::Y]);
    let fat_box = if outruns { reach } else { reach.swept(ahead).grown(padding) };
    (fat_box, PairFilter::new(&table[record.property_key], fat_box))
}

#[cfg(test)]
mod tests {
    use crate::{Body, World};

    #[test]
    fn fat_boxes_shrink_again_after_a_dash() {
        let mut world = World::builder().sleep(false).build().unwrap();
        let cube =
            |index: i32| Body::dynamic([index % 20 * 2, index / 20 * 2], [1, 1]).velocity([1200, 1200]);
        let ids: Vec<_> = (0..400).map(|index| world.spawn(cube(index)).unwrap()).collect();
        let candidates =
            |world: &World| world.scratch.candidates.all().map(super::Neighbours::len).sum::<usize>();
        world.step();
        assert!(candidates(&world) > 10_000);
        ids.iter().for_each(|&id| world.set_velocity(id, [0, 0]).unwrap());
        (0..20).for_each(|_| world.step());
        assert_eq!(candidates(&world), 0);
    }
}
