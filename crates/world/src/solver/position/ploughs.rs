//! Spots the heavy members that light ones hold back. A body can be pushed only as far as its reach, and not at all
//! by a hit at a corner. Between equals that costs part of a tick, but a truck would meet a new crumb on each.

use jostle_math::Length;

use crate::solver::setup::{Appeal, Lane, Plough, Problem};
use crate::util::float::{greater, lesser};

/// A body is heavy to those that it outweighs so many times.
const HEAVY: f64 = 100.0;
/// It is held back if it loses more than one part in so many of its move.
const SHORTFALL: i64 = 32;

#[derive(Debug, Default)]
pub(crate) struct Ploughs {
    /// By node: the greatest mass in the rows that it ends against, which for a wall is infinite.
    ahead: Vec<f64>,
}

impl Ploughs {
    pub(crate) fn appeal(&mut self, problem: &Problem, lanes: &[Lane; 2], appeals: &mut Vec<Appeal>) {
        let masses = &lanes[0].mass;
        if masses.iter().fold(true, |alike, &mass| alike & (mass == masses[0])) {
            return;
        }
        let range = |(least, most), &mass| (lesser(least, mass), greater(most, mass));
        let (least, most) = masses.iter().fold((f64::INFINITY, 0.0), range);
        if most >= HEAVY * least {
            for (lane, positive) in lanes.iter().flat_map(|lane| [(lane, false), (lane, true)]) {
                self.look(problem, lane, positive, HEAVY * least, appeals);
            }
        }
    }

    fn look(
        &mut self,
        problem: &Problem,
        lane: &Lane,
        positive: bool,
        heavy: f64,
        appeals: &mut Vec<Appeal>,
    ) {
        let (moves, ahead) = (&lane.moves, &mut self.ahead);
        let forward = |length: Length| if positive { length } else { -length };
        let is_held = |&node: &usize| {
            let (pace, moved) = (forward(moves.pace[node]), forward(moves.moved[node]));
            lane.mass[node] >= heavy
                && pace > Length::ZERO
                && (pace - moved - Length::STEP) * SHORTFALL > pace
        };
        let mut held = (0..lane.mass.len()).filter(is_held).peekable();
        if held.peek().is_none() {
            return;
        }

        ahead.clear();
        ahead.resize(lane.mass.len(), 0.0);
        let walls = lane.wall_constraints.iter().filter(|wall| wall.positive == positive);
        let walled = walls.filter(|wall| wall.slack(&moves.moved) <= Length::ZERO).map(|wall| wall.node);
        walled.for_each(|node| ahead[node as usize] = f64::INFINITY);
        let mut pass_back = |behind: u32, next: u32| {
            let mass = if lane.properties(problem, next).yields() {
                lane.mass[next as usize]
            } else {
                f64::INFINITY
            };
            ahead[behind as usize] = greater(ahead[behind as usize], greater(ahead[next as usize], mass));
        };
        let closed =
            lane.constraints.iter().filter(|constraint| constraint.slack(&moves.moved) == Length::ZERO);
        if positive {
            closed.rev().for_each(|constraint| pass_back(constraint.a, constraint.b));
        } else {
            closed.for_each(|constraint| pass_back(constraint.b, constraint.a));
        }
        for node in held.filter(|&node| ahead[node] > 0.0 && lane.mass[node] >= HEAVY * ahead[node]) {
            let mover = problem.movers[lane.member[node] as usize];
            appeals.push(Appeal::Plough(Plough {
                mover,
                side: lane.side(positive),
                distance: moves.pace[node].abs(),
            }));
        }
    }
}
