//! Sweeps the watched pairs along the solved moves, and turns their hits into limits.
//!
//! Faces were settled first, and each body's earliest hit is taken before its later ones. That is why a
//! seam cannot catch: by the time its corner is looked at, the floor has already averted it.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Impact, Length, Side, Vector};

use super::lane::Lane;
use super::link::{Edge, Links};
use super::problem::Problem;
use super::wall::Stop;
use crate::path::Path;
use crate::union_find::UnionFind;

/// A chain of hits can need a round for each. After this many, all that might still meet are limited.
const CAREFUL_ROUNDS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Corners {
    /// By the lane that watches them.
    hits: [Vec<Meeting>; 2],
    /// Watched pairs that end the tick face to face without having hit.
    arrivals: [Vec<Meeting>; 2],
    /// By member: the order of its first hit.
    earliest: Vec<u64>,
    islands: UnionFind,
}

/// A watched pair.
#[derive(Clone, Copy, Debug)]
enum Watched {
    Edge(usize),
    Stop(usize),
}

#[derive(Clone, Copy, Debug)]
struct Meeting {
    watched: Watched,
    /// The same one twice, if the other body is a wall.
    members: [u32; 2],
    /// The face of the first.
    side: Side,
    order: u64,
}

pub(super) fn path(problem: &Problem, lanes: &[Lane; 2], member: u32) -> Path {
    let node = |axis: Axis| lanes[axis].node[member as usize] as usize;
    Path {
        start: problem.record(member).aabb,
        pace: Vector::from_fn(|axis| lanes[axis].moves.pace[node(axis)]),
        moved: Vector::from_fn(|axis| lanes[axis].moves.moved[node(axis)]),
    }
}

impl Corners {
    /// Returns the number of rounds.
    pub(super) fn resolve(&mut self, problem: &Problem, links: &Links, lanes: &mut [Lane; 2]) -> usize {
        for round in 1.. {
            let ([x_hits, y_hits], [x_arrivals, y_arrivals]) = (&mut self.hits, &mut self.arrivals);
            let sweeper = |axis| Sweeper { problem, lanes, lane: &lanes[axis] };
            problem.both(|| sweeper(X).sweep(x_hits, x_arrivals), || sweeper(Y).sweep(y_hits, y_arrivals));
            if self.hits.iter().all(Vec::is_empty) {
                limit(problem, lanes, &self.arrivals);
                lanes.iter_mut().for_each(Lane::sort_new_edges);
                return round;
            }
            if round <= CAREFUL_ROUNDS {
                self.keep_earliest(problem.movers.len());
            } else {
                self.add_near_misses(problem, links, lanes);
            }
            let changed = limit(problem, lanes, &self.hits);
            problem.on_both(lanes, |lane| {
                if changed[lane.axis] {
                    lane.refit_moves(problem);
                }
            });
        }
        unreachable!("each round takes a pair off the watch lists")
    }

