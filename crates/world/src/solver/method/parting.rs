//! The method that undoes overlaps. Nothing has a velocity, so it only needs moves.

use super::outcome::note_motions;
use super::stages::Stages;
use crate::solver::kernel::MergeOrder;
use crate::solver::position::solve_moves;
use crate::solver::setup::{Outcome, Problem};

pub(crate) fn solve(problem: &Problem, stages: &mut Stages, outcome: &mut Outcome) {
    stages.gather(problem);
    stages.on_each_axis(problem, |axis| {
        axis.lane.lay_out(problem, axis.members);
        solve_moves(problem, axis.lane, axis.blocks, MergeOrder::DeepestFirst);
    });
    stages.corners.avoid(problem, &mut stages.lanes);
    note_motions(problem, &stages.lanes, &mut outcome.motions);
}
