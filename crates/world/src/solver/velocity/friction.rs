//! Coulomb friction: what presses on one lane holds back along the other.

use super::carriers::wall_velocity;
use super::contacts::Moment;
use super::exchange::Exchange;
use super::frames::Frames;
use crate::geometry::Displacement;
use crate::solver::kernel::{Contacts, VelocityConstraint, WallConstraint};
use crate::solver::setup::{Lane, Problem};

/// Solves each lane again where it slides along a contact that the other has loaded. `frictions` are buffers.
pub(crate) fn rub(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    exchanges: &mut [Exchange; 2],
    [x_frictions, y_frictions]: &mut [Vec<VelocityConstraint>; 2],
    moment: Moment,
) {
    let ([x, y], [x_exchange, y_exchange]) = (lanes, exchanges);
    problem.both(|| x_exchange.find_loads(problem, x), || y_exchange.find_loads(problem, y));
    problem.both(
        || find_frictions(problem, y, &y_exchange.now, (x, &x_exchange.frames), x_frictions),
        || find_frictions(problem, x, &x_exchange.now, (y, &y_exchange.frames), y_frictions),
    );
    problem.on_both(
        &mut [(x, x_exchange, x_frictions), (y, y_exchange, y_frictions)],
        |(lane, exchange, frictions)| {
            if !frictions.is_empty() {
                exchange.rub(problem, lane, frictions, moment);
            }
        },
    );
}

/// Lists the friction `along` the other lane at the contacts of `lane`.
fn find_frictions(
    problem: &Problem,
    lane: &Lane,
    contacts: &Contacts,
    (along, frames): (&Lane, &Frames),
    frictions: &mut Vec<VelocityConstraint>,
) {
    let friction = |node| lane.properties(problem, node).friction;
    let node_along = |node: u32| along.node[lane.member[node as usize] as usize];
    frictions.clear();
    for (contact, tally) in contacts.tallies.iter().enumerate().filter(|(_, tally)| tally.impulse > 0.0) {
        let most = |a: f64, b: f64| Some((a * b).sqrt() * tally.impulse).filter(|&most| most > 0.0);
        frictions.extend(match contacts.wall(contact) {
            None => {
                let [a, b] = contacts.pairs[contact];
                most(friction(a), friction(b)).map(|most| match riding(problem, lane, [a, b]) {
                    None => VelocityConstraint::friction(node_along(a), node_along(b), most),
                    Some([rider, floor]) => {
                        let keeps_its_speed = lane.properties(problem, rider).inherit
                            && lane.record(problem, rider).lent == Displacement::ZERO;
                        let (rider, floor) = (node_along(rider), node_along(floor));
                        let velocity = if keeps_its_speed {
                            along.velocity[floor as usize]
                        } else {
                            frames.speed(rider)
                        };
                        VelocityConstraint::wall_friction(rider, velocity, most)
                    }
                })
            }
            Some(wall) => {
                let constraint = &lane.wall_constraints[wall.constraint as usize];
                let velocity = wall_velocity(problem, lane, constraint, along.axis);
                let node = node_along(wall.node);
                most(friction(wall.node), wall_friction(problem, constraint))
                    .map(|most| VelocityConstraint::wall_friction(node, velocity + frames.speed(node), most))
            }
        });
    }
}

/// A cliff has none, or a body could hang on by pressing into it.
#[inline]
pub(super) fn wall_friction(problem: &Problem, constraint: &WallConstraint) -> f64 {
    let is_smooth = !constraint.face.is_square() && !constraint.is_down;
    if is_smooth { 0.0 } else { problem.wall_properties(&problem.walls[constraint.wall as usize]).friction }
}

/// If one of two nodes that touch rides on the other, that one and then its carrier, which to it is a wall.
#[inline]
fn riding(problem: &Problem, lane: &Lane, [a, b]: [u32; 2]) -> Option<[u32; 2]> {
    let rides = |&([rider, floor], positive): &([u32; 2], bool)| {
        let stands =
            |node| lane.properties(problem, node).down(problem.settings) == Some(lane.side(positive));
        problem.any.rideable && lane.properties(problem, floor).rideable && stands(rider) && stands(floor)
    };
    [([a, b], true), ([b, a], false)].into_iter().find(rides).map(|(nodes, _)| nodes)
}
