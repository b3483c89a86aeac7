//! What moving walls mean to velocities, which are as the bodies store them: a rider's is relative to its carrier.

use jostle_math::{Axis, Length};

use crate::geometry::Displacement;
use crate::solver::kernel::{Contacts, WallConstraint};
use crate::solver::setup::{Lane, Problem};
use crate::util::float::{clamped, greater, lesser};

/// A node that lands on a carrier, and the change in what it is lent: downwards, and along the lane.
pub(super) type Landing = (u32, Length, Length);

/// The velocity of a wall's face along `axis`, as the member that it stops sees it.
#[inline]
pub(super) fn wall_velocity(problem: &Problem, lane: &Lane, constraint: &WallConstraint, axis: Axis) -> f64 {
    if !problem.walls.any_moves {
        return 0.0;
    }
    let wall = &problem.walls[constraint.wall as usize];
    if constraint.is_down && problem.wall_properties(wall).is_carrier() {
        return 0.0;
    }
    let surface = if axis == lane.axis { 0.0 } else { problem.wall_properties(wall).surface_velocity[axis] };
    let own = problem.bodies[wall.place].velocity[axis] + surface;
    let lent = problem.record(wall.member).lent.on(axis);
    if lent != Length::ZERO && lent == wall.moved.on(axis) {
        return surface;
    }
    // A wall that a rider is carried into holds it back, but does not send it walking the other way.
    clamped(own - problem.settings.speed(lent), lesser(own, 0.0), greater(own, 0.0))
}

/// Makes the velocity of each body that has landed on a carrier, or on a rider, relative to that carrier.
pub(super) fn board_carriers(
    problem: &Problem,
    lane: &mut Lane,
    contacts: &Contacts,
    landings: &mut Vec<Landing>,
) {
    for constraint in contacts.walls.iter().map(|contact| &lane.wall_constraints[contact.constraint as usize])
    {
        let wall = &problem.walls[constraint.wall as usize];
        if constraint.is_down && wall.place.mover().is_some() && problem.wall_properties(wall).is_carrier() {
            let change = wall.moved.get() - problem.record(wall.member).lent.get();
            landings.push((constraint.node, change.along(lane.side(constraint.positive)), change[lane.axis]));
        }
    }
    for (&[a, b], positive) in contacts.pairs.iter().flat_map(|contact| [(contact, true), (contact, false)]) {
        let (rider, floor, down) = if positive { (a, b, lane.side(true)) } else { (b, a, lane.side(false)) };
        let (own, lent) = (lane.record(problem, rider).lent, lane.record(problem, floor).lent);
        if own == Displacement::ZERO
            && lent != Displacement::ZERO
            && lane.properties(problem, rider).down(problem.settings) == Some(down)
        {
            landings.push((rider, lent.get().along(down), lent.on(lane.axis)));
        }
    }
    // Of several, the one that rises fastest counts.
    landings.sort_unstable();
    landings.dedup_by_key(|&mut (node, ..)| node);
    for (node, _, change) in landings.drain(..) {
        lane.velocity[node as usize] -= problem.settings.speed(change);
    }
}
