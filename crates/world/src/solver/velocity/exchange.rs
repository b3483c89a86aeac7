//! Changes a lane's velocities so that no contact closes. This runs for the contacts that hold at the start of a
//! tick, and again for those that the moves end in.

use std::hint::select_unpredictable;

use super::bounce::Bouncer;
use super::carriers::Mixed;
use super::contacts::{Moment, find_at_end, find_at_start};
use super::frames::Frames;
use crate::solver::kernel::{
    Contacts, Loads, Momentum, MoveBlocks, Nodes, Relaxer, VelocityConstraint, WallContact,
};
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
    /// Whether anything was closing.
    pub(super) has_pushed: bool,
    /// Whether the lane shears all over in this tick, so that its friction is only relaxed.
    pub(crate) churns: bool,
    relaxer: Relaxer,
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
        self.solve(problem, lane, Moment::Start, None);
        // With friction, they are yet to change.
        if self.has_pushed && !lane.may_rub {
            self.follow_velocities(problem, lane);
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

    /// Has `frictions` act, which may be none.
    pub(super) fn rub(&mut self, lane: &mut Lane, frictions: &mut [VelocityConstraint]) {
        let nodes = Nodes { mass: &lane.mass, before: &self.before, unpushable: &lane.unpushable };
        match frictions {
            [] => {}
            _ if self.churns => self.relaxer.relax(frictions, nodes, &mut lane.velocity),
            _ => self.momentum.rub(self.bouncer.not_waiting(&self.now), frictions, nodes, &mut lane.velocity),
        }
    }

    pub(super) fn has_bounced(&self) -> bool {
        self.bouncer.has_bounced
    }

    /// Derives the pace again from each velocity that the exchange has changed.
    pub(super) fn follow_velocities(&self, problem: &Problem, lane: &mut Lane) {
        if problem.any.soft || !lane.loans.is_empty() {
            for (node, &before) in self.before.iter().enumerate() {
                if lane.velocity[node] != before {
                    follow_velocity(problem, lane, node, self.frames.relative(node, lane.velocity[node]));
                }
            }
            return;
        }
        let settings = problem.settings;
        for ((pace, &velocity), &before) in lane.moves.pace.iter_mut().zip(&lane.velocity).zip(&self.before) {
            *pace = select_unpredictable(
                velocity == before,
                *pace,
                settings.distance(settings.limited(velocity)),
            );
        }
    }

    /// Adds the loads to the tallies, unless that was done.
    pub(super) fn find_loads(&mut self, problem: &Problem, lane: &Lane) {
        if std::mem::take(&mut self.is_loaded) {
            let on_wall = |wall: &WallContact| {
                lane.shape(problem, wall.node)
                    .shared(lane.wall(problem, wall.constraint).shape, lane.axis.other())
            };
            self.loads.measure(&self.now, &lane.velocity, |pair| lane.shared(pair), on_wall);
            self.loads.tally(&mut self.now, [&lane.mass, &self.before, &lane.velocity]);
        }
    }

    fn solve(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        moment: Moment,
        move_blocks: Option<&MoveBlocks>,
    ) {
        if problem.any.events || lane.may_rub {
            self.now.open_tallies(&lane.velocity);
        }
        self.bouncer.clear();
        self.has_pushed = self.now.any_closes(&lane.velocity);
        self.is_loaded = self.has_pushed;
        if !self.is_loaded {
            if lane.may_rub {
                self.before.clone_from(&lane.velocity);
            }
            return;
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
    }
}

/// Takes a `velocity` that is relative to the node's carrier.
#[inline]
pub(super) fn follow_velocity(problem: &Problem, lane: &mut Lane, node: usize, velocity: f64) {
    let (record, settings) = (|| lane.record(problem, node as u32), problem.settings);
    // The move of a soft body that gives way does not follow from its velocity.
    let asked = || lane.properties(problem, node as u32).scaled(record().velocity[lane.axis], settings);
    let gives_way = || record().wanted.on(lane.axis) != settings.distance(asked());
    if !(problem.any.soft && gives_way()) {
        let lent = lane.loans.get(node).copied().unwrap_or_default();
        lane.moves.pace[node] = settings.distance(settings.limited(velocity)) + lent;
    }
}