    fn keep_earliest(&mut self, members: usize) {
        self.earliest.clear();
        self.earliest.resize(members, u64::MAX);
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
    fn add_near_misses(&mut self, problem: &Problem, links: &Links, lanes: &[Lane; 2]) {
        let unsettled = problem.movers.len() as u32;
        self.islands.reset(problem.movers.len() + 1);
        links.pairs().for_each(|[a, b]| self.islands.join(a, b));
        self.hits.iter().flatten().for_each(|hit| self.islands.join(hit.members[0], unsettled));
        for (lane, hits) in lanes.iter().zip(&mut self.hits) {
            let sweeper = Sweeper { problem, lanes, lane };
            for watched in (0..lane.watched_edges.len()).map(Watched::Edge) {
                let (members, a, b) = sweeper.paths(watched);
                let may_meet = a.start.swept(a.moved).overlaps(b.start.swept(b.moved));
                let clear =
                    |&side: &Side| a.start.gap(side, b.start).min(a.end().gap(side, b.end())) >= Length::ZERO;
                if may_meet && self.islands.root(members[0]) == self.islands.root(unsettled) {
                    let side =
                        Side::ALL.into_iter().filter(clear).max_by_key(|&side| a.end().gap(side, b.end()));
                    hits.extend(side.map(|side| Meeting { watched, members, side, order: 0 }));
                }
            }
            hits.sort_unstable_by_key(|hit| match hit.watched {
                Watched::Edge(index) | Watched::Stop(index) => index,
            });
        }
    }
}

/// Moves pairs from the watch lists to the limits of the axis that they meet on. Returns which axes changed.
fn limit(problem: &Problem, lanes: &mut [Lane; 2], meetings: &[Vec<Meeting>; 2]) -> [bool; 2] {
    let mut changed = [false; 2];
    for watcher in Axis::BOTH {
        // From the back, so that a removal does not disturb the indices still to come.
        for meeting in meetings[watcher].iter().rev() {
            let axis = meeting.side.axis();
            changed[axis] = true;
            match meeting.watched {
                Watched::Edge(index) => {
                    lanes[watcher].watched_edges.swap_remove(index);
                    let edge = lanes[axis].edge_between(problem, meeting.members);
                    lanes[axis].edges.push(edge);
                }
                Watched::Stop(index) => {
                    let wall = lanes[watcher].watched_stops.swap_remove(index).wall;
                    let stop = lanes[axis].stop_at(problem, wall, meeting.side.is_positive());
                    lanes[axis].stops.push(stop);
                }
            }
        }
    }
    changed
}

struct Sweeper<'a> {
    problem: &'a Problem<'a>,
    lanes: &'a [Lane; 2],
    lane: &'a Lane,
}

impl Sweeper<'_> {
    fn sweep(&self, hits: &mut Vec<Meeting>, arrivals: &mut Vec<Meeting>) {
        hits.clear();
        arrivals.clear();
        // Two that stay apart on this axis cannot meet, and that is nearly all of them.
        let moved = &self.lane.moves.moved;
        let edges = self.lane.watched_edges.iter().map(|edge: &Edge| edge.slack(moved)).enumerate();
        let stops = self.lane.watched_stops.iter().map(|stop: &Stop| stop.slack(moved)).enumerate();
        let closed = |&(_, slack): &(usize, Length)| slack <= Length::ZERO;
        edges.filter(closed).for_each(|(index, _)| self.examine(Watched::Edge(index), hits, arrivals));
        stops.filter(closed).for_each(|(index, _)| self.examine(Watched::Stop(index), hits, arrivals));
    }

    fn examine(&self, watched: Watched, hits: &mut Vec<Meeting>, arrivals: &mut Vec<Meeting>) {
        let (members, a, b) = self.paths(watched);
        let blocks = |side: Side| match watched {
            Watched::Edge(_) => true,
            Watched::Stop(index) => {
                let wall = &self.problem.walls[self.lane.watched_stops[index].wall as usize];
                self.problem.wall_traits(wall).stops(side)
            }
        };
        if let Some(impact) = a.sweep(&b).filter(|impact: &Impact| blocks(impact.side)) {
            hits.push(Meeting { watched, members, side: impact.side, order: impact.order() });
        } else if let Some(side) = a.end().touching(b.end())
            && a.start.gap(side, b.start) >= Length::ZERO
            && blocks(side)
        {
            arrivals.push(Meeting { watched, members, side, order: 0 });
        }
    }

    #[inline]
    fn paths(&self, watched: Watched) -> ([u32; 2], Path, Path) {
        let Self { problem, lanes, lane } = *self;
        match watched {
            Watched::Edge(index) => {
                let Edge { a, b, .. } = lane.watched_edges[index];
                let [a, b] = [a, b].map(|node| lane.member[node as usize]);
                ([a, b], path(problem, lanes, a), path(problem, lanes, b))
            }
            Watched::Stop(index) => {
                let wall = &problem.walls[lane.watched_stops[index].wall as usize];
                (
                    [wall.member; 2],
                    path(problem, lanes, wall.member),
                    Path::straight(wall.aabb, wall.moved.get()),
                )
            }
        }
    }
}
