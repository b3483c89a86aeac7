//! The method for islands of up to [`CROWD`](crate::solver::CROWD) bodies.

use super::stages::Stages;
use crate::solver::kernel::MergeOrder;
use crate::solver::setup::{Outcome, Problem};

/// How often an island may start over without its false hits.
const RETRIES: usize = 2;

pub(crate) fn solve(problem: &Problem, stages: &mut Stages, outcome: &mut Outcome) {
    stages.gather(problem);
    stages.exchange_and_move(problem, MergeOrder::DeepestFirst);
    stages.finish_moves(problem, RETRIES, outcome);
    stages.exchange_at_end(problem, [false; 2], outcome);
    stages.note(problem, outcome);
}
