//! Keeps the list of bodies whose rooms meet. Most ticks change little of it.

use std::ops::Range;

use jostle_math::{Aabb, Axis, Vector};
use rayon::prelude::*;

use super::CHUNK;
use super::intend::Intents;
use crate::Kind;
use crate::crew::Crew;
use crate::settings::Settings;
use crate::store::{Bodies, Pairing, Place, Record, Relation, TraitsKey, TraitsTable};

/// A room holds about this many ticks of travel.
const FORESIGHT: i64 = 20;
/// Patching one stray costs about as much as this many bodies do in a rebuild.
const STRAY_COST: usize = 3;
const STRAYS_IN_CHUNK: usize = 128;

/// Bodies that are near each other and not strangers, sorted by what they are to each other.
#[derive(Debug, Default)]
pub(super) struct Neighbours {
    /// Two dynamic movers that block each other.
    pub(super) pairs: Vec<[u32; 2]>,

    /// A dynamic mover, and a kinematic one that blocks it.
    pub(super) drivers: Vec<[u32; 2]>,
    /// The movers that have a [`NearWall`].
    pub(super) walled: Vec<u32>,
    /// A mover, and a static or awake body; one detects the other.
    pub(super) detections: Vec<(u32, Place)>,
}

/// A static body that blocks a mover, and is in its room.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearWall {
    pub(super) key: u32,
    pub(super) traits: TraitsKey,
    pub(super) aabb: Aabb,
}

#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// From the last rebuild. A link holds while its movers are [`Pairing::Original`].
    pub(super) original: Vec<Found>,
    /// For movers that have strayed since.
    pub(super) patched: Neighbours,
    patched_walls: Vec<NearWall>,
    /// By mover, if it is patched.
    patched_spans: Vec<Range<u32>>,
    pub(super) rebuilds: usize,
    patches: Vec<Found>,
    strays_since_rebuild: usize,
}

/// What one chunk found.
#[derive(Debug, Default)]
pub(super) struct Found {
    pub(super) neighbours: Neighbours,
    /// Those of each of its movers in turn.
    walls: Vec<NearWall>,
    /// Where each mover's walls start, and then where the last one's end.
    wall_starts: Vec<u32>,
    sleepers: Vec<u32>,
}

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
    /// Every list, with the links of strays that no longer hold.
    pub(super) fn all(&self) -> impl Iterator<Item = &Neighbours> {
        self.original.iter().map(|found| &found.neighbours).chain([&self.patched])
    }

    #[inline]
    pub(super) fn walls_of(&self, bodies: &Bodies, mover: u32) -> &[NearWall] {
        let mover = mover as usize;
        if bodies.rooms.pairing[mover] == Pairing::Original {
            self.original[mover / CHUNK].walls_of(mover % CHUNK)
        } else {
            let span = &self.patched_spans[mover];
            &self.patched_walls[span.start as usize..span.end as usize]
        }
    }

    /// Gives each stale mover a new room and new links, and wakes the sleepers that it comes near.
    pub(super) fn refresh(
        &mut self,
        crew: &Crew,
        settings: &Settings,
        bodies: &mut Bodies,
        intents: &mut Intents,
    ) {
        while !bodies.rooms.stale.is_empty() {
            self.strays_since_rebuild += bodies.rooms.stale.len();
            if self.strays_since_rebuild * STRAY_COST > bodies.movers.len() {
                self.rebuild(crew, bodies, &intents.reaches);
            } else {
                self.patch(crew, bodies, &intents.reaches);
            }
            let found = self.original.iter_mut().chain(&mut self.patches);
            bodies.wake_each(found.flat_map(|found| found.sleepers.drain(..)));
            intents.catch_up(settings, bodies);
        }
    }

    fn rebuild(&mut self, crew: &Crew, bodies: &mut Bodies, reaches: &[Aabb]) {
        let rooms = &mut bodies.rooms;
        crew.each(rooms.boxes.par_chunks_mut(CHUNK), |chunk, boxes| {
            let movers = bodies.movers[chunk * CHUNK..].iter().zip(&reaches[chunk * CHUNK..]);
            boxes
                .iter_mut()
                .zip(movers)
                .for_each(|(room, (record, &reach))| *room = room_for(record, &bodies.traits, reach));
        });
        rooms.stale.clear();
        rooms.pairing.truncate(rooms.boxes.len());
        rooms.pairing.fill(Pairing::Original);
        let mut grid = std::mem::take(&mut rooms.grid);
        grid.rebuild(&rooms.boxes);

        let (pairs, movers) = (grid.pairs(), bodies.movers.len());
        self.original.resize_with(pairs.parts().max(movers.div_ceil(CHUNK)), Found::default);
        crew.each(self.original.par_iter_mut(), |chunk, found| {
            found.clear();
            pairs.visit_part(chunk, |[a, b]| found.neighbours.link_movers(bodies, a, b));
            for mover in chunk * CHUNK..movers.min((chunk + 1) * CHUNK) {
                found.look_at_shelves(bodies, mover as u32);
            }
        });
        bodies.rooms.grid = grid;
        self.patched.clear();
        self.patched_walls.clear();
        self.strays_since_rebuild = 0;
        self.rebuilds += 1;
    }

    fn patch(&mut self, crew: &Crew, bodies: &mut Bodies, reaches: &[Aabb]) {
        let rooms = &mut bodies.rooms;
        self.patched.retain(|mover| rooms.pairing[mover as usize] != Pairing::Stale);
        let movers = bodies.movers.len();
        let gone = rooms.stale.extract_if(.., |&mut mover| mover as usize >= movers);
        gone.for_each(|mover| rooms.pairing[mover as usize] = Pairing::Patched);
        rooms.grid.extend(rooms.stale.iter().map(|&mover| {
            let index = mover as usize;
            rooms.boxes[index] = room_for(&bodies.movers[index], &bodies.traits, reaches[index]);
            (mover, rooms.boxes[index])
        }));

        let rooms = &bodies.rooms;
        let chunks = rooms.stale.len().div_ceil(STRAYS_IN_CHUNK);
        self.patches.resize_with(self.patches.len().max(chunks), Found::default);
        crew.each(rooms.stale.par_chunks(STRAYS_IN_CHUNK).zip(&mut self.patches), |_, (strays, found)| {
            found.clear();
            for &stray in strays {
                rooms.grid.search(rooms.boxes[stray as usize], |other, _| {
                    // Two strays find each other, and one of them is enough.
                    if other > stray || rooms.pairing[other as usize] != Pairing::Stale {
                        found.neighbours.link_movers(bodies, stray, other);
                    }
                });
                found.look_at_shelves(bodies, stray);
            }
        });
        self.patched_spans.resize(movers, 0..0);
        for (strays, found) in rooms.stale.chunks(STRAYS_IN_CHUNK).zip(&mut self.patches) {
            let offset = self.patched_walls.len() as u32;
            self.patched.append(&mut found.neighbours);
            self.patched_walls.append(&mut found.walls);
            for (&stray, span) in strays.iter().zip(found.wall_starts.windows(2)) {
                self.patched_spans[stray as usize] = offset + span[0]..offset + span[1];
            }
        }
        for stray in bodies.rooms.stale.drain(..) {
            bodies.rooms.pairing[stray as usize] = Pairing::Patched;
        }
    }
}

