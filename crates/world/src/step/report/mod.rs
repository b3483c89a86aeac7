//! Turns this step's meetings, and the last one's, into events.

mod compare;
mod order;
mod run;
mod tell;

use rayon::prelude::*;

use self::compare::Comparer;
use self::order::PIECE;
use self::run::Run;
use self::tell::{Contacts, Detections, tell_of_crushes, tell_of_departures};
use super::apply::Departures;
use super::group::Batches;
use super::narrow::Near;
use super::pair::{Candidates, Found};
use super::rebound::Flights;
use crate::event::Event;
use crate::state::{Meeting, Meetings};
use crate::store::{Bodies, SpaceMut};
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Reporter {
    comparer: Comparer,
    /// By chunk of candidates: the contacts of soft bodies.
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
    let found = solved.chain([&flights.contacts]).chain(&*chunks).flat_map(|list| met(list));
    let told = comparer.compare::<Contacts>(
        tasks,
        (space.read(), flights),
        found,
        &mut meetings.contacts,
        (events, 0),
    );
    chunks.iter_mut().chain([&mut flights.contacts]).for_each(Vec::clear);

    let within_reach = near.chunks.iter().flat_map(|chunk| chunk.detections.chunks(PIECE));
    let found = met(&meetings.crossed).chain(within_reach.map(Run::Near)).chain(met(&flights.detections));
    let told = comparer.compare::<Detections>(
        tasks,
        (space.read(), flights),
        found,
        &mut meetings.insides,
        (events, told),
    );
    meetings.crossed.clear();
    flights.detections.clear();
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

fn met(meetings: &[Meeting]) -> impl Iterator<Item = Run<'_>> {
    meetings.chunks(PIECE).map(Run::Met)
}
