//! Finds who touches whom along a lane.

use jostle_math::Length;

use super::carriers::wall_velocity;
use crate::solver::kernel::{Constraint, Contacts, WallConstraint, WallContact};
use crate::solver::position::barely_catches;
use crate::solver::setup::{Lane, Problem};
use crate::util::bits::pick;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Start,
    End,
}

/// Lists what touches before anything has moved. `in_pair` is a buffer.
pub(super) fn find_at_start(
    problem: &Problem,
    lane: &Lane,
    contacts: &mut Contacts,
    in_pair: &mut Vec<bool>,
) {
    find_pairs(lane, contacts, |constraint| constraint.gap == Length::ZERO);
    in_pair.clear();
    in_pair.resize(lane.member.len(), false);
    contacts.pairs.as_flattened().iter().for_each(|&node| in_pair[node as usize] = true);
    // A body that only touches walls loses nothing by waiting for the end of the tick, unless it has
    // friction. Nor may a corner stop it before it has had the chance to be nudged past.
    find_walls(problem, lane, contacts, |wall| {
        let is_rough = || problem.any.friction && lane.properties(problem, wall.node).friction > 0.0;
        (in_pair[wall.node as usize] || is_rough())
            && wall.touching
            && !barely_catches(problem, lane, wall, Length::ZERO)
    });
}

/// Lists what the moves end against.
pub(super) fn find_at_end(problem: &Problem, lane: &Lane, contacts: &mut Contacts) {
    let moved = lane.moves.moved.as_slice();
    find_pairs(lane, contacts, |constraint| constraint.slack(moved) == Length::ZERO);
    find_walls(problem, lane, contacts, |wall| wall.slack(moved) == Length::ZERO && !wall.grazing);
}

#[inline]
fn find_pairs(lane: &Lane, contacts: &mut Contacts, touches: impl Fn(&Constraint) -> bool) {
    contacts.clear();
    pick(&mut contacts.pairs, &lane.constraints, touches, |constraint| [constraint.a, constraint.b]);
}

#[inline]
fn find_walls(
    problem: &Problem,
    lane: &Lane,
    contacts: &mut Contacts,
    touches: impl Fn(&WallConstraint) -> bool,
) {
    for (constraint, wall) in (0..).zip(&lane.wall_constraints) {
        if touches(wall) {
            let wall_velocity = wall_velocity(problem, lane, wall, lane.axis);
            contacts.walls.push(WallContact {
                node: wall.node,
                constraint,
                positive: wall.positive,
                wall_velocity,
            });
        }
    }
}
