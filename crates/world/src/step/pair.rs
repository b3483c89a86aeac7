//! Keeps the list of bodies whose rooms meet. Most ticks change little of it.

use jostle_math::{Aabb, Axis, Vector};
use rayon::prelude::*;

use super::CHUNK;
use super::candidates::{Badge, Candidates, Found};
use super::intend::Intents;
use crate::crew::Crew;
use crate::settings::Settings;
use crate::store::{Bodies, Record, TraitsTable};

/// A room holds about this many ticks of travel.
const FORESIGHT: i64 = 30;
/// Patching one stray costs about as much as this many bodies do in a rebuild.
const STRAY_COST: usize = 4;
/// So many movers in a row mostly lie together, and one look shows that nothing static is near any.
const NEIGHBOURHOOD: usize = 16;

pub(super) fn pair(
    crew: &Crew,
    settings: &Settings,
    bodies: &mut Bodies,
    intents: &mut Intents,
    candidates: &mut Candidates,
) {
    let rebuilds = candidates.rebuilds;
    crew.count("strays", bodies.rooms.stale.len());
    candidates.refresh(crew, settings, bodies, intents);
    crew.count("rebuilt", candidates.rebuilds - rebuilds);
    crew.count("candidates", candidates.all().map(|neighbours| neighbours.pairs.len()).sum());
}

impl Candidates {
    /// Gives each stale mover a new room and new links, and wakes the sleepers that it comes near.
    pub(super) fn refresh(
        &mut self,
        crew: &Crew,
        settings: &Settings,
        bodies: &mut Bodies,
        intents: &mut Intents,
    ) {
        while !bodies.rooms.stale.is_empty() {
            self.strays += bodies.rooms.stale.len();
            self.badges.resize(bodies.movers.len(), Badge::default());
            if bodies.rooms.stale.len() * STRAY_COST > bodies.movers.len() {
                self.rebuild(crew, bodies, intents);
            } else {
                self.patch(crew, bodies, intents);
            }
            bodies.rooms.freshen();
            bodies.wake_each(self.chunks.iter_mut().flat_map(|found| found.sleepers.drain(..)));
            intents.catch_up(settings, bodies);
        }
    }

    fn rebuild(&mut self, crew: &Crew, bodies: &mut Bodies, intents: &Intents) {
        let Self { chunks, badges, .. } = self;
        let Bodies { movers, traits, rooms, .. } = bodies;
        crew.each(
            rooms.boxes.par_chunks_mut(CHUNK).zip(badges.par_chunks_mut(CHUNK)),
            |chunk, (rooms, badges)| {
                for ((room, badge), mover) in rooms.iter_mut().zip(badges).zip(chunk * CHUNK..) {
                    let record = &movers[mover];
                    (*room, *badge) = lodge(record, traits, intents.reach(record, mover as u32));
                }
            },
        );
        let mut grid = std::mem::take(&mut rooms.grid);
        if crew.is_parallel() {
            grid.par_rebuild(&rooms.boxes)
        } else {
            grid.rebuild(&rooms.boxes)
        }

        let (pairs, movers) = (grid.pairs(), bodies.movers.len());
        chunks.resize_with(pairs.parts().max(movers.div_ceil(CHUNK)), Found::default);
        crew.each(chunks.par_iter_mut(), |chunk, found| {
            found.clear();
            pairs.visit_part(chunk, |pair| found.link(bodies, badges, pair));
            let start = |chunk: usize| movers.min(chunk * CHUNK);
            let rooms = bodies.rooms.boxes[start(chunk)..start(chunk + 1)].chunks(NEIGHBOURHOOD);
            for (rooms, first) in rooms.zip((start(chunk) as u32..).step_by(NEIGHBOURHOOD)) {
                if rooms.iter().copied().reduce(Aabb::hull).is_some_and(|area| bodies.any_shelved_in(area)) {
                    (first..first + rooms.len() as u32)
                        .for_each(|mover| found.look_at_shelves(bodies, mover));
                }
            }
        });
        bodies.rooms.grid = grid;

        self.rebuilds += 1;
    }

    fn patch(&mut self, crew: &Crew, bodies: &mut Bodies, intents: &Intents) {
        let Self { chunks, badges, .. } = self;
        let Bodies { movers, traits, rooms, .. } = bodies;
        rooms.stale.sort_unstable();
        // The rest were removed, and only their links are left.
        let live = rooms.stale.partition_point(|&mover| (mover as usize) < movers.len());
        rooms.grid.extend(rooms.stale[..live].iter().map(|&mover| {
            let (index, record) = (mover as usize, &movers[mover as usize]);
            (rooms.boxes[index], badges[index]) = lodge(record, traits, intents.reach(record, mover));
            (mover, rooms.boxes[index])
        }));

        let rooms = &bodies.rooms;
        chunks.resize_with(chunks.len().max(bodies.movers.len().div_ceil(CHUNK)), Found::default);
        crew.each(chunks.par_iter_mut(), |chunk, found| {
            found.forget(&rooms.stale, &rooms.is_stale);
            let start = |chunk| rooms.stale.partition_point(|&mover| (mover as usize) < chunk * CHUNK);
            let strays = &rooms.stale[start(chunk)..start(chunk + 1)];
            strays.iter().for_each(|&stray| found.walls.forget(stray as usize % CHUNK));
            for &stray in strays.iter().take_while(|&&stray| (stray as usize) < bodies.movers.len()) {
                rooms.grid.search(rooms.boxes[stray as usize], |other, _| {
                    // Two strays find each other, and one of them is enough.
                    if other > stray || !rooms.is_stale[other as usize] {
                        found.link(bodies, badges, [stray.min(other), stray.max(other)]);
                    }
                });
                found.look_at_shelves(bodies, stray);
            }
        });
    }
}

/// A mover's new room: its reach, stretched the way that it is going and padded for a change of course.
#[inline]
fn lodge(record: &Record, table: &TraitsTable, reach: Aabb) -> (Aabb, Badge) {
    // What is steered wants to go on even when it is stuck, so its last move says more.
    let moved = if table.brief(record.traits).is_steered { record.moved } else { record.free_move() };
    let (moved, size) = (moved.get(), record.aabb.size());
    let pace = moved[Axis::X].abs().max(moved[Axis::Y].abs());
    let ahead = (moved * FORESIGHT).lowest(size * 2).highest(-size * 2);
    let padding = (Vector::splat(pace * 3).lowest(size / 4)).highest(size / 32);
    // A body that outruns its own size leaves any room at once.
    let outruns = pace > size[Axis::X].max(size[Axis::Y]);
    let room = if outruns { reach } else { reach.swept(ahead).grown(padding) };
    (room, Badge::new(&table[record.traits], room))
}
