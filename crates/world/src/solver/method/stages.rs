//! The buffers of every stage, and the runs of stages that methods have in common.

use jostle_math::Axis;

use super::outcome::{note_contacts, note_crushes, note_motions};
use crate::solver::kernel::{MergeOrder, MoveBlocks, VelocityConstraint};
use crate::solver::position::{Corners, Courses, Nudger, Ploughs, Slips, solve_moves, spare_grazes};
use crate::solver::setup::{Lane, Members, Outcome, Problem};
use crate::solver::velocity::{Carriage, Exchange, Mixed, Moment, Rebounds, Slants, rub};

#[derive(Debug)]
pub(crate) struct Stages {
    members: Members,
    pub(super) lanes: [Lane; 2],
    blocks: [MoveBlocks; 2],
    exchanges: [Exchange; 2],
    frictions: [Vec<VelocityConstraint>; 2],
    pub(super) corners: Corners,
    nudger: Nudger,
    slips: Slips,
    ploughs: Ploughs,
    carriage: Carriage,
    rebounds: Rebounds,
    courses: Courses,
    slants: Slants,
}

/// What one axis can work on while the other does the same.
pub(super) struct AxisStages<'a> {
    pub(super) members: &'a Members,
    pub(super) lane: &'a mut Lane,
    pub(super) blocks: &'a mut MoveBlocks,
    pub(super) exchange: &'a mut Exchange,
    /// The members that meet at their speeds in the world.
    pub(super) mixed: &'a [Mixed],
}

impl Default for Stages {
    fn default() -> Self {
        let (members, blocks, exchanges, frictions, corners) = Default::default();
        let (nudger, slips, ploughs, carriage, rebounds, courses, slants) = Default::default();
        let lanes = Axis::BOTH.map(Lane::new);
        Self {
            members,
            lanes,
            blocks,
            exchanges,
            frictions,
            corners,
            nudger,
            slips,
            ploughs,
            carriage,
            rebounds,
            courses,
            slants,
        }
    }
}

impl Stages {
    pub(super) fn gather(&mut self, problem: &Problem) {
        self.members.gather(problem);
        self.carriage.at_start(problem, &self.members.loans);
    }

    pub(super) fn may_rub(&self) -> bool {
        self.members.may_rub
    }

    /// By axis: whether friction was only relaxed at the start.
    pub(super) fn churning(&self) -> [bool; 2] {
        self.exchanges.each_ref().map(|exchange| self.may_rub() && exchange.churns)
    }

    pub(super) fn on_each_axis<T: Default + Send>(
        &mut self,
        problem: &Problem,
        work: impl Fn(AxisStages) -> T + Sync,
    ) -> [T; 2] {
        let Self {
            members,
            lanes: [x, y],
            blocks: [x_blocks, y_blocks],
            exchanges: [x_exchange, y_exchange],
            carriage: Carriage { mixed, .. },
            ..
        } = self;
        let work = |lane: &mut Lane, blocks: &mut _, exchange: &mut _| {
            work(AxisStages { members, mixed: &mixed[lane.axis], lane, blocks, exchange })
        };
        let [mut on_x, mut on_y] = <[T; 2]>::default();
        problem.both(|| on_x = work(x, x_blocks, x_exchange), || on_y = work(y, y_blocks, y_exchange));
        [on_x, on_y]
    }

    /// Lays the lanes out, has what touches share momentum, and solves the moves as if there were no corners.
    pub(super) fn exchange_and_move(&mut self, problem: &Problem, order: MergeOrder) {
        if problem.has_terrain() {
            return self.exchange_and_move_over_terrain(problem, order);
        }
        // Only friction needs both lanes before the corners, so without it neither waits for the other.
        self.on_each_axis(problem, |AxisStages { members, lane, blocks, exchange, mixed }| {
            lane.lay_out(problem, members);
            exchange.at_start(problem, lane, mixed);
            if !members.may_rub {
                solve_moves(problem, lane, blocks, order);
            }
        });
        if self.may_rub() {
            self.rub(problem, Moment::Start);
            self.on_each_axis(problem, |axis| solve_moves(problem, axis.lane, axis.blocks, order));
        }
    }

