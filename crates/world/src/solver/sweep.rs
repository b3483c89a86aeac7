//! Sweeps a lane's watched pairs along the solved moves.

use jostle_math::{Axis, Length, Side, Vector};

use super::lane::Lane;
use super::link::Constraint;
use super::problem::Problem;
use super::wall::WallConstraint;
use crate::geometry::Path;

/// A watched pair.
#[derive(Clone, Copy, Debug)]
pub(super) enum Watched {
    Constraint(usize),
    WallConstraint(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) watched: Watched,
    /// The same one twice, if the other body is a wall.
    pub(super) members: [u32; 2],
    /// The face of the first.
    pub(super) side: Side,
    pub(super) order: u64,
}

pub(super) fn path(problem: &Problem, lanes: &[Lane; 2], member: u32) -> Path {
    let node = |axis: Axis| lanes[axis].node[member as usize] as usize;
    Path {
        start: problem.shape(member),
        pace: Vector::from_fn(|axis| lanes[axis].moves.pace[node(axis)]),
        moved: Vector::from_fn(|axis| lanes[axis].moves.moved[node(axis)]),
    }
}

pub(super) struct Sweeper<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) lanes: &'a [Lane; 2],
    pub(super) lane: &'a Lane,
}

impl Sweeper<'_> {
    pub(super) fn sweep(&self, hits: &mut Vec<Hit>, arrivals: &mut Vec<Hit>) {
        hits.clear();
        arrivals.clear();
        // Two that stay apart on this axis cannot meet, and that is nearly all of them.
        let moved = &self.lane.moves.moved;
        let edges = self.lane.watched_edges.iter().map(|edge: &Constraint| edge.slack(moved)).enumerate();
        let stops = self.lane.watched_stops.iter().map(|stop: &WallConstraint| stop.slack(moved)).enumerate();
        let closed = |&(_, slack): &(usize, Length)| slack <= Length::ZERO;
        edges.filter(closed).for_each(|(index, _)| self.examine(Watched::Constraint(index), hits, arrivals));
        stops
            .filter(closed)
            .for_each(|(index, _)| self.examine(Watched::WallConstraint(index), hits, arrivals));
    }

    fn examine(&self, watched: Watched, hits: &mut Vec<Hit>, arrivals: &mut Vec<Hit>) {
        let (members, a, b) = self.paths(watched);
        if let Some(impact) = a.collide(&b) {
            hits.push(Hit { watched, members, side: impact.side, order: impact.order() });
        } else if let Some(side) = a.end().contact(b.end())
            && a.start.gap(side, b.start) >= Length::ZERO
        {
            arrivals.push(Hit { watched, members, side, order: 0 });
        }
    }

    #[inline]
    pub(super) fn paths(&self, watched: Watched) -> ([u32; 2], Path, Path) {
        let Self { problem, lanes, lane } = *self;
        match watched {
            Watched::Constraint(index) => {
                let Constraint { a, b, .. } = lane.watched_edges[index];
                let [a, b] = [a, b].map(|node| lane.member[node as usize]);
                ([a, b], path(problem, lanes, a), path(problem, lanes, b))
            }
            Watched::WallConstraint(index) => {
                let wall = &problem.walls[lane.watched_stops[index].wall as usize];
                (
                    [wall.member; 2],
                    path(problem, lanes, wall.member),
                    Path::straight(wall.shape, wall.moved.get()),
                )
            }
        }
    }
}
