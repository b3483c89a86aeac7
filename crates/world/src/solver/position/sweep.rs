//! Sweeps a lane's watched pairs along the solved moves.

use jostle_math::{Axis, Length, Side, Vector};

use crate::geometry::Path;
use crate::solver::kernel::{Constraint, Moves, WallConstraint};
use crate::solver::setup::{Lane, Problem};

/// A watched pair.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WatchIndex {
    Pair(usize),
    Wall(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CornerHit {
    pub(crate) watched: WatchIndex,
    /// The same one twice, if the other body is a wall.
    pub(crate) members: [u32; 2],
    /// The face of the first.
    pub(crate) side: Side,
    pub(crate) order: u64,
}

pub(crate) fn path_of(problem: &Problem, lanes: &[Lane; 2], member: u32) -> Path {
    let node = |axis: Axis| lanes[axis].node[member as usize] as usize;
    Path {
        start: problem.shape(member),
        pace: Vector::from_fn(|axis| lanes[axis].moves.pace[node(axis)]),
        moved: Vector::from_fn(|axis| lanes[axis].moves.moved[node(axis)]),
    }
}

pub(crate) struct Sweeper<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) lanes: &'a [Lane; 2],
    pub(crate) lane: &'a Lane,
}

impl Sweeper<'_> {
    pub(crate) fn sweep(&self, hits: &mut Vec<CornerHit>, arrivals: &mut Vec<CornerHit>) {
        hits.clear();
        arrivals.clear();
        // Two that stay apart on this axis cannot meet, and that is nearly all of them.
        let moved = &self.lane.moves.moved;
        let constraints =
            self.lane.watched_pairs.iter().map(|constraint: &Constraint| constraint.slack(moved)).enumerate();
        let wall_constraints = self
            .lane
            .watched_walls
            .iter()
            .map(|constraint: &WallConstraint| constraint.slack(moved))
            .enumerate();
        let closed = |&(_, slack): &(usize, Length)| slack <= Length::ZERO;
        constraints
            .filter(closed)
            .filter(|&(index, _)| !self.keep_pace(&self.lane.watched_pairs[index]))
            .for_each(|(index, _)| self.examine(WatchIndex::Pair(index), hits, arrivals));
        wall_constraints
            .filter(closed)
            .for_each(|(index, _)| self.examine(WatchIndex::Wall(index), hits, arrivals));
    }

    /// Whether two bodies take the same path, as those at the corners of a stack do.
    #[inline]
    fn keep_pace(&self, pair: &Constraint) -> bool {
        let members = [pair.a, pair.b].map(|node| self.lane.member[node as usize] as usize);
        self.lanes.iter().all(|Lane { node, moves: Moves { pace, moved, .. }, .. }| {
            let [a, b] = members.map(|member| node[member] as usize);
            moved[a] == moved[b] && (moved[a] == Length::ZERO || pace[a] == pace[b])
        })
    }

    fn examine(&self, watched: WatchIndex, hits: &mut Vec<CornerHit>, arrivals: &mut Vec<CornerHit>) {
        let (members, a, b) = self.paths(watched);
        if let Some(impact) = a.collide(&b) {
            hits.push(CornerHit { watched, members, side: impact.side, order: impact.order() });
        } else if let Some(side) = a.end().contact(b.end())
            && a.start.gap(side, b.start) >= Length::ZERO
        {
            arrivals.push(CornerHit { watched, members, side, order: 0 });
        }
    }

    #[inline]
    pub(crate) fn paths(&self, watched: WatchIndex) -> ([u32; 2], Path, Path) {
        let Self { problem, lanes, lane } = *self;
        match watched {
            WatchIndex::Pair(index) => {
                let Constraint { a, b, .. } = lane.watched_pairs[index];
                let [a, b] = [a, b].map(|node| lane.member[node as usize]);
                ([a, b], path_of(problem, lanes, a), path_of(problem, lanes, b))
            }
            WatchIndex::Wall(index) => {
                let wall = &problem.walls[lane.watched_walls[index].wall as usize];
                (
                    [wall.member; 2],
                    path_of(problem, lanes, wall.member),
                    Path::straight(wall.shape, wall.moved.get()),
                )
            }
        }
    }
}