    /// A slanted face joins the two lanes at each of those stages.
    fn exchange_and_move_over_terrain(&mut self, problem: &Problem, order: MergeOrder) {
        self.on_each_axis(problem, |axis| axis.lane.lay_out(problem, axis.members));
        self.slants.at_start(problem, &mut self.lanes);
        self.on_each_axis(problem, |axis| axis.exchange.at_start(problem, axis.lane, axis.mixed));
        self.rub(problem, Moment::Start);
        self.finish_exchanges();
        self.courses.plan(problem, &mut self.lanes);
        self.on_each_axis(problem, |axis| solve_moves(problem, axis.lane, axis.blocks, order));
    }

    /// Makes the moves final: stops what meets at a corner, nudges what barely does, and notes what is crushed.
    pub(super) fn finish_moves(
        &mut self,
        problem: &Problem,
        order: MergeOrder,
        retries: usize,
        outcome: &mut Outcome,
    ) {
        self.finish_exchanges();
        outcome.rounds = self.corners.resolve(problem, &mut self.lanes, retries);
        outcome.contacts.iter_mut().for_each(Vec::clear);
        outcome.appeals.clear();
        outcome.crushes.clear();
        outcome.detours.clear();
        if problem.has_terrain() {
            for round in 0.. {
                if !self.courses.review(problem, &mut self.lanes, round) {
                    break;
                }
                self.on_each_axis(problem, |axis| solve_moves(problem, axis.lane, axis.blocks, order));
                outcome.rounds += self.corners.resolve(problem, &mut self.lanes, retries);
            }
            self.courses.finish(problem, &mut self.lanes, outcome);
        }
        self.ploughs.appeal(problem, &self.lanes, &mut outcome.appeals);
        self.slips.watch(problem, &self.lanes, &mut outcome.appeals);
        self.nudger.nudge(problem, &mut self.lanes, &mut outcome.contacts[0], &mut outcome.appeals);
        spare_grazes(problem, &mut self.lanes);
        note_crushes(problem, &self.lanes, &mut outcome.crushes);
        self.slips.appeal(problem, &self.lanes, &outcome.crushes, &mut outcome.appeals);
    }

    /// Has what the moves end against bounce, share momentum and rub. A lane that `has_skipped` the exchange at the
    /// start begins from its blocks of moves.
    pub(super) fn exchange_at_end(
        &mut self,
        problem: &Problem,
        has_skipped: [bool; 2],
        outcome: &mut Outcome,
    ) {
        self.rebounds.watch(problem, &self.lanes);
        if problem.has_terrain() {
            self.slants.at_end(problem, &mut self.lanes, &self.courses, &mut self.rebounds);
            outcome.contacts[0].append(&mut self.slants.meetings);
        }
        self.carriage.at_end(problem, &mut self.lanes);
        self.on_each_axis(problem, |AxisStages { lane, blocks, exchange, mixed, .. }| {
            exchange.at_end(problem, lane, mixed, has_skipped[lane.axis].then_some(blocks));
        });
        self.rub(problem, Moment::End);
        self.finish_exchanges();
        self.rebounds.confirm(problem, &self.lanes, &self.exchanges, &mut outcome.rebounds);
    }

    fn finish_exchanges(&mut self) {
        self.exchanges.iter_mut().zip(&mut self.lanes).for_each(|(exchange, lane)| exchange.finish(lane));
    }

    fn rub(&mut self, problem: &Problem, moment: Moment) {
        if self.may_rub() {
            rub(problem, &mut self.lanes, &mut self.exchanges, &mut self.frictions, moment);
        }
    }

    pub(super) fn note(&self, problem: &Problem, outcome: &mut Outcome) {
        note_contacts(problem, &self.lanes, &self.exchanges, &mut outcome.contacts);
        note_motions(problem, &self.lanes, &mut outcome.motions);
    }
}
