//! Turns this step's meetings, and the last one's, into events.

use super::apply::Departures;
use super::group::Groups;
use super::narrow::Near;
use crate::crew::Crew;
use crate::path::Path;
use crate::state::{Meeting, Meetings};
use crate::store::{Bodies, Place, Record};
use crate::{BodyId, Event, EventKind, Kind};

#[derive(Debug, Default)]
pub(super) struct Reporter {
    found: Vec<Meeting>,
    order: Vec<([BodyId; 2], u32)>,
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
        self.found.extend(groups.all().iter().flat_map(|group| &group.batch.outcome.contacts));
        self.compare(bodies, &mut meetings.contacts, |before, now| tell_of_contact(before, now, events));

        self.found.append(&mut meetings.crossed);
        let detections = near.chunks.iter().flat_map(|chunk| &chunk.neighbours.detections);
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

    /// Replaces `known` with what was found, and shows `tell` each pair as it was and as it is.
    fn compare(
        &mut self,
        bodies: &Bodies,
        known: &mut Vec<Meeting>,
        mut tell: impl FnMut(Option<&Meeting>, Option<&Meeting>),
    ) {
        let Self { found, order, spare: now } = self;
        order.clear();
        order.extend(found.iter().map(|meeting| meeting.ids).zip(0..));
        order.sort_unstable();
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
    let (a, b) = if a.id < b.id { (a, b) } else { (b, a) };
    let impact = path(a).sweep(&path(b))?;
    let meeting = Meeting::new(a, impact.side, b, &bodies.traits)?;
    Some(Meeting { inside: a.aabb.overlaps(b.aabb), fraction: impact.time, ..meeting })
}

fn tell_of_contact(before: Option<&Meeting>, now: Option<&Meeting>, events: &mut Vec<Event>) {
    for view in 0..2 {
        let [before, now] = [before, now].map(|meeting| meeting.filter(|meeting| meeting.listening[view]));
        let goes_on = before.zip(now).is_some_and(|(before, now)| before.side == now.side);
        if let Some(before) = before.filter(|_| !goes_on) {
            events.push(told(EventKind::End, before, view));
        }
        if let Some(now) = now {
            let kind = if goes_on { EventKind::Ongoing } else { EventKind::Begin };
            events.push(Event { speed: now.speed, impulse: now.impulse, ..told(kind, now, view) });
        }
    }
}

fn tell_of_detection(before: Option<&Meeting>, now: Option<&Meeting>, events: &mut Vec<Event>) {
    for view in 0..2 {
        let [before, now] = [before, now].map(|meeting| meeting.filter(|meeting| meeting.listening[view]));
        if let (None, Some(now)) = (before, now) {
            events.push(Event { fraction: now.fraction, ..told(EventKind::Enter, now, view) });
        }
        let inside = now.is_some_and(|now| now.inside);
        match before.or(now) {
            Some(meeting) if !inside => events.push(told(EventKind::Exit, meeting, view)),
            Some(meeting) if before.is_some() => events.push(told(EventKind::Inside, meeting, view)),
            _ => {}
        }
    }
}

/// Reports who has no room, and has the next step try to free them.
fn tell_of_crushes(groups: &Groups, bodies: &mut Bodies, events: &mut Vec<Event>) {
    let mut crushes: Vec<_> =
        groups.all().iter().flat_map(|group| &group.batch.outcome.crushes).copied().collect();
    crushes.sort_unstable_by_key(|crush| (bodies.movers[crush.mover as usize].id, bodies[crush.by].id));
    for crush in crushes {
        let (body, other) = (&bodies.movers[crush.mover as usize], &bodies[crush.by]);
        if bodies.traits[body.traits].events && other.kind == Kind::Kinematic {
            let side = Some(crush.side);
            events.push(Event {
                other: Some(other.id),
                other_user: other.user,
                side,
                ..alone(EventKind::Crushed, body)
            });
        }
        bodies.unsettle(crush.mover);
    }
}

fn told(kind: EventKind, meeting: &Meeting, view: usize) -> Event {
    Event {
        kind,
        body: meeting.ids[view],
        other: Some(meeting.ids[1 - view]),
        side: Some(if view == 0 { meeting.side } else { meeting.side.opposite() }),
        user: meeting.users[view],
        other_user: meeting.users[1 - view],
        speed: 0.0,
        impulse: 0.0,
        fraction: 0.0,
    }
}

fn alone(kind: EventKind, body: &Record) -> Event {
    let (user, body) = (body.user, body.id);
    Event {
        kind,
        body,
        other: None,
        side: None,
        user,
        other_user: 0,
        speed: 0.0,
        impulse: 0.0,
        fraction: 0.0,
    }
}
