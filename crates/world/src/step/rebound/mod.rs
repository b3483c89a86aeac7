//! A body that bounces off a wall goes on with the rest of its move. The solver has had it slide along that wall, so
//! it is taken back to the hit, and flown from there among the others as they end the tick.

mod flight;

use jostle_math::{Axis, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use self::flight::{Flight, Leg};
use super::apply::Departures;
use super::group::Batches;
use crate::body::Relation;
use crate::geometry::{Displacement, Path, Shape};
use crate::id::BodyId;
use crate::settings::Settings;
use crate::solver::Rebound;
use crate::state::Meeting;
use crate::store::{Record, Space, SpaceMut};
use crate::util::float::greater;
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Flights {
    /// Each body that flew, or followed one that did, and its move up to the first hit.
    pub(super) first_legs: FxHashMap<BodyId, Vector>,
    /// What they met from there on.
    pub(super) contacts: Vec<Meeting>,
    pub(super) detections: Vec<Meeting>,
    /// The faces whose contacts the solver had wrong.
    void: FxHashSet<(BodyId, Side)>,
    rebounds: Vec<Rebound>,
    legs: Vec<Leg>,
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
    rebounds.sort_unstable_by(|a, b| record(a).canonical_order(record(b), &space.properties));
    tasks.count("bodies", rebounds.len());
    flights.first_legs.clear();
    flights.flown.clear();
    rebounds.drain(..).for_each(|rebound| flights.fly(settings, space, &rebound));
    flights.rebounds = rebounds;

    flights.flown.iter().for_each(|&mover| departures.review(&space.movers[mover as usize]));
    if space.properties.features().events {
        flights.correct_meetings(space.read(), batches);
    }
    flights.void.clear();
}

impl Flights {
    fn fly(&mut self, settings: &Settings, space: &mut SpaceMut, rebound: &Rebound) {
        let Record { id, moved: slid, velocity, property_key, .. } = space.movers[rebound.mover as usize];
        // What follows it and is solid has pushed others, and cannot be taken back.
        let followers = space.index.followers(id);
        if !followers.iter().all(|&mover| space.properties[space.movers[mover as usize].property_key].sensor)
        {
            return;
        }
        let Some(mut flight) = Flight::new(settings, space.read(), rebound) else { return };
        self.legs.clear();
        flight.fly(rebound.side, &space[rebound.wall], &mut self.legs, &mut self.contacts);
        let (moved, scaled, properties) = (flight.moved, flight.velocity, &space.properties[property_key]);
        let velocity = Axis::BOTH.map(|axis| properties.unscaled(velocity[axis], scaled[axis], settings));
        space.movers[rebound.mover as usize].velocity = velocity.into();

        let across = rebound.side.axis().other();
        let ahead = Side::new(across, rebound.velocity[across] > 0.0);
        self.void.extend([(id, rebound.side)].into_iter().chain((!rebound.is_held).then_some((id, ahead))));
        for mover in [rebound.mover].into_iter().chain(followers) {
            let record = &mut space.movers[mover as usize];
            let (origin, own) = (record.aabb.shifted(-slid.get()), record.moved.get() - slid.get());
            let moved = Displacement::new(own + moved);
            (record.aabb, record.moved) = (origin.shifted(moved.get() - own), moved);
            self.first_legs.insert(record.id, own + rebound.before);
            self.flown.push(mover);

            // The sleepers that it has come near are woken once the step has told of them.
            let aabb = record.aabb;
            if !space.index.fat_boxes.boxes[mover as usize].contains(aabb) {
                space.index.fat_boxes.set(mover, aabb);
            }
            if space.properties.features().events {
                self.detect(space.read(), &space.movers[mover as usize], Shape::solid(origin));
            }
        }
    }

    fn detect(&mut self, space: Space, record: &Record, origin: Shape) {
        for &Leg { from, by, time: [start, end] } in &self.legs {
            Meeting::crossings(space, record, &Path::straight(origin.shifted(from), by), |meeting| {
                self.detections
                    .push(Meeting { fraction: start + (end - start) * meeting.fraction, ..meeting });
            });
        }
    }

    /// Once all have flown, drops the contacts of the slides that never were, and adds what each ends against.
    fn correct_meetings(&mut self, space: Space, batches: &mut Batches) {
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
                } else if let Some(side) = record.contact(other, table) {
                    let speed = greater(0.0, (record.velocity - other.velocity).dot(side.normal()));
                    self.contacts
                        .extend(Meeting::new(record, side, other, table).map(|it| Meeting { speed, ..it }));
                }
            });
        }
        for meeting in &mut self.detections {
            let [a, b] = meeting.ids.map(|id| space.get(id).map(|record| record.shape(table)));
            meeting.inside = a.zip(b).is_some_and(|(a, b)| a.overlaps(b));
        }
    }

    pub(super) fn wake_neighbours(&self, space: &mut SpaceMut) {
        if space.sleepers.records.is_empty() {
            return;
        }
        for &id in self.first_legs.keys() {
            if let Some(mover) = space.read().place(id).and_then(|place| place.mover()) {
                let (record, fat_box) =
                    (space.movers[mover as usize], space.index.fat_boxes.boxes[mover as usize]);
                space.wake_around(&record, fat_box);
            }
        }
    }
}
