//! Reads the results out of the lanes.

use jostle_math::{Length, Side};

use crate::geometry::Touch;
use crate::solver::kernel::{Contacts, Face, Tally};
use crate::solver::position::path_of;
use crate::solver::setup::{Crush, Lane, Problem};
use crate::solver::velocity::Exchange;
use crate::state::Meeting;
use crate::util::float::greater;

pub(super) fn note_motions(
    problem: &Problem,
    [x, y]: &[Lane; 2],
    [x_motions, y_motions]: &mut [Vec<(i32, f64)>; 2],
) {
    let note = |lane: &Lane, motions: &mut Vec<(i32, f64)>| {
        motions.clear();
        motions.extend(lane.node.iter().map(|&node| {
            (
                lane.moves.moved[node as usize].steps() as i32,
                problem.settings.limited(lane.velocity[node as usize]),
            )
        }));
        if problem.any.timed {
            for (member, (_, speed)) in (0..).zip(motions) {
                let own = problem.record(member).velocity[lane.axis];
                *speed = problem.properties(member).unscaled(own, *speed, problem.settings);
            }
        }
    };
    problem.both(|| note(x, x_motions), || note(y, y_motions));
}

/// Notes the members that a wall has run into or over, and those that are still inside one.
pub(super) fn note_crushes(problem: &Problem, lanes: &[Lane; 2], crushes: &mut Vec<Crush>) {
    for lane in lanes {
        for constraint in lane
            .wall_constraints
            .iter()
            .filter(|constraint| constraint.inside || constraint.slack(&lane.moves.moved) < Length::ZERO)
            .filter(|constraint| !constraint.is_pin && constraint.face == Face::Plain)
        {
            let wall = &problem.walls[constraint.wall as usize];
            let (own, overrun) = (
                path_of(problem, lanes, wall.member).end(),
                constraint.slack(&lane.moves.moved) < Length::ZERO,
            );
            if own.overlaps(wall.end())
                || (overrun && own.shared(wall.end(), lane.axis.other()) > Length::ZERO)
            {
                let mover = problem.movers[wall.member as usize];
                crushes.push(Crush { mover, side: lane.side(constraint.positive), by: wall.place });
            }
        }
    }
}

/// Notes each pair that hit during the tick or touches at its end, if either listens.
pub(super) fn note_contacts(
    problem: &Problem,
    lanes: &[Lane; 2],
    exchanges: &[Exchange; 2],
    [x, y]: &mut [Vec<Meeting>; 2],
) {
    if problem.any.events {
        problem.both(
            || note_lane(problem, lanes, &lanes[0], &exchanges[0], x),
            || note_lane(problem, lanes, &lanes[1], &exchanges[1], y),
        );
        note_loose_contacts(problem, lanes, y);
    }
}

fn note_lane(
    problem: &Problem,
    lanes: &[Lane; 2],
    lane: &Lane,
    exchange: &Exchange,
    meetings: &mut Vec<Meeting>,
) {
    let (table, Exchange { earlier, now, .. }) = (&problem.bodies.properties, exchange);
    let end = |member| path_of(problem, lanes, member).end();
    let mut note = |meeting: Option<Meeting>, Tally { closing, impulse }, touches: &dyn Fn() -> bool| {
        let meeting = meeting.filter(|_| closing > 0.0 || impulse > 0.0 || touches());
        meetings.extend(meeting.map(|meeting| Meeting { speed: closing, impulse, ..meeting }));
    };

    for ([a, b], tally) in joined(pairs(earlier), pairs(now)) {
        let (a, b) = (lane.member[a as usize], lane.member[b as usize]);
        let meeting = Meeting::new(problem.record(a), lane.side(true), problem.record(b), table);
        note(meeting, tally, &|| end(a).touching(end(b)) == Some(lane.side(true)));
    }
    let is_real =
        |&(constraint, _): &(u32, Tally)| lane.wall_constraints[constraint as usize].face != Face::Pin;
    for (constraint, tally) in joined(walls(earlier), walls(now)).filter(is_real) {
        let (wall, side) =
            (lane.wall(problem, constraint), lane.side(lane.wall_constraints[constraint as usize].positive));
        let meeting = Meeting::new(problem.record(wall.member), side, &problem.bodies.at(wall.place), table);
        note(meeting, tally, &|| end(wall.member).touching(wall.end()) == Some(side));
    }
}

