//! Turns the hits of watched pairs into constraints, round by round, until there are none.
//!
//! Faces were settled first, and each body's earliest hit is taken before its later ones. That is why a
//! seam cannot catch: by the time its corner is looked at, the floor has already averted it.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Length, Side};

use super::moves::refit_moves;
use super::sweep::{CornerHit, Sweeper, WatchIndex, path_of};
use crate::geometry::{Path, Shape};
use crate::solver::kernel::{Constraint, WallConstraint};
use crate::solver::setup::{Lane, Problem};
use crate::util::forest::Sets;

/// A chain of hits can need a round for each. After this many, all that might still meet are constrained.
const CAREFUL_ROUNDS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Corners {
    /// By the lane that watches them.
    hits: [Vec<CornerHit>; 2],
    /// Watched pairs that end the tick face to face without having hit.
    arrivals: [Vec<CornerHit>; 2],
    taken: Vec<Taken>,
    /// A member of each hit whose island needs more work.
    troubled: Vec<u32>,
    /// The moves before any hit was taken.
    unhindered: [Vec<Length>; 2],
    /// By member: the order of its first hit.
    earliest: Vec<u64>,
    islands: Sets,
}

/// A hit that has become a constraint.
#[derive(Clone, Copy, Debug)]
struct Taken {
    hit: CornerHit,
    watcher: Axis,
    was: Former,
    /// The two paths that met.
    paths: [Path; 2],
}

#[derive(Clone, Copy, Debug)]
enum Former {
    Pair(Constraint),
    Wall(WallConstraint),
}

impl Corners {
    /// An island that took a false hit starts over without it, up to `retries` times. Returns the number of
    /// rounds, and leaves the lanes' constraints to be tidied.
    pub(crate) fn resolve(&mut self, problem: &Problem, lanes: &mut [Lane; 2], retries: usize) -> usize {
        self.taken.clear();
        self.unhindered[X].clear();
        let mut rounds = self.take_hits(problem, lanes, retries > 0);
        for retry in 0.. {
            if !self.retract_false_hits(problem, lanes, retry < retries) {
                break;
            }
            rounds += self.take_hits(problem, lanes, true);
        }
        constrain(problem, lanes, &self.arrivals, &mut self.taken);
        rounds
    }

    /// Only sees to it that no two meet. Where no momentum passes, a false hit does no harm.
    pub(crate) fn avoid(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.taken.clear();
        self.take_hits(problem, lanes, false);
    }

    fn take_hits(&mut self, problem: &Problem, lanes: &mut [Lane; 2], may_retry: bool) -> usize {
        let mut round = 1;
        loop {
            let ([x_hits, y_hits], [x_arrivals, y_arrivals]) = (&mut self.hits, &mut self.arrivals);
            let sweeper = |axis| Sweeper { problem, lanes, lane: &lanes[axis] };
            problem.both(|| sweeper(X).sweep(x_hits, x_arrivals), || sweeper(Y).sweep(y_hits, y_arrivals));
            if self.hits.iter().all(Vec::is_empty) {
                return round;
            }
            if round <= CAREFUL_ROUNDS {
                self.keep_earliest(problem.movers.len());
            } else {
                self.add_near_misses(problem, lanes);
            }
            if may_retry && self.unhindered[X].is_empty() {
                Axis::BOTH
                    .into_iter()
                    .for_each(|axis| self.unhindered[axis].clone_from(&lanes[axis].moves.moved));
            }
            let changed = constrain(problem, lanes, &self.hits, &mut self.taken);
            problem.on_both(lanes, |lane| {
                if changed[lane.axis] {
                    refit_moves(problem, lane, false);
                }
            });
            round += 1;
        }
    }

    /// A hit is false if another, taken with it or after it, stopped either body short of the meeting. Its
    /// constraint goes, so that no momentum passes. Returns whether the islands that had one are to start over.
    fn retract_false_hits(&mut self, problem: &Problem, lanes: &mut [Lane; 2], may_retry: bool) -> bool {
        self.troubled.clear();
        self.taken.retain(|taken| {
            let is_false = taken.is_false(problem, lanes);
            if is_false {
                taken.retract(problem, lanes, may_retry);
                self.troubled.push(taken.hit.members[0]);
            }
            !is_false
        });
        if self.troubled.is_empty() || !may_retry {
            return false;
        }
        let mut is_troubled = in_islands_of(problem, &self.troubled, &mut self.islands);
        for lane in lanes {
            for (node, &member) in lane.member.iter().enumerate() {
                if is_troubled(member) {
                    lane.moves.moved[node] = self.unhindered[lane.axis][node];
                }
            }
            refit_moves(problem, lane, true);
        }
        true
    }

    fn keep_earliest(&mut self, members: usize) {
        self.earliest.resize(members, u64::MAX);
        let members = self.hits.iter().flatten().flat_map(|hit| hit.members);
        members.for_each(|member| self.earliest[member as usize] = u64::MAX);
        for hit in self.hits.iter().flatten() {
            for member in hit.members {
                self.earliest[member as usize] = self.earliest[member as usize].min(hit.order);
            }
        }
        for hits in &mut self.hits {
            hits.retain(|hit| hit.members.iter().all(|&member| self.earliest[member as usize] == hit.order));
        }
    }

