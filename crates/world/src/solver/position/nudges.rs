//! Nudges members past the corners that they caught. They go one at a time, as two may want the same room.

use jostle_math::{Axis, Length, Side};

use super::neighbours::{Neighbour, Neighbours, allowance, nudge_among, obstacles};
use super::slips::lift_load;
use super::sweep::path_of;
use crate::geometry::Touch;
use crate::solver::kernel::{Face, WallConstraint};
use crate::solver::setup::{Appeal, Lane, Problem};
use crate::state::Meeting;

#[derive(Debug, Default)]
pub(crate) struct Nudger {
    /// The members that a nudge may help.
    caught: Vec<u32>,
    neighbours: Neighbours,
}

impl Nudger {
    /// Notes the `contacts` that the nudges end in.
    pub(crate) fn nudge(
        &mut self,
        problem: &Problem,
        lanes: &mut [Lane; 2],
        contacts: &mut Vec<Meeting>,
        appeals: &mut Vec<Appeal>,
    ) {
        let Self { caught, neighbours } = self;
        caught.clear();
        for lane in lanes.iter() {
            let (moves, across) = (&lane.moves, &lanes[lane.axis.other()]);
            let stopped = |constraint: &&WallConstraint| {
                !(constraint.is_down || constraint.is_slip)
                    && constraint.face == Face::Plain
                    && constraint.slack(&moves.moved) == Length::ZERO
                    && constraint.slack(&moves.pace) < Length::ZERO
            };
            for constraint in lane.wall_constraints.iter().filter(stopped) {
                let wall = &problem.walls[constraint.wall as usize];
                let moved_across = across.moves.moved[across.node[wall.member as usize] as usize];
                let slid = moved_across.abs() + wall.moved.on(across.axis).abs();
                caught.extend(barely_catches(problem, lane, constraint, slid).then_some(wall.member));
            }
        }
        for around in neighbours.of(problem, caught) {
            nudge_member(problem, lanes, around, contacts, appeals);
        }
    }
}

/// Whether the member has so little of the wall in its way, give or take `slid`, that a nudge may help.
#[inline]
pub(crate) fn barely_catches(
    problem: &Problem,
    lane: &Lane,
    constraint: &WallConstraint,
    slid: Length,
) -> bool {
    if constraint.is_down || !constraint.face.is_square() {
        return false;
    }
    let wall = &problem.walls[constraint.wall as usize];
    let across = lane.axis.other();
    problem.shape(wall.member).depth(wall.shape, across) <= allowance(problem, wall.member)[across] + slid
}

/// A body whose move ends exactly at a corner was not stopped, and so not nudged. It keeps its velocity.
pub(crate) fn spare_grazes(problem: &Problem, lanes: &mut [Lane; 2]) {
    for axis in Axis::BOTH {
        for index in 0..lanes[axis].wall_constraints.len() {
            let (lane, constraint) = (&lanes[axis], &lanes[axis].wall_constraints[index]);
            let arrives = constraint.slack(&lane.moves.moved) == Length::ZERO
                && !constraint.touching
                && !constraint.is_down
                && constraint.face.is_square();
            if arrives && constraint.slack(&lane.moves.pace) >= Length::ZERO {
                let wall = &problem.walls[constraint.wall as usize];
                let across = axis.other();
                let depth = path_of(problem, lanes, wall.member).end().depth(wall.end(), across);
                lanes[axis].wall_constraints[index].grazing |=
                    depth <= allowance(problem, wall.member)[across];
            }
        }
    }
}

fn nudge_member(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    around: &[(u32, Neighbour)],
    contacts: &mut Vec<Meeting>,
    appeals: &mut Vec<Appeal>,
) {
    let (member, obstacles) = (around[0].0, obstacles(problem, lanes, around));
    let (body, nudge) = (problem.record(member), nudge_among(problem, lanes, member, &obstacles));
    let Some((moved, freed)) = nudge.find() else { return lift_load(problem, nudge, around, appeals) };
    for lane in lanes.iter_mut() {
        lane.moves.moved[lane.node[member as usize] as usize] = moved[lane.axis];
    }

    // What it runs into beyond the corner stops it as usual, and so does what it now stands on.
    // What it only lies against does not.
    let (end, footing) =
        (nudge.path.start.shifted(moved), problem.properties(member).footing(problem.settings));
    for (&(_, neighbour), obstacle) in around.iter().zip(&obstacles) {
        let Some(touch @ Touch { side, .. }) = end.touch(obstacle.shape, footing) else { continue };
        if touch.slant.is_none() && (side == freed || Some(side) == nudge.down) {
            close(problem, &mut lanes[side.axis()], member, side, neighbour);
        }
        let other = match neighbour {
            Neighbour::Member(other, _) => problem.record(other),
            Neighbour::Wall(index) => &problem.bodies.at(problem.walls[index as usize].place),
        };
        contacts.extend(Meeting::of_touch(body, touch, other, &problem.bodies.properties));
    }
}

/// Adds a constraint that the moves just meet. If it is there already, the two share its load.
fn close(problem: &Problem, lane: &mut Lane, member: u32, side: Side, neighbour: Neighbour) {
    match neighbour {
        Neighbour::Member(other, ranked) => {
            let constraint = lane.constraint_between(problem, [member, other]);
            let is_met = ranked[lane.axis] && constraint.slack(&lane.moves.moved) == Length::ZERO;
            if is_met {
                lane.constraints.push(constraint);
            }
        }
        Neighbour::Wall(wall) => {
            lane.wall_constraints.push(lane.wall_constraint_at(problem, wall, side.is_positive()));
        }
    }
}
