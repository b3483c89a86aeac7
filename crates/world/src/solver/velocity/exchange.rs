//! Changes a lane's velocities so that no contact closes. This runs for the contacts that hold at the start of a
//! tick, and again for those that the moves end in.

use super::bounce::Bouncer;
use super::carriers::Mixed;
use super::contacts::{Moment, find_at_end, find_at_start};
use super::frames::Frames;
use crate::solver::kernel::{Contacts, Loads, Momentum, MoveBlocks, Nodes, VelocityConstraint};
use crate::solver::setup::{Lane, Problem};

#[derive(Debug, Default)]
pub(crate) struct Exchange {
    pub(crate) now: Contacts,
    /// At the end of the tick, those of its start.
    pub(crate) earlier: Contacts,
    /// Each node's velocity before the contacts pushed it.
    before: Vec<f64>,
    /// Whether anything was closing, so that the contacts bear loads which are yet to be worked out.
    is_loaded: bool,
    bouncer: Bouncer,
    momentum: Momentum,
    loads: Loads,
    in_pair: Vec<bool>,
    pub(super) frames: Frames,
}

impl Exchange {
    /// Does without the exchange at the start.
    pub(crate) fn skip_start(&mut self) {
        self.now.clear();
    }

    /// Doing this before the move is why what friction holds does not creep. The `mixed` members keep their speeds in
    /// the world until the exchange is [finished](Self::finish).
    pub(crate) fn at_start(&mut self, problem: &Problem, lane: &mut Lane, mixed: &[Mixed]) {
        find_at_start(problem, lane, &mut self.now, &mut self.in_pair);
        self.frames.enter(problem, lane, &mut self.now, mixed, Moment::Start);
        if self.solve(problem, lane, Moment::Start, None) {
            follow_velocities(problem, lane, &self.frames, |node, velocity| velocity != self.before[node]);
        }
    }

    /// With `move_blocks`, each large block of them is taken to share a velocity too, unless something bounces.
    pub(crate) fn at_end(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        mixed: &[Mixed],
        move_blocks: Option<&MoveBlocks>,
    ) {
        std::mem::swap(&mut self.earlier, &mut self.now);
        lane.constraints.tidy();
        find_at_end(problem, lane, &mut self.now);
        self.frames.enter(problem, lane, &mut self.now, mixed, Moment::End);
        self.solve(problem, lane, Moment::End, move_blocks);
    }

    /// Makes each velocity relative to its carrier again, once friction has acted.
    pub(crate) fn finish(&mut self, lane: &mut Lane) {
        self.frames.leave(lane);
    }

    /// Solves the contacts again from the velocities before, now with friction.
    pub(super) fn rub(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        frictions: &mut [VelocityConstraint],
        moment: Moment,
    ) {
        let nodes = Nodes { mass: &lane.mass, before: &self.before, unpushable: &lane.unpushable };
        self.momentum.rub(self.bouncer.not_waiting(&self.now), frictions, nodes, &mut lane.velocity);
        if moment == Moment::Start {
            follow_velocities(problem, lane, &self.frames, |_, _| true);
        }
    }

    /// Adds the loads to the tallies, unless that was done.
    pub(super) fn find_loads(&mut self, problem: &Problem, lane: &Lane) {
        if std::mem::take(&mut self.is_loaded) {
            let shared = |node, other| lane.shape(problem, node).shared(other, lane.axis.other());
            self.loads.measure(
                &self.now,
                &lane.velocity,
                |[a, b]| shared(a, lane.shape(problem, b)),
                |wall| shared(wall.node, lane.wall(problem, wall.constraint).shape),
            );
            self.loads.tally(&mut self.now, [&lane.mass, &self.before, &lane.velocity]);
        }
    }

    /// Returns whether anything was closing.
    fn solve(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        moment: Moment,
        move_blocks: Option<&MoveBlocks>,
    ) -> bool {
        if problem.any.events || lane.may_rub {
            self.now.open_tallies(&lane.velocity);
        }
        self.bouncer.clear();
        self.is_loaded = self.now.any_closes(&lane.velocity);
        if !self.is_loaded {
            if lane.may_rub {
                self.before.clone_from(&lane.velocity);
            }
            return false;
        }
        if problem.any.restitution {
            self.bouncer.bounce(problem, lane, &mut self.now, moment);
        }
        self.before.clone_from(&lane.velocity);
        let nodes = Nodes { mass: &lane.mass, before: &self.before, unpushable: &lane.unpushable };
        let move_blocks = move_blocks.filter(|_| self.bouncer.is_idle());
        self.momentum.share(self.bouncer.not_waiting(&self.now), nodes, move_blocks, &mut lane.velocity);
        if problem.any.events {
            self.find_loads(problem, lane);
        }
        true
    }
}

/// Derives the pace again from each velocity that `has_changed`.
fn follow_velocities(
    problem: &Problem,
    lane: &mut Lane,
    frames: &Frames,
    has_changed: impl Fn(usize, f64) -> bool,
) {
    for node in 0..lane.velocity.len() {
        if has_changed(node, lane.velocity[node]) {
            follow_velocity(problem, lane, node, frames.relative(node, lane.velocity[node]));
        }
    }
}

/// Takes a `velocity` that is relative to the node's carrier.
#[inline]
pub(super) fn follow_velocity(problem: &Problem, lane: &mut Lane, node: usize, velocity: f64) {
    let (record, settings) = (problem.record(lane.member[node]), problem.settings);
    // The move of a soft body that gives way does not follow from its velocity.
    let asked = || lane.properties(problem, node as u32).scaled(record.velocity[lane.axis], settings);
    let gives_way = || record.wanted.on(lane.axis) != settings.distance(asked());
    if !(problem.any.soft && gives_way()) {
        lane.moves.pace[node] = settings.distance(settings.limited(velocity)) + record.lent.on(lane.axis);
    }
}
