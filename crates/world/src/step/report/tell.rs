//! Turns meetings into events, from the view of each body that listens.

use jostle_math::Side;

use crate::event::{Event, EventKind};
use crate::geometry::Tilt;
use crate::kind::Kind;
use crate::state::{Meeting, Overlap};
use crate::step::apply::Departures;
use crate::step::group::Batches;
use crate::store::{Bodies, Record, Space};
use crate::util::compact::CompactSort;

/// One kind of meeting.
pub(super) trait Teller {
    /// Adds the events of a pair that was as `before`, and is as `now`.
    fn tell(before: Option<&Meeting>, now: Option<&Meeting>, events: &mut Vec<Event>);
    /// Whether the next step is to know of it.
    fn lasts(meeting: &Meeting) -> bool;
}

pub(super) struct Contacts;

impl Teller for Contacts {
    #[inline(always)]
    fn tell(before: Option<&Meeting>, now: Option<&Meeting>, events: &mut Vec<Event>) {
        for view in 0..2 {
            let listens = |meeting: &&Meeting| meeting.listening[view];
            let (before, now) = (before.filter(listens), now.filter(listens));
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

    fn lasts(_: &Meeting) -> bool {
        true
    }
}

pub(super) struct Detections;

impl Teller for Detections {
    #[inline(always)]
    fn tell(before: Option<&Meeting>, now: Option<&Meeting>, events: &mut Vec<Event>) {
        for view in 0..2 {
            let listens = |meeting: &&Meeting| meeting.listening[view];
            let (before, now) = (before.filter(listens), now.filter(listens));
            if let (None, Some(now)) = (before, now) {
                events.push(Event { fraction: now.fraction, ..told(EventKind::Enter, now, view) });
            }
            let inside = now.is_some_and(|now| now.overlap == Overlap::Inside);
            match before.or(now) {
                Some(meeting) if !inside => events.push(told(EventKind::Exit, meeting, view)),
                Some(meeting) if before.is_some() => events.push(told(EventKind::Inside, meeting, view)),
                _ => {}
            }
        }
    }

    fn lasts(meeting: &Meeting) -> bool {
        meeting.overlap == Overlap::Inside
    }
}

/// Reports who has no room, and has the next step try to free them.
pub(super) fn tell_of_crushes(batches: &Batches, bodies: &mut Bodies, events: &mut Vec<Event>) {
    let mut crushes: Vec<_> =
        batches.jobs.all().iter().flat_map(|job| &job.batch.outcome.crushes).copied().collect();
    crushes.order_by_key(|crush| (bodies.movers[crush.mover as usize].id, bodies.at(crush.by).id));
    for crush in crushes {
        let (body, other) = (&bodies.movers[crush.mover as usize], &bodies.at(crush.by));
        let properties = &bodies.properties[body.property_key];
        if properties.events && (other.kind == Kind::Kinematic || properties.max_eject.is_some()) {
            events.push(between(EventKind::Crushed, body, other, crush.side));
        }
        bodies.unsettle(crush.mover);
    }
}

pub(super) fn tell_of_departures(departures: &Departures, space: Space, events: &mut Vec<Event>) {
    let departed = departures.ids.iter().filter_map(|&id| space.get(id));
    for body in departed.filter(|body| space.properties[body.property_key].events) {
        events.push(between(EventKind::Left, &body, &body, departures.way_out(body.aabb)));
    }
}

#[inline]
fn told(kind: EventKind, meeting: &Meeting, view: usize) -> Event {
    Event {
        kind,
        body: meeting.ids[view],
        other: meeting.ids[1 - view],
        side: if view == 0 { meeting.side } else { meeting.side.opposite() },
        tilt: meeting.tilt,
        user: meeting.users[view],
        other_user: meeting.users[1 - view],
        speed: 0.0,
        impulse: 0.0,
        fraction: 0.0,
    }
}

fn between(kind: EventKind, body: &Record, other: &Record, side: Side) -> Event {
    let (user, other_user) = (body.user, other.user);
    Event {
        kind,
        body: body.id,
        other: other.id,
        side,
        tilt: Tilt::NONE,
        user,
        other_user,
        speed: 0.0,
        impulse: 0.0,
        fraction: 0.0,
    }
}
