//! Reads the results out of the lanes.

use jostle_math::{Axis, DVec2, Length, Vector};

use super::corners::path;
use super::exchange::{Brace, Contact, Tally};
use super::lane::Lane;
use super::member::Problem;
use super::{Batch, Crush};
use crate::float::greater;
use crate::state::Meeting;
use crate::store::Stride;

pub(super) fn note_motion(problem: &Problem, lanes: &[Lane; 2], batch: &mut Batch) {
    batch.outcomes.clear();
    batch.outcomes.extend((0..problem.members.len()).map(|member| {
        let node = |axis: Axis| lanes[axis].node[member] as usize;
        let moved = Vector::from_fn(|axis| lanes[axis].moves.moved[node(axis)]);
        let velocity = Axis::BOTH.map(|axis| problem.settings.limited(lanes[axis].velocity[node(axis)]));
        (Stride::new(moved), DVec2::from(velocity))
    }));
}

/// Notes the members that a wall has run into or over, and those that are still inside one.
pub(super) fn note_crushes(problem: &Problem, lanes: &[Lane; 2], batch: &mut Batch) {
    for lane in lanes {
        for stop in &lane.stops {
            let wall = &problem.walls[stop.wall as usize];
            let overrun = stop.slack(&lane.moves.moved) < Length::ZERO;
            if overrun || (stop.touching && problem.members[wall.member as usize].aabb.overlaps(wall.aabb)) {
                let (own, other) =
                    (path(problem, lanes, wall.member).end(), wall.aabb.shifted(wall.moved.get()));
                if own.overlaps(other) || (overrun && own.shared(other, lane.axis.other()) > Length::ZERO) {
                    let mover = problem.members[wall.member as usize].mover;
                    batch.crushes.push(Crush { mover, side: lane.side(stop.positive), by: wall.place });
                }
            }
        }
    }
}

/// Notes each pair that hit during the tick or touches at its end, if either listens.
pub(super) fn note_contacts(problem: &Problem, lanes: &[Lane; 2], meetings: &mut Vec<Meeting>) {
    if !problem.any.events {
        return;
    }
    let table = &problem.bodies.traits;
    for lane in lanes {
        let (earlier, now) = (&lane.exchange.earlier, &lane.exchange.now);
        let end = |member| path(problem, lanes, member).end();
        let mut note = |meeting: Option<Meeting>, tally: Tally, touches: &dyn Fn() -> bool| {
            let hit = tally.closing > 0.0 || tally.impulse > 0.0;
            let meeting = meeting.filter(|_| hit || touches());
            meetings.extend(meeting.map(|meeting| Meeting {
                speed: greater(0.0, tally.closing),
                impulse: tally.impulse,
                ..meeting
            }));
        };

        let key = |contact: &Contact| ((contact.a, contact.b), contact.tally);
        for ((a, b), tally) in joined(earlier.contacts.iter().map(key), now.contacts.iter().map(key)) {
            let [a, b] = [a, b].map(|node| lane.member[node as usize]);
            let meeting = Meeting::new(problem.record(a), lane.side(true), problem.record(b), table);
            note(meeting, tally, &|| end(a).touching(end(b)) == Some(lane.side(true)));
        }
        let key = |brace: &Brace| (brace.stop, brace.tally);
        for (stop, tally) in joined(earlier.braces.iter().map(key), now.braces.iter().map(key)) {
            let stop = &lane.stops[stop as usize];
            let (wall, side) = (&problem.walls[stop.wall as usize], lane.side(stop.positive));
            let meeting = Meeting::new(problem.record(wall.member), side, &problem.bodies[wall.place], table);
            note(meeting, tally, &|| {
                end(wall.member).touching(wall.aabb.shifted(wall.moved.get())) == Some(side)
            });
        }
    }
}

/// Merges two lists that are sorted by key, adding up the tallies of a key that is in both.
fn joined<K: Copy + Ord>(
    first: impl Iterator<Item = (K, Tally)>,
    second: impl Iterator<Item = (K, Tally)>,
) -> impl Iterator<Item = (K, Tally)> {
    let (mut first, mut second) = (first.peekable(), second.peekable());
    std::iter::from_fn(move || {
        let key = [first.peek(), second.peek()].into_iter().flatten().map(|&(key, _)| key).min()?;
        let tallies = [first.next_if(|next| next.0 == key), second.next_if(|next| next.0 == key)];
        let sum = |sum: Tally, (_, tally): (K, Tally)| Tally {
            closing: greater(sum.closing, tally.closing),
            impulse: sum.impulse + tally.impulse,
            bouncing: false,
        };
        Some((key, tallies.into_iter().flatten().fold(Tally::default(), sum)))
    })
}
