//! The method for islands of up to [`CROWD`](crate::solver::CROWD) bodies.

use super::stages::Stages;
use crate::solver::kernel::MergeOrder;
use crate::solver::setup::{Outcome, Problem};

const ORDER: MergeOrder = MergeOrder::DeepestFirst;
/// How often an island may start over without its false hits.
const RETRIES: usize = 2;

pub(crate) fn solve(problem: &Problem, stages: &mut Stages, outcome: &mut Outcome) {
    stages.gather(problem);
    stages.exchange_and_move(problem, ORDER);
    stages.finish_moves(problem, ORDER, RETRIES, outcome);
    stages.exchange_at_end(problem, [false; 2], outcome);
    stages.note(problem, outcome);
}
