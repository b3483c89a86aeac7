//! Turns this step's meetings, and the last one's, into events.

mod compare;
mod order;
mod tell;

use rayon::prelude::*;

use self::compare::Comparer;
use self::tell::{Contacts, Detections, tell_of_crushes, tell_of_departures};
use super::apply::Departures;
use super::chunk::CHUNK;
use super::group::Batches;
use super::narrow::Near;
use super::pair::{Candidates, Found};
use super::rebound::Flights;
use crate::event::Event;
use crate::state::{Meeting, Meetings};
use crate::store::{Bodies, Place, SpaceMut};
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Reporter {
    comparer: Comparer,
    /// By chunk of candidates: the meetings that the solver knows nothing of.
    chunks: Vec<Vec<Meeting>>,
}

/// `events` are those of an earlier step, to be written over.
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
    Reporter { comparer, chunks }: &mut Reporter,
) {
    chunks.resize_with(candidates.chunks.len(), Vec::new);
    let any = space.properties.features();
    if any.soft && any.events {
        find_soft_contacts(tasks, candidates, space, chunks);
    }
    let solved = batches.jobs.all().iter().flat_map(|job| &job.batch.outcome.contacts);
    let found = solved.chain([&flights.contacts]).chain(&*chunks);
    let told = comparer.compare::<Contacts>(tasks, space.read(), found, &mut meetings.contacts, (events, 0));
    chunks.iter_mut().chain([&mut flights.contacts]).for_each(Vec::clear);

    let detections: usize = near.chunks.iter().map(|chunk| chunk.detections.len()).sum();
    if detections > 0 {
        tasks.alone_if(detections < CHUNK).each(
            chunks.par_iter_mut().zip(&near.chunks),
            |_, (found, chunk)| {
                found.extend(
                    chunk
                        .detections
                        .iter()
                        .filter_map(|&(mover, other)| detect(space, flights, mover, other)),
                );
            },
        );
    }
    let found = [&meetings.crossed].into_iter().chain(&*chunks).chain([&flights.detections]);
    let told =
        comparer.compare::<Detections>(tasks, space.read(), found, &mut meetings.insides, (events, told));
    chunks.iter_mut().chain([&mut meetings.crossed, &mut flights.detections]).for_each(Vec::clear);
    events.truncate(told);

    tell_of_crushes(batches, space, events);
    tell_of_departures(departures, space.read(), events);
    tasks.count("events", events.len());
}

/// Adds the soft pairs whose discs end the tick overlapping, if either listens.
fn find_soft_contacts(tasks: &Tasks, candidates: &Candidates, bodies: &Bodies, chunks: &mut [Vec<Meeting>]) {
    // Few listen, and the pairs are many, so they are sifted without their records.
    let listens = tasks.map(&bodies.movers, |record| {
        let properties = &bodies.properties[record.property_key];
        properties.soft && properties.events
    });
    if !listens.contains(&true) {
        return;
    }
    tasks.each(chunks.par_iter_mut().zip(&candidates.chunks), |_, (found, Found { neighbours, .. })| {
        let pairs = neighbours.soft_pairs.iter().chain(&neighbours.vast_soft_pairs);
        let heard = pairs.filter(|pair| pair.iter().any(|&mover| listens[mover as usize]));
        let heard = heard.map(|pair| pair.map(|mover| &bodies.movers[mover as usize]));
        found.extend(heard.filter_map(|[a, b]| Meeting::of_discs(a, b, &bodies.properties)));
    });
}

#[inline]
fn detect(bodies: &Bodies, flights: &Flights, mover: u32, other: Place) -> Option<Meeting> {
    let (a, b) = (&bodies.movers[mover as usize], &bodies.at(other));
    if flights.has_flown(a.id) || flights.has_flown(b.id) {
        return None;
    }
    let table = &bodies.properties;
    Meeting::of_detection(a, b, table, |a, b| a.path(table).sweep(&b.path(table)))
}
