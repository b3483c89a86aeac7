//! Turns the hits of watched pairs into limits, round by round, until there are none.
//!
//! SideMask were settled first, and each body's earliest hit is taken before its later ones. That is why a
//! seam cannot catch: by the time its corner is looked at, the floor has already averted it.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Length, Side};

use super::lane::Lane;
use super::link::{Constraint, PairLists};
use super::problem::Problem;
use super::sweep::{Hit, Sweeper, Watched, path};
use super::wall::WallConstraint;
use crate::geometry::{Path, Shape};
use crate::util::union_find::UnionFind;

/// A chain of hits can need a round for each. After this many, all that might still meet are limited.
const CAREFUL_ROUNDS: usize = 8;
/// How often an island may start over without its false hits.
const RETRIES: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Corners {
    /// By the lane that watches them.
    hits: [Vec<Hit>; 2],
    /// Watched pairs that end the tick face to face without having hit.
    arrivals: [Vec<Hit>; 2],
    taken: Vec<Taken>,
    /// A member of each hit whose island needs more work.
    troubled: Vec<u32>,
    /// The moves before any hit was taken.
    unhindered: [Vec<Length>; 2],
    /// By member: the order of its first hit.
    earliest: Vec<u64>,
    /// With one more item, which the islands of interest are joined to.
    islands: UnionFind,
}

/// A hit that has become a limit.
#[derive(Clone, Copy, Debug)]
struct Taken {
    hit: Hit,
    watcher: Axis,
    was: Watch,
    /// The two paths that met.
    paths: [Path; 2],
}

#[derive(Clone, Copy, Debug)]
enum Watch {
    Constraint(Constraint),
    WallConstraint(WallConstraint),
}

impl Corners {
    /// Returns the number of rounds, and leaves the lanes' edges to be tidied.
    pub(super) fn resolve(&mut self, problem: &Problem, links: &PairLists, lanes: &mut [Lane; 2]) -> usize {
        self.taken.clear();
        self.unhindered[X].clear();
        let mut rounds = self.take_hits(problem, links, lanes);
        for retry in 0.. {
            let may_retry = retry < RETRIES && !problem.is_crowd;
            if problem.parting.is_some() || !self.retract_false_hits(problem, links, lanes, may_retry) {
                break;
            }
            rounds += self.take_hits(problem, links, lanes);
        }
        limit(problem, lanes, &self.arrivals, &mut self.taken);
        rounds
    }

    fn take_hits(&mut self, problem: &Problem, links: &PairLists, lanes: &mut [Lane; 2]) -> usize {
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
                self.add_near_misses(problem, links, lanes);
            }
            if self.unhindered[X].is_empty() && !problem.is_crowd {
                Axis::BOTH
                    .into_iter()
                    .for_each(|axis| self.unhindered[axis].clone_from(&lanes[axis].moves.moved));
            }
            let changed = limit(problem, lanes, &self.hits, &mut self.taken);
            problem.on_both(lanes, |lane| {
                if changed[lane.axis] {
                    lane.refit_moves(problem, false);
                }
            });
            round += 1;
        }
    }

    /// A hit is false if another, taken with it or after it, stopped either body short of the meeting. Its
    /// limit goes, so that no momentum passes. Returns whether the islands that had one are to start over.
    fn retract_false_hits(
        &mut self,
        problem: &Problem,
        links: &PairLists,
        lanes: &mut [Lane; 2],
        may_retry: bool,
    ) -> bool {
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
        let marker = self.mark_islands(problem, links);
        for lane in lanes {
            for (node, &member) in lane.member.iter().enumerate() {
                if self.islands.root(member) == self.islands.root(marker) {
                    lane.moves.moved[node] = self.unhindered[lane.axis][node];
                }
            }
            lane.refit_moves(problem, true);
        }
        true
    }

    /// Joins the troubled islands to the marker, and returns that.
    fn mark_islands(&mut self, problem: &Problem, links: &PairLists) -> u32 {
        let marker = problem.movers.len() as u32;
        self.islands.reset(problem.movers.len() + 1);
        links.pairs().for_each(|[a, b]| self.islands.join(a, b));
        self.troubled.iter().for_each(|&member| self.islands.join(member, marker));
        marker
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
    fn add_near_misses(&mut self, problem: &Problem, links: &PairLists, lanes: &[Lane; 2]) {
        self.troubled.clear();
        self.troubled.extend(self.hits.iter().flatten().map(|hit| hit.members[0]));
        let marker = self.mark_islands(problem, links);
        for (lane, hits) in lanes.iter().zip(&mut self.hits) {
            let sweeper = Sweeper { problem, lanes, lane };
            for watched in (0..lane.watched_edges.len()).map(Watched::Constraint) {
                let (members, a, b) = sweeper.paths(watched);
                let may_meet = Shape::solid(a.bounds()).overlaps(Shape::solid(b.bounds()));
                let clear =
                    |&side: &Side| a.start.gap(side, b.start).min(a.end().gap(side, b.end())) >= Length::ZERO;
                if may_meet && self.islands.root(members[0]) == self.islands.root(marker) {
                    let side =
                        Side::ALL.into_iter().filter(clear).max_by_key(|&side| a.end().gap(side, b.end()));
                    hits.extend(side.map(|side| Hit { watched, members, side, order: 0 }));
                }
            }
            hits.sort_unstable_by_key(|hit| match hit.watched {
                Watched::Constraint(index) | Watched::WallConstraint(index) => index,
            });
        }
    }
}

impl Taken {
    fn is_false(&self, problem: &Problem, lanes: &[Lane; 2]) -> bool {
        let ([mut a, mut b], across) = (self.paths, self.hit.side.axis().other());
        let first = path(problem, lanes, self.hit.members[0]);
        let second = if matches!(self.was, Watch::Constraint(_)) {
            path(problem, lanes, self.hit.members[1])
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
            Watch::Constraint(edge) => {
                lanes[axis].remove_edge(problem, self.hit.members);
                lanes[self.watcher].watched_edges.extend(watch_again.then_some(edge));
            }
            Watch::WallConstraint(stop) => {
                lanes[axis].remove_stop(stop.wall);
                lanes[self.watcher].watched_stops.extend(watch_again.then_some(stop));
            }
        }
    }
}

/// Moves pairs from the watch lists to the limits of the axis that they meet on. Returns which axes changed.
fn limit(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    hits: &[Vec<Hit>; 2],
    taken: &mut Vec<Taken>,
) -> [bool; 2] {
    let mut changed = [false; 2];
    for watcher in Axis::BOTH {
        // From the back, so that a removal does not disturb the indices still to come.
        for &hit in hits[watcher].iter().rev() {
            let (_, a, b) = Sweeper { problem, lanes, lane: &lanes[watcher] }.paths(hit.watched);
            let axis = hit.side.axis();
            let was = match hit.watched {
                Watched::Constraint(index) => {
                    let edge = lanes[axis].edge_between(problem, hit.members);
                    lanes[axis].edges.push(edge);
                    Watch::Constraint(lanes[watcher].watched_edges.swap_remove(index))
                }
                Watched::WallConstraint(index) => {
                    let watched = lanes[watcher].watched_stops.swap_remove(index);
                    let stop = lanes[axis].stop_at(problem, watched.wall, hit.side.is_positive());
                    lanes[axis].stops.push(stop);
                    Watch::WallConstraint(watched)
                }
            };
            taken.push(Taken { hit, watcher, was, paths: [a, b] });
            changed[axis] = true;
        }
    }
    changed
}
