//! The buffers of every stage, and the runs of stages that methods have in common.

use jostle_math::Axis;

use super::outcome::{note_contacts, note_crushes, note_motions};
use crate::solver::kernel::{MergeOrder, MoveBlocks, VelocityConstraint};
use crate::solver::position::{Corners, Nudger, solve_moves, spare_grazes};
use crate::solver::setup::{Lane, Members, Outcome, Problem};
use crate::solver::velocity::{Exchange, Moment, rub};

#[derive(Debug)]
pub(crate) struct Stages {
    members: Members,
    pub(super) lanes: [Lane; 2],
    blocks: [MoveBlocks; 2],
    exchanges: [Exchange; 2],
    frictions: [Vec<VelocityConstraint>; 2],
    pub(super) corners: Corners,
    nudger: Nudger,
}

/// What one axis can work on while the other does the same.
pub(super) struct AxisStages<'a> {
    pub(super) members: &'a Members,
    pub(super) lane: &'a mut Lane,
    pub(super) blocks: &'a mut MoveBlocks,
    pub(super) exchange: &'a mut Exchange,
}

impl Default for Stages {
    fn default() -> Self {
        let (members, blocks, exchanges, frictions, corners, nudger) = Default::default();
        Self { members, lanes: Axis::BOTH.map(Lane::new), blocks, exchanges, frictions, corners, nudger }
    }
}

impl Stages {
    pub(super) fn gather(&mut self, problem: &Problem) {
        self.members.gather(problem);
    }

    pub(super) fn may_rub(&self) -> bool {
        self.members.may_rub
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
            ..
        } = self;
        let work = |lane, blocks, exchange| work(AxisStages { members, lane, blocks, exchange });
        let [mut on_x, mut on_y] = <[T; 2]>::default();
        problem.both(|| on_x = work(x, x_blocks, x_exchange), || on_y = work(y, y_blocks, y_exchange));
        [on_x, on_y]
    }

    /// Lays the lanes out, has what touches share momentum, and solves the moves as if there were no corners.
    pub(super) fn exchange_and_move(&mut self, problem: &Problem, order: MergeOrder) {
        // Only friction needs both lanes before the corners, so without it neither waits for the other.
        self.on_each_axis(problem, |AxisStages { members, lane, blocks, exchange }| {
            lane.lay_out(problem, members);
            exchange.at_start(problem, lane);
            if !members.may_rub {
                solve_moves(problem, lane, blocks, order);
            }
        });
        if self.may_rub() {
            self.rub(problem, Moment::Start);
            self.on_each_axis(problem, |axis| solve_moves(problem, axis.lane, axis.blocks, order));
        }
    }

    /// Makes the moves final: stops what meets at a corner, nudges what barely does, and notes what is crushed.
    pub(super) fn finish_moves(&mut self, problem: &Problem, retries: usize, outcome: &mut Outcome) {
        outcome.rounds = self.corners.resolve(problem, &mut self.lanes, retries);
        outcome.contacts.iter_mut().for_each(Vec::clear);
        self.nudger.nudge(problem, &mut self.lanes, &mut outcome.contacts[0]);
        spare_grazes(problem, &mut self.lanes);
        note_crushes(problem, &self.lanes, &mut outcome.crushes);
    }

    pub(super) fn rub(&mut self, problem: &Problem, moment: Moment) {
        if self.may_rub() {
            rub(problem, &mut self.lanes, &mut self.exchanges, &mut self.frictions, moment);
        }
    }

    pub(super) fn note(&self, problem: &Problem, outcome: &mut Outcome) {
        note_contacts(problem, &self.lanes, &self.exchanges, &mut outcome.contacts);
        note_motions(problem, &self.lanes, &mut outcome.motions);
    }
}
