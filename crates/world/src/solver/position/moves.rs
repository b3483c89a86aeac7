//! How far each node moves along a lane. When this is done, every constraint holds exactly.
//!
//! Walls and reaches become a range for each node. Nodes that would collide merge into blocks that move by
//! their mean. Whatever still collides shrinks towards the anchor.

use jostle_math::Length;

use crate::solver::kernel::{MergeOrder, MoveBlocks, Moves, WallConstraint, move_ranges, shrink};
use crate::solver::setup::{Lane, Plough, Problem};

const ZERO: Length = Length::ZERO;

pub(crate) fn solve_moves(problem: &Problem, lane: &mut Lane, blocks: &mut MoveBlocks, order: MergeOrder) {
    confine(problem, lane);
    let Lane { moves, mass, constraints, .. } = lane;
    moves.start();
    blocks.clear();
    if constraints.iter().any(|constraint| constraint.slack(&moves.moved) < ZERO) {
        blocks.merge(moves, mass, constraints, order);
        if shrink::share_room(moves, constraints) {
            shrink::all(moves, constraints);
        }
    }
}

/// Cuts the moves back to fit new constraints. If some were `retracted`, the anchor may be out of date.
pub(super) fn refit_moves(problem: &Problem, lane: &mut Lane, retracted: bool) {
    let is_pushed =
        lane.wall_constraints.iter().any(WallConstraint::pushes) || !problem.view.grants.ploughs.is_empty();
    let needs_anchor = retracted || is_pushed || problem.parting.is_some();
    if needs_anchor {
        lane.constraints.tidy();
        lane.open_ranges(problem);
        confine(problem, lane);
    }
    let Lane { moves, constraints, wall_constraints, .. } = lane;
    if problem.parting.is_some() {
        moves.clamp_to_ranges();
    }
    // The same for an island whether or not a wall pushes in some other island of the batch.
    let is_cut = shrink::stop_at_walls(moves, wall_constraints);
    // The old constraints still hold, unless something has moved.
    let collides =
        shrink::share_room(moves, if needs_anchor || is_cut { constraints } else { constraints.pushed() });
    constraints.tidy();
    if collides {
        shrink::few(moves, constraints);
    }
}

/// Narrows the ranges from each node's reach, and finds the anchor.
fn confine(problem: &Problem, lane: &mut Lane) {
    if !lane.unpushable.is_empty() {
        hold_unpushable(problem, lane);
    }
    move_ranges::confine(&mut lane.moves, &lane.wall_constraints, &lane.constraints);
    if !problem.view.grants.ploughs.is_empty() {
        plough(problem, lane);
    }
    if problem.parting.is_some() {
        move_ranges::anchor_apart(&mut lane.moves, &mut lane.constraints);
    }
}

/// A heavy body makes its way through light ones as if a wall were behind it, but takes no room from a real one.
fn plough(problem: &Problem, lane: &mut Lane) {
    let mut pushes = Vec::new();
    for (&mover, &node) in problem.movers.iter().zip(&lane.node) {
        for &Plough { side, distance, .. } in
            problem.view.grants.ploughs_of(mover).iter().filter(|it| it.side.axis() == lane.axis)
        {
            let limit = lane.moves.pace[node as usize].clamp(-distance, distance);
            if limit != ZERO && (limit > ZERO) == side.is_positive() {
                pushes.push(WallConstraint {
                    node,
                    limit,
                    positive: !side.is_positive(),
                    ..WallConstraint::default()
                });
            }
        }
    }
    move_ranges::make_way(&mut lane.moves, &pushes, &lane.constraints);
}

/// An unpushable body goes no further than its own move, or than a kinematic body makes it.
fn hold_unpushable(problem: &Problem, lane: &mut Lane) {
    let Moves { pace, low, high, .. } = &mut lane.moves;
    for node in lane.unpushable.iter().map(|&node| node as usize) {
        (low[node], high[node]) = (low[node].max(pace[node].min(ZERO)), high[node].min(pace[node].max(ZERO)));
    }
    let mut allow = |member: u32, [from, to]: [Length; 2]| {
        let (node, [least, most]) = (lane.node[member as usize] as usize, problem.limits(member, lane.axis));
        (low[node], high[node]) = (low[node].min(from).max(least), high[node].max(to).min(most));
    };
    for wall in lane.wall_constraints.iter().filter(|wall| wall.pushes()) {
        allow(lane.member[wall.node as usize], [wall.limit; 2]);
    }
    // Two that nothing can push would otherwise stay inside each other.
    let pairs = problem.parting.into_iter().flatten().map(|parting| parting.members);
    for member in
        pairs.filter(|pair| pair.iter().all(|&member| !problem.properties(member).yields())).flatten()
    {
        allow(member, [-Length::MAX, Length::MAX]);
    }
}