    /// In the islands that still have hits, adds the pairs that a shorter move could bring to one.
    fn add_near_misses(&mut self, problem: &Problem, lanes: &[Lane; 2]) {
        self.troubled.clear();
        self.troubled.extend(self.hits.iter().flatten().map(|hit| hit.members[0]));
        let mut is_troubled = in_islands_of(problem, &self.troubled, &mut self.islands);
        for (lane, hits) in lanes.iter().zip(&mut self.hits) {
            let sweeper = Sweeper { problem, lanes, lane };
            for watched in (0..lane.watched_pairs.len()).map(WatchIndex::Pair) {
                let (members, a, b) = sweeper.paths(watched);
                let may_meet = Shape::solid(a.bounds()).overlaps(Shape::solid(b.bounds()));
                let clear =
                    |&side: &Side| a.start.gap(side, b.start).min(a.end().gap(side, b.end())) >= Length::ZERO;
                if may_meet && is_troubled(members[0]) {
                    let side =
                        Side::ALL.into_iter().filter(clear).max_by_key(|&side| a.end().gap(side, b.end()));
                    hits.extend(side.map(|side| CornerHit { watched, members, side, order: 0 }));
                }
            }
            hits.sort_unstable_by_key(|hit| match hit.watched {
                WatchIndex::Pair(index) | WatchIndex::Wall(index) => index,
            });
        }
    }
}

impl Taken {
    fn is_false(&self, problem: &Problem, lanes: &[Lane; 2]) -> bool {
        let ([mut a, mut b], across) = (self.paths, self.hit.side.axis().other());
        let first = path_of(problem, lanes, self.hit.members[0]);
        let second = if matches!(self.was, Former::Pair(_)) {
            path_of(problem, lanes, self.hit.members[1])
        } else {
            b
        };
        (a.moved[across], b.moved[across]) = (first.moved[across], second.moved[across]);
        let crossed = first.sweep(&second).is_some() || first.end().touching(second.end()).is_some();
        !crossed && a.sweep(&b).is_none()
    }

    fn retract(&self, problem: &Problem, lanes: &mut [Lane; 2], watch_again: bool) {
        let axis = self.hit.side.axis();
        match self.was {
            Former::Pair(constraint) => {
                let taken = lanes[axis].constraint_between(problem, self.hit.members);
                lanes[axis].constraints.remove(taken);
                lanes[self.watcher].watched_pairs.extend(watch_again.then_some(constraint));
            }
            Former::Wall(constraint) => {
                // Those from before the sweep come first, and so keep their indices.
                let walls = &mut lanes[axis].wall_constraints;
                if let Some(index) = walls.iter().rposition(|taken| taken.wall == constraint.wall) {
                    walls.remove(index);
                }
                lanes[self.watcher].watched_walls.extend(watch_again.then_some(constraint));
            }
        }
    }
}

/// Moves pairs from the watch lists to the constraints of the axis that they meet on. Returns which axes changed.
fn constrain(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    hits: &[Vec<CornerHit>; 2],
    taken: &mut Vec<Taken>,
) -> [bool; 2] {
    let mut changed = [false; 2];
    for watcher in Axis::BOTH {
        // From the back, so that a removal does not disturb the indices still to come.
        for &hit in hits[watcher].iter().rev() {
            let (_, a, b) = Sweeper { problem, lanes, lane: &lanes[watcher] }.paths(hit.watched);
            let axis = hit.side.axis();
            let was = match hit.watched {
                WatchIndex::Pair(index) => {
                    let constraint = lanes[axis].constraint_between(problem, hit.members);
                    lanes[axis].constraints.push(constraint);
                    Former::Pair(lanes[watcher].watched_pairs.swap_remove(index))
                }
                WatchIndex::Wall(index) => {
                    let watched = lanes[watcher].watched_walls.swap_remove(index);
                    let constraint =
                        lanes[axis].wall_constraint_at(problem, watched.wall, hit.side.is_positive());
                    lanes[axis].wall_constraints.push(constraint);
                    Former::Wall(watched)
                }
            };
            taken.push(Taken { hit, watcher, was, paths: [a, b] });
            changed[axis] = true;
        }
    }
    changed
}

/// Gives a test of whether a member is in the island of any of `members`.
pub(super) fn in_islands_of<'a>(
    problem: &Problem,
    members: &[u32],
    sets: &'a mut Sets,
) -> impl FnMut(u32) -> bool + use<'a> {
    // Those islands are joined to one more node.
    let (marker, mut islands) = (problem.movers.len() as u32, sets.singletons(problem.movers.len() + 1));
    problem.pairs.members().for_each(|pair| islands.join(pair));
    members.iter().for_each(|&member| islands.join([member, marker]));
    move |member| islands.root(member) == islands.root(marker)
}
