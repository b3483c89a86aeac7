//! The method for islands of up to [`CROWD`](crate::solver::CROWD) bodies.

use super::stages::Stages;
use crate::solver::kernel::MergeOrder;
use crate::solver::setup::{Outcome, Problem};
use crate::solver::velocity::Moment;

/// How often an island may start over without its false hits.
const RETRIES: usize = 2;

pub(crate) fn solve(problem: &Problem, stages: &mut Stages, outcome: &mut Outcome) {
    stages.gather(problem);
    stages.exchange_and_move(problem, MergeOrder::DeepestFirst);
    stages.finish_moves(problem, RETRIES, outcome);
    stages.on_each_axis(problem, |axis| axis.exchange.at_end(problem, axis.lane, None));
    stages.rub(problem, Moment::End);
    stages.note(problem, outcome);
}
