//! The method for one island of more than [`CROWD`](crate::solver::CROWD) bodies. It gives up some of the careful
//! method's exactness for speed, and none of its solidity.
//!
//! - Moves merge in order of place, and not deepest first.
//! - It does not start over after a false hit.
//! - Merging moves shares momentum too, less exactly. So a lane does without the exchange at the start, and that at
//!   the end begins from the large blocks of moves. Rows keep both exchanges, to stay exact, and so do crowds
//!   on terrain, and those with friction at work, which needs the loads. A lane that churns begins the second
//!   from its blocks of moves.
//! - Bounces go in order of place, and friction is only relaxed where the crowd churns.

use jostle_math::Length;

use super::stages::{AxisStages, Stages};
use crate::solver::kernel::MergeOrder;
use crate::solver::position::solve_moves;
use crate::solver::setup::{Lane, Outcome, Problem};

const ORDER: MergeOrder = MergeOrder::ByPlace;

pub(crate) fn solve(problem: &Problem, stages: &mut Stages, outcome: &mut Outcome) {
    stages.gather(problem);
    let has_skipped = if stages.may_rub() || problem.has_terrain() {
        stages.exchange_and_move(problem, ORDER);
        stages.churning()
    } else {
        stages.on_each_axis(problem, |AxisStages { members, lane, blocks, exchange, mixed }| {
            lane.lay_out(problem, members);
            let skips = forks(lane);
            if skips {
                exchange.skip_start();
            } else {
                exchange.at_start(problem, lane, mixed);
            }
            solve_moves(problem, lane, blocks, ORDER);
            skips
        })
    };
    stages.finish_moves(problem, ORDER, 0, outcome);
    stages.exchange_at_end(problem, has_skipped, outcome);
    stages.note(problem, outcome);
}

/// Whether some node starts the tick against two others on its positive side, as none in a row does.
fn forks(lane: &Lane) -> bool {
    let touching = || lane.constraints.iter().filter(|pair| pair.gap == Length::ZERO).map(|pair| pair.a);
    touching().zip(touching().skip(1)).any(|(a, next)| a == next)
}