/// Notes the faces that end the tick together with no constraint between them: those that began past each other,
/// and grazed corners.
fn note_loose_contacts(problem: &Problem, lanes: &[Lane; 2], meetings: &mut Vec<Meeting>) {
    let (table, end) = (&problem.bodies.properties, |member| path_of(problem, lanes, member).end());
    for lane in lanes {
        let crossed =
            lane.watched_pairs.iter().filter(|constraint| constraint.slack(&lane.moves.moved) < Length::ZERO);
        let may_overlap = if problem.bodies.unsettled.is_empty() { &[] } else { &lane.constraints[..] };
        for constraint in crossed.chain(may_overlap) {
            let (a, b) = (lane.member[constraint.a as usize], lane.member[constraint.b as usize]);
            let (first, second) = (problem.record(a), problem.record(b));
            let side = end(a)
                .touching(end(b))
                .filter(|&side| problem.shape(a).gap(side, problem.shape(b)) < Length::ZERO);
            meetings.extend(side.and_then(|side| Meeting::new(first, side, second, table)));
        }
    }
    let grazes = lanes
        .iter()
        .flat_map(|lane| &lane.wall_constraints)
        .filter(|constraint| constraint.grazing && constraint.face == Face::Plain);
    let grazed = grazes.map(|constraint| (&problem.walls[constraint.wall as usize], true));
    for (wall, is_grazed) in problem.walls.iter().map(|wall| (wall, false)).chain(grazed) {
        let body = problem.record(wall.member);
        let is_emerging = |side: Side| {
            let lane = &lanes[side.axis()];
            let speed = lane.velocity[lane.node[wall.member as usize] as usize];
            !wall.shape.is_solid() && speed * side.normal()[lane.axis] < 0.0
        };
        let (start, footing) =
            (problem.shape(wall.member), problem.properties(wall.member).footing(problem.settings));
        if let Some(touch @ Touch { side, .. }) = end(wall.member).touch(wall.end(), footing) {
            let is_loose = start.gap(side, wall.shape) < Length::ZERO || problem.walls.terrains.hold(wall);
            if is_grazed || (is_loose && !is_emerging(side)) {
                meetings.extend(Meeting::of_touch(body, touch, &problem.bodies.at(wall.place), table));
            }
        }
    }
}

fn pairs(contacts: &Contacts) -> impl Iterator<Item = ([u32; 2], Tally)> {
    contacts.pairs.iter().copied().zip(contacts.tallies.iter().copied())
}

fn walls(contacts: &Contacts) -> impl Iterator<Item = (u32, Tally)> {
    contacts
        .walls
        .iter()
        .map(|wall| wall.constraint)
        .zip(contacts.tallies[contacts.pairs.len()..].iter().copied())
}

/// Merges two lists that are sorted by key, adding up the tallies of a key that is in both.
fn joined<K: Copy + Ord>(
    first: impl Iterator<Item = (K, Tally)>,
    second: impl Iterator<Item = (K, Tally)>,
) -> impl Iterator<Item = (K, Tally)> {
    let (mut first, mut second) = (first.peekable(), second.peekable());
    std::iter::from_fn(move || {
        let ((key, a), b) = match (first.peek(), second.peek()) {
            (Some(a), Some(b)) if a.0 == b.0 => (first.next()?, second.next()?.1),
            (Some(a), b) if b.is_none_or(|b| a.0 < b.0) => (first.next()?, Tally::default()),
            _ => (second.next()?, Tally::default()),
        };
        Some((
            key,
            Tally { closing: greater(greater(0.0, a.closing), b.closing), impulse: a.impulse + b.impulse },
        ))
    })
}
