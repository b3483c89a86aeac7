//! Spots the members that hit a wall partway through the tick, and would not have slid along it for the rest.

use jostle_math::{Axis, Length, Side, Vector};

use super::exchange::Exchange;
use crate::solver::kernel::WallConstraint;
use crate::solver::position::path_of;
use crate::solver::setup::{Lane, Problem, Rebound};
use crate::util::compact::CompactSort;
use crate::util::float::greater;

#[derive(Debug, Default)]
pub(crate) struct Rebounds {
    /// Each with its member.
    hits: Vec<(u32, Rebound)>,
    /// By member: whether it ends against something that moves.
    is_hemmed: Vec<bool>,
}

impl Rebounds {
    /// Notes the hits that may turn out so, before the exchange at the end changes their velocities.
    pub(crate) fn watch(&mut self, problem: &Problem, lanes: &[Lane; 2]) {
        self.hits.clear();
        if !problem.any.restitution && !problem.any.friction {
            return;
        }
        for lane in lanes {
            let is_hit = |constraint: &&WallConstraint| {
                let speed = lane.velocity[constraint.node as usize];
                (if constraint.positive { speed > 0.0 } else { speed < 0.0 })
                    && constraint.slack(&lane.moves.moved) == Length::ZERO
                    && !(constraint.grazing || constraint.inside || constraint.is_slip)
                    && constraint.face.is_square()
            };
            let hits = lane.wall_constraints.iter().filter(is_hit);
            self.hits.extend(hits.filter_map(|constraint| hit(problem, lanes, lane, constraint)));
        }
    }

    pub(super) fn add(&mut self, member: u32, rebound: Rebound) {
        self.hits.push((member, rebound));
    }

    /// Lists each member's first hit that bounced or stuck, if it met nothing else that moves.
    pub(crate) fn confirm(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        exchanges: &[Exchange; 2],
        rebounds: &mut Vec<Rebound>,
    ) {
        let Self { hits, is_hemmed } = self;
        rebounds.clear();
        if hits.is_empty() {
            return;
        }
        is_hemmed.clear();
        is_hemmed.resize(problem.movers.len(), false);
        for (lane, Exchange { now, .. }) in lanes.iter().zip(exchanges) {
            let moves = |constraint| lane.wall(problem, constraint).moved.on(lane.axis) != Length::ZERO;
            let walled = now.walls.iter().filter(|wall| moves(wall.constraint)).map(|wall| &wall.node);
            for &node in now.pairs.as_flattened().iter().chain(walled) {
                is_hemmed[lane.member[node as usize] as usize] = true;
            }
        }
        hits.retain_mut(|(member, hit)| {
            let speed = |axis: Axis| lanes[axis].velocity[lanes[axis].node[*member as usize] as usize];
            let (axis, across) = (hit.side.axis(), hit.side.axis().other());
            let turns =
                if hit.bounces { speed(axis) * hit.velocity[axis] < 0.0 } else { speed(across) == 0.0 };
            if hit.is_held {
                hit.velocity[across] = speed(across);
            }
            (turns || hit.is_slanted) && !is_hemmed[*member as usize]
        });
        let wall = |hit: &Rebound| problem.bodies.at(hit.wall);
        hits.order_by(|(a_member, a), (b_member, b)| {
            (a_member.cmp(b_member).then(a.fraction.total_cmp(&b.fraction)).then(b.side.cmp(&a.side)))
                .then_with(|| wall(a).canonical_order(&wall(b), &problem.bodies.properties))
        });
        rebounds.extend(hits.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].1));
    }
}

fn hit(
    problem: &Problem,
    lanes: &[Lane; 2],
    lane: &Lane,
    constraint: &WallConstraint,
) -> Option<(u32, Rebound)> {
    let (wall, side) = (&problem.walls[constraint.wall as usize], lane.side(constraint.positive));
    let (member, axis, across) = (wall.member, lane.axis, lane.axis.other());
    let (record, own, its) =
        (problem.record(member), problem.properties(member), problem.wall_properties(wall));
    let velocity = Lane::velocity_of(lanes, member);
    let bounces = greater(own.restitution, its.restitution) > 0.0
        && velocity[axis].abs() > own.bounce_threshold(problem.settings);
    let is_still = wall.moved.on(axis) == Length::ZERO && record.lent.on(axis) == Length::ZERO;
    if !is_still || !(bounces || own.friction * its.friction > 0.0) {
        return None;
    }

    let path = path_of(problem, lanes, member);
    let is_unpushed = |side: Side| path.moved.along(side) <= path.pace.along(side).max(Length::ZERO);
    if path.pace.along(side) <= Length::ZERO || !Side::ALL.into_iter().all(is_unpushed) {
        return None;
    }
    let fraction = path.moved[axis].ratio(path.pace[axis]);
    let before = path.progress(fraction);
    let is_held = path.blocked(across).is_some() && path.moved[across].ratio(path.pace[across]) < fraction;
    let rest =
        Vector::from_fn(|on| if is_held && on == across { Length::ZERO } else { path.pace[on] - before[on] });
    // A body that friction stops may end its slide first, if that leaves it within its own size of the hit.
    let slides_far = (path.moved[across] - before[across]).abs() > record.aabb.size()[across];
    let mover = problem.movers[member as usize];
    let rebound = Rebound {
        mover,
        side,
        wall: wall.place,
        fraction,
        before,
        rest,
        velocity,
        bounces,
        is_held,
        is_slanted: false,
    };
    (bounces || slides_far).then_some((member, rebound))
}
