//! Turns this step's meetings, and the last one's, into events.

mod compare;
mod tell;

pub(super) use self::compare::Comparer;
use self::tell::{tell_of_contact, tell_of_crushes, tell_of_departures, tell_of_detection};
use super::apply::Departures;
use super::group::Batches;
use super::narrow::Near;
use super::pair::{Candidates, Found};
use super::rebound::Flights;
use crate::event::Event;
use crate::state::{Meeting, Meetings, Overlap};
use crate::store::{Bodies, Place, SpaceMut};
use crate::util::tasks::Tasks;

#[expect(clippy::too_many_arguments, reason = "the signature shows all that the phase reads and writes")]
pub(super) fn report(
    tasks: &Tasks,
    candidates: &Candidates,
    near: &Near,
    batches: &Batches,
    departures: &Departures,
    flights: &mut Flights,
    space: &mut SpaceMut,
    meetings: &mut Meetings,
    events: &mut Vec<Event>,
    comparer: &mut Comparer,
) {
    for contacts in batches.jobs.all().iter().flat_map(|job| &job.batch.outcome.contacts) {
        comparer.found.extend_from_slice(contacts);
    }
    comparer.found.append(&mut flights.contacts);
    let any = space.properties.features();
    if any.soft && any.events {
        find_soft_contacts(tasks, candidates, space, &mut comparer.found);
    }
    comparer.compare(tasks, space.read(), &mut meetings.contacts, tell_of_contact, events);

    comparer.found.append(&mut meetings.crossed);
    let detections = near.chunks.iter().flat_map(|chunk| &chunk.detections);
    comparer
        .found
        .extend(detections.filter_map(|&(mover, other)| detect(space, flights, Place::Awake(mover), other)));
    comparer.found.append(&mut flights.detections);
    comparer.compare(tasks, space.read(), &mut meetings.insides, tell_of_detection, events);
    meetings.insides.retain(|meeting| meeting.overlap == Overlap::Inside);

    tell_of_crushes(batches, space, events);
    tell_of_departures(departures, space.read(), events);
    tasks.count("events", events.len());
}

/// Adds the soft pairs whose discs end the tick overlapping, if either listens.
fn find_soft_contacts(tasks: &Tasks, candidates: &Candidates, bodies: &Bodies, contacts: &mut Vec<Meeting>) {
    // Few listen, and the pairs are many, so they are sifted without their records.
    let listens = tasks.map(&bodies.movers, |record| {
        let properties = &bodies.properties[record.property_key];
        properties.soft && properties.events
    });
    if !listens.contains(&true) {
        return;
    }
    let found = tasks.map(&candidates.chunks, |Found { neighbours, .. }| {
        let pairs = neighbours.soft_pairs.iter().chain(&neighbours.vast_soft_pairs);
        let heard = pairs.filter(|pair| pair.iter().any(|&mover| listens[mover as usize]));
        let heard = heard.map(|pair| pair.map(|mover| &bodies.movers[mover as usize]));
        Vec::from_iter(heard.filter_map(|[a, b]| Meeting::of_discs(a, b, &bodies.properties)))
    });
    contacts.extend(found.into_iter().flatten());
}

fn detect(bodies: &Bodies, flights: &Flights, a: Place, b: Place) -> Option<Meeting> {
    let (a, b) = (&bodies.at(a), &bodies.at(b));
    if flights.has_flown(a.id) || flights.has_flown(b.id) {
        return None;
    }
    let table = &bodies.properties;
    Meeting::of_detection(a, b, table, |a, b| a.path(table).sweep(&b.path(table)))
}
