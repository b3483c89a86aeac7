//! A body that bounces off a wall goes on with the rest of its move. The solver has had it slide along that wall, so
//! it is taken back to the hit, and flown from there among the others as they end the tick. If one of those
//! would have crossed its way, the slide stands, since the solver has checked that against them all.

mod flight;

use std::borrow::Cow;

use jostle_math::{Axis, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use self::flight::Flight;
use super::apply::Departures;
use super::group::Batches;
use crate::body::Relation;
use crate::geometry::{Displacement, Path, Shape, Track, Waypoint};
use crate::id::BodyId;
use crate::settings::Settings;
use crate::solver::Rebound;
use crate::state::Meeting;
use crate::store::{Record, Space, SpaceMut};
use crate::util::compact::CompactSort;
use crate::util::float::greater;
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Flights {
    /// Each body that flew, followed one that did, or went a roundabout way over terrain.
    tracks: FxHashMap<BodyId, Track>,
    /// What they met from the first hit on.
    pub(super) contacts: Vec<Meeting>,
    /// All of theirs in this tick.
    pub(super) detections: Vec<Meeting>,
    /// The faces whose contacts the solver had wrong.
    void: FxHashSet<(BodyId, Side)>,
    rebounds: Vec<Rebound>,
    waypoints: Vec<Waypoint>,
    flown: Vec<u32>,
}

pub(super) fn rebound(
    tasks: &Tasks,
    settings: &Settings,
    space: &mut SpaceMut,
    batches: &mut Batches,
    departures: &mut Departures,
    flights: &mut Flights,
) {
    let mut rebounds = std::mem::take(&mut flights.rebounds);
    rebounds.extend(batches.jobs.all().iter().flat_map(|job| &job.batch.outcome.rebounds));
    let record = |rebound: &Rebound| &space.movers[rebound.mover as usize];
    rebounds.order_by(|a, b| record(a).canonical_order(record(b), &space.properties));
    tasks.count("bodies", rebounds.len());
    flights.tracks.clear();
    flights.flown.clear();
    for (mover, track) in
        batches.jobs.all_mut().iter_mut().flat_map(|job| job.batch.outcome.detours.drain(..))
    {
        flights.tracks.insert(space.movers[mover as usize].id, track);
        flights.flown.push(mover);
    }
    rebounds.drain(..).for_each(|rebound| flights.fly(settings, space, &rebound));
    flights.rebounds = rebounds;

    flights.flown.iter().for_each(|&mover| departures.review(&space.movers[mover as usize]));
    if space.properties.features().events {
        flights.correct_contacts(settings, space.read(), batches);
        flights.detect(space.read());
    }
    flights.void.clear();
}

impl Flights {
    pub(super) fn has_flown(&self, id: BodyId) -> bool {
        self.tracks.contains_key(&id)
    }

    fn fly(&mut self, settings: &Settings, space: &mut SpaceMut, rebound: &Rebound) {
        let Record { id, moved: slid, velocity, property_key, .. } = space.movers[rebound.mover as usize];
        // What follows it and is solid has pushed others, and cannot be taken back.
        let followers = space.index.followers(id);
        if !followers.iter().all(|&mover| space.properties[space.movers[mover as usize].property_key].sensor)
        {
            return;
        }
        let Some(mut flight) = Flight::new(settings, space.read(), rebound) else { return };
        let known = self.contacts.len();
        self.waypoints.clear();
        flight.fly(rebound, space.at(rebound.wall), &mut self.waypoints, &mut self.contacts);
        if flight.is_doubtful || self.is_crossed(space.read(), rebound, &flight) {
            return self.contacts.truncate(known);
        }
        let (moved, scaled, properties) = (flight.moved, flight.velocity, &space.properties[property_key]);
        drop(flight);
        let velocity = Axis::BOTH.map(|axis| properties.unscaled(velocity[axis], scaled[axis], settings));
        space.movers[rebound.mover as usize].velocity = velocity.into();

        let across = rebound.side.axis().other();
        let ahead = Side::new(across, rebound.velocity[across] > 0.0);
        self.void.extend([(id, rebound.side)].into_iter().chain((!rebound.is_held).then_some((id, ahead))));
        for mover in [rebound.mover].into_iter().chain(followers) {
            let own = space.movers[mover as usize].moved.get() - slid.get();
            let track = self.diverted(space.read(), mover, own);
            let (record, moved) = (&mut space.movers[mover as usize], Displacement::new(own + moved));
            (record.aabb, record.moved) = (record.aabb.shifted(moved.get() - record.moved.get()), moved);

            // The sleepers that it has come near are woken once the step has told of them.
            let (id, bounds) = (record.id, track.bounds());
            if !space.index.fat_boxes.boxes[mover as usize].contains(bounds) {
                space.index.fat_boxes.set(mover, bounds);
            }
            self.flown.extend(self.tracks.insert(id, track).is_none().then_some(mover));
        }
    }

    /// The track of a mover that goes by the latest waypoints, and by a move of its `own`.
    fn diverted(&self, space: Space, mover: u32, own: Vector) -> Track {
        let mut track = Track::of(space.movers[mover as usize].path(&space.properties));
        let own = Path::straight(Shape::solid(space.movers[mover as usize].aabb), own);
        let joined = |&Waypoint { time, moved }| Waypoint { time, moved: moved + own.progress(time) };
        track.divert(self.waypoints.iter().map(joined));
        track
    }

    fn track(&self, space: Space, record: &Record) -> Cow<'_, Track> {
        let solved = || Cow::Owned(Track::of(record.path(&space.properties)));
        self.tracks.get(&record.id).map_or_else(solved, Cow::Borrowed)
    }

    /// Whether the latest flight runs into something that moves, other than where it was stopped by that.
    fn is_crossed(&self, space: Space, rebound: &Rebound, flight: &Flight) -> bool {
        let (record, mut is_crossed) = (&space.movers[rebound.mover as usize], false);
        let track = self.diverted(space, rebound.mover, Vector::ZERO);
        space.search_passing(space.noticed_by(record), track.bounds(), |other| {
            let moves = other.moved != Displacement::ZERO || self.has_flown(other.id);
            is_crossed |= moves
                && record.blocks(other, &space.properties)
                && track
                    .first(&self.track(space, other), rebound.fraction, Path::collide)
                    .is_some_and(|impact| !flight.hits.contains(&(other.id, impact.side)));
        });
        is_crossed
    }

    /// Once all have flown, lists what they detect or are detected by.
    fn detect(&mut self, space: Space) {
        let (table, mut detections) = (&space.properties, std::mem::take(&mut self.detections));
        for record in self.flown.iter().map(|&mover| &space.movers[mover as usize]) {
            space.search_passing(space.noticed_by(record), self.tracks[&record.id].bounds(), |other| {
                // Of two that have flown, the first tells of both.
                if record.relation(other, table) == Relation::Detecting
                    && (!self.has_flown(other.id) || record.canonical_order(other, table).is_lt())
                {
                    detections.extend(Meeting::of_detection(record, other, table, |a, b| {
                        self.track(space, a).first(&self.track(space, b), 0.0, Path::sweep)
                    }));
                }
            });
        }
        self.detections = detections;
    }

    /// Once all have flown, drops the contacts of the slides that never were, and adds what each ends against.
    fn correct_contacts(&mut self, settings: &Settings, space: Space, batches: &mut Batches) {
        let is_true = |&Meeting { ids: [a, b], side, .. }: &Meeting| {
            !self.void.contains(&(a, side)) && !self.void.contains(&(b, side.opposite()))
        };
        let outcomes = batches.jobs.all_mut().iter_mut().map(|job| &mut job.batch.outcome);
        for outcome in outcomes.filter(|outcome| !outcome.rebounds.is_empty()) {
            outcome.contacts.iter_mut().for_each(|contacts| contacts.retain(is_true));
        }

        let table = &space.properties;
        for record in self.flown.iter().map(|&mover| &space.movers[mover as usize]) {
            space.search(space.noticed_by(record), record.aabb, |_, other| {
                if record.relation(other, table) == Relation::Soft {
                    self.contacts.extend(Meeting::of_discs(record, other, table));
                } else if let Some(touch) = record.contact(other, table, settings) {
                    let speed =
                        greater(0.0, (record.velocity - other.velocity).dot(touch.tilt().normal(touch.side)));
                    self.contacts.extend(
                        Meeting::of_touch(record, touch, other, table).map(|it| Meeting { speed, ..it }),
                    );
                }
            });
        }
    }

    pub(super) fn wake_neighbours(&self, space: &mut SpaceMut) {
        if space.sleepers.records.is_empty() {
            return;
        }
        for &id in self.tracks.keys() {
            if let Some(mover) = space.read().place(id).and_then(|place| place.mover()) {
                let (record, fat_box) =
                    (space.movers[mover as usize], space.index.fat_boxes.boxes[mover as usize]);
                space.wake_around(&record, fat_box);
            }
        }
    }
}
