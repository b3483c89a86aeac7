//! Turns this step's meetings, and the last one's, into events.

mod tell;

use self::tell::{alone, tell_of_contact, tell_of_crushes, tell_of_detection};
use super::apply::Departures;
use super::group::Groups;
use super::narrow::Near;
use crate::crew::Crew;
use crate::path::Path;
use crate::sort::CountingSort;
use crate::state::{Meeting, Meetings};
use crate::store::{Bodies, Place, Record};
use crate::{BodyId, Event, EventKind};

#[derive(Debug, Default)]
pub(super) struct Reporter {
    found: Vec<Meeting>,
    order: Vec<([BodyId; 2], u32)>,
    sort: CountingSort<([BodyId; 2], u32)>,
    spare: Vec<Meeting>,
}

impl Reporter {
    #[expect(clippy::too_many_arguments, reason = "the signature shows all that the phase reads and writes")]
    pub(super) fn report(
        &mut self,
        crew: &Crew,
        near: &Near,
        groups: &Groups,
        departures: &Departures,
        bodies: &mut Bodies,
        meetings: &mut Meetings,
        events: &mut Vec<Event>,
    ) {
        events.clear();
        for contacts in groups.batches.all().iter().flat_map(|group| &group.batch.outcome.contacts) {
            self.found.extend_from_slice(contacts);
        }
        self.compare(bodies, &mut meetings.contacts, |before, now| tell_of_contact(before, now, events));

        self.found.append(&mut meetings.crossed);
        let detections = near.chunks.iter().flat_map(|chunk| &chunk.detections);
        self.found
            .extend(detections.filter_map(|&(mover, other)| detect(bodies, Place::Awake(mover), other)));
        self.compare(bodies, &mut meetings.insides, |before, now| tell_of_detection(before, now, events));
        meetings.insides.retain(|meeting| meeting.inside);

        tell_of_crushes(groups, bodies, events);
        let departed = departures.ids.iter().filter_map(|&id| bodies.get(id));
        events.extend(
            departed
                .filter(|body| bodies.traits[body.traits].events)
                .map(|body| alone(EventKind::Left, body)),
        );
        crew.count("events", events.len());
    }

    /// Lists what was found by its ids. Two sightings of one pair stay in the order in which they came.
    fn put_in_order(&mut self) {
        self.order.clear();
        self.order.extend(self.found.iter().map(|meeting| meeting.ids).zip(0..));
        let firsts = self.order.iter().map(|([first, _], _)| first.get());
        let (Some(least), Some(most)) = (firsts.clone().min(), firsts.max()) else { return };
        let buckets = self.order.len().next_power_of_two();
        let shift = ((most - least).max(1).ilog2() + 1).saturating_sub(buckets.ilog2());
        let bucket = |([first, _], _): &([BodyId; 2], u32)| ((first.get() - least) >> shift) as usize;
        self.sort.sort(&mut self.order, buckets, bucket);
        self.order.chunk_by_mut(|a, b| bucket(a) == bucket(b)).for_each(<[_]>::sort_unstable);
    }

    /// Replaces `known` with what was found, and shows `tell` each pair as it was and as it is.
    fn compare(
        &mut self,
        bodies: &Bodies,
        known: &mut Vec<Meeting>,
        mut tell: impl FnMut(Option<&Meeting>, Option<&Meeting>),
    ) {
        self.put_in_order();
        let Self { found, order, spare: now, .. } = self;
        let mut found_now = order
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(|same| same.iter().map(|&(_, at)| found[at as usize]).reduce(Meeting::merged));

        now.clear();
        let (mut before, mut next) = (known.iter().peekable(), found_now.next());
        loop {
            let was = before.next_if(|was| next.is_none_or(|is| was.ids <= is.ids));
            let is = match was {
                Some(was) if next.is_none_or(|is| was.ids < is.ids) => {
                    is_dormant(bodies, was).then_some(*was)
                }
                _ if next.is_none() => break,
                _ => std::mem::replace(&mut next, found_now.next()),
            };
            // A detection keeps the side on which it began.
            let is =
                is.map(|is| was.filter(|was| was.inside).map_or(is, |was| Meeting { side: was.side, ..is }));
            tell(was, is.as_ref());
            now.extend(is);
        }
        std::mem::swap(known, now);
        found.clear();
    }
}

/// The step did not look at a sleeping pair, which is as it was.
fn is_dormant(bodies: &Bodies, meeting: &Meeting) -> bool {
    use Place::{Asleep, Static};
    !bodies.sleepers.records.is_empty()
        && matches!(
            meeting.ids.map(|id| bodies.place(id)),
            [Some(Asleep(_)), Some(Asleep(_) | Static(_))] | [Some(Static(_)), Some(Asleep(_))]
        )
}

fn detect(bodies: &Bodies, a: Place, b: Place) -> Option<Meeting> {
    let path = |record: &Record| {
        let moved = record.moved.get();
        Path { start: record.aabb.shifted(-moved), pace: record.free_move().get(), moved }
    };
    // Between two bodies with the same centre, the side depends on which is asked about.
    let (a, b) = (&bodies[a], &bodies[b]);
    let (a, b) = if a.canonical_order(b, &bodies.traits).is_lt() { (a, b) } else { (b, a) };
    let impact = path(a).sweep(&path(b))?;
    let meeting = Meeting::new(a, impact.side, b, &bodies.traits)?;
    Some(Meeting { inside: a.aabb.overlaps(b.aabb), fraction: impact.time, ..meeting })
}