/// The reach, stretched the way that the body is going and padded for a change of course.
#[inline]
fn room_for(record: &Record, table: &TraitsTable, reach: Aabb) -> Aabb {
    // What is steered wants to go on even when it is stuck, so its last move says more.
    let moved = if table[record.traits].is_steered() { record.moved } else { record.free_move() };
    let (moved, size) = (moved.get(), record.aabb.size());
    let pace = moved[Axis::X].abs().max(moved[Axis::Y].abs());
    let ahead = (moved * FORESIGHT).lowest(size * 3 / 2).highest(-size * 3 / 2);
    let padding = (Vector::splat(pace * 3).lowest(size / 4)).highest(size / 32);
    // A body that outruns its own size leaves any room at once.
    let outruns = pace > size[Axis::X].max(size[Axis::Y]);
    if outruns { reach } else { reach.swept(ahead).grown(padding) }
}

impl Found {
    fn clear(&mut self) {
        self.neighbours.clear();
        self.walls.clear();
        self.wall_starts.clear();
        self.wall_starts.push(0);
    }

    #[inline]
    fn walls_of(&self, index: usize) -> &[NearWall] {
        &self.walls[self.wall_starts[index] as usize..self.wall_starts[index + 1] as usize]
    }

    #[inline]
    fn look_at_shelves(&mut self, bodies: &Bodies, mover: u32) {
        let (record, room) = (&bodies.movers[mover as usize], bodies.rooms.boxes[mover as usize]);
        bodies.statics.grid.search(room, |key, aabb| {
            let other = &bodies[Place::Static(key)];
            match record.relation(other, &bodies.traits) {
                Relation::Blocking => self.walls.push(NearWall { key, traits: other.traits, aabb }),
                Relation::Detecting => self.neighbours.detections.push((mover, Place::Static(key))),
                Relation::Strangers => {}
            }
        });
        if self.wall_starts.last() != Some(&(self.walls.len() as u32)) {
            self.neighbours.walled.push(mover);
        }
        self.wall_starts.push(self.walls.len() as u32);
        bodies.sleepers_near(record, room, |key| self.sleepers.push(key));
    }
}

impl Neighbours {
    pub(super) fn clear(&mut self) {
        self.retain(|_| false);
    }

    #[inline]
    fn link_movers(&mut self, bodies: &Bodies, a: u32, b: u32) {
        let (first, second) = (&bodies.movers[a as usize], &bodies.movers[b as usize]);
        match (first.relation(second, &bodies.traits), first.kind, second.kind) {
            (Relation::Blocking, Kind::Dynamic, Kind::Dynamic) => self.pairs.push([a, b]),
            (Relation::Blocking, Kind::Dynamic, _) => self.drivers.push([a, b]),
            (Relation::Blocking, ..) => self.drivers.push([b, a]),
            (Relation::Detecting, ..) => self.detections.push((a, Place::Awake(b))),
            (Relation::Strangers, ..) => {}
        }
    }

    /// Keeps the links of which every mover `holds`.
    fn retain(&mut self, holds: impl Fn(u32) -> bool) {
        self.pairs.retain(|&[a, b]| holds(a) && holds(b));

        self.walled.retain(|&mover| holds(mover));
        self.drivers.retain(|&[a, b]| holds(a) && holds(b));
        self.detections.retain(|&(a, other)| holds(a) && other.mover().is_none_or(&holds));
    }

    fn append(&mut self, other: &mut Self) {
        self.pairs.append(&mut other.pairs);

        self.walled.append(&mut other.walled);
        self.drivers.append(&mut other.drivers);
        self.detections.append(&mut other.detections);
    }
}
