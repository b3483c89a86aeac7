//! One axis of a batch: its members in order, and the limits that they put on each other.

use jostle_math::{Axis, Length, Side};

use super::exchange::Exchange;
use super::gather::{Entry, Members};
use super::link::{Constraint, PairLists};
use super::moves::Moves;
use super::problem::Problem;
use super::rank::Sorter;
use super::wall::{Wall, WallConstraint};
use crate::body::Properties;
use crate::geometry::Shape;
use crate::store::Record;

/// A *node* is a member's rank along the axis. Edges lead to higher ranks and are sorted, so one pass
/// forward or back carries a limit through any chain of them.
#[derive(Debug)]
pub(super) struct Lane {
    pub(super) axis: Axis,
    /// By node.
    pub(super) member: Vec<u32>,
    /// By member.
    pub(super) node: Vec<u32>,
    pub(super) mass: Vec<f64>,
    pub(super) velocity: Vec<f64>,
    /// Whether friction can act anywhere in the batch.
    pub(super) may_rub: bool,
    /// Whether merging the moves stands in for the exchange at the start, as in most crowds.
    pub(super) skips_start: bool,
    pub(super) edges: Vec<Constraint>,
    pub(super) stops: Vec<WallConstraint>,
    /// Limits that hold only if a sweep shows that the two really meet.
    pub(super) watched_edges: Vec<Constraint>,
    pub(super) watched_stops: Vec<WallConstraint>,
    pub(super) moves: Moves,
    pub(super) exchange: Exchange,
    sorter: Sorter,
}

impl Lane {
    pub(super) fn new(axis: Axis) -> Self {
        Self {
            axis,
            member: Vec::new(),
            node: Vec::new(),
            mass: Vec::new(),
            velocity: Vec::new(),
            may_rub: false,
            skips_start: false,
            edges: Vec::new(),
            stops: Vec::new(),
            watched_edges: Vec::new(),
            watched_stops: Vec::new(),
            moves: Moves::default(),
            exchange: Exchange::default(),
            sorter: Sorter::default(),
        }
    }

    pub(super) fn lay_out(&mut self, problem: &Problem, links: &PairLists, members: &Members) {
        let axis = self.axis;
        self.sorter.members(problem, links, members, axis, &mut self.member);
        self.read_members(problem, &members.entries[axis]);
        self.may_rub = members.may_rub;

        let node = self.node.as_slice();
        let ranked = |edge: &Constraint| {
            let (a, b) = (node[edge.a as usize], node[edge.b as usize]);
            Constraint { a: a.min(b), b: a.max(b), gap: edge.gap }
        };
        self.edges.clear();
        self.edges.extend(links.certain(axis).iter().map(ranked));
        self.watched_edges.clear();
        self.watched_edges.extend(links.watched(axis).iter().map(ranked));
        for parting in problem.parting.into_iter().flatten().filter(|parting| parting.axis == axis) {
            self.edges.push(self.edge_between(problem, parting.members));
        }
        self.sorter.edges(&mut self.edges, self.member.len());
        self.take_stops(problem);
        self.exchange.forget();
    }

    fn read_members(&mut self, problem: &Problem, entries: &[Entry]) {
        let nodes = self.member.len();
        self.node.resize(nodes, 0);
        self.mass.resize(nodes, 0.0);
        self.velocity.resize(nodes, 0.0);
        self.moves.resize(nodes);
        // Slices of one length need one bounds check between them.
        let (ranks, entries) = (&mut self.node[..nodes], &entries[..nodes]);
        let (mass, velocity) = (&mut self.mass[..nodes], &mut self.velocity[..nodes]);
        let Moves { pace, low, high, .. } = &mut self.moves;
        let [pace, low, high] = [pace, low, high].map(|column| &mut column[..nodes]);
        for (node, &member) in self.member.iter().enumerate() {
            let entry = entries[member as usize];
            (ranks[member as usize], mass[node], velocity[node]) = (node as u32, entry.mass, entry.velocity);
            [pace[node], low[node], high[node]] = entry.moves.map(|steps| Length::from_steps(steps.into()));
        }
        if problem.parting.is_some() {
            self.moves.pace.fill(Length::ZERO);
        }
    }

    #[inline]
    pub(super) fn record<'a>(&self, problem: &Problem<'a>, node: u32) -> &'a Record {
        problem.record(self.member[node as usize])
    }

    #[inline]
    pub(super) fn properties<'a>(&self, problem: &Problem<'a>, node: u32) -> &'a Properties {
        problem.properties(self.member[node as usize])
    }

    #[inline]
    pub(super) fn shape(&self, problem: &Problem, node: u32) -> Shape {
        problem.shape(self.member[node as usize])
    }

    /// The wall of the stop at this index.
    #[inline]
    pub(super) fn wall<'a>(&self, problem: &Problem<'a>, stop: u32) -> &'a Wall {
        &problem.walls[self.stops[stop as usize].wall as usize]
    }

    #[inline]
    pub(super) fn side(&self, positive: bool) -> Side {
        Side::new(self.axis, positive)
    }

    pub(super) fn edge_between(&self, problem: &Problem, [a, b]: [u32; 2]) -> Constraint {
        let (a, b) = (self.node[a as usize], self.node[b as usize]);
        let (a, b) = (a.min(b), a.max(b));
        Constraint { a, b, gap: self.shape(problem, a).gap(self.side(true), self.shape(problem, b)) }
    }

    /// The stop that keeps a member's `positive` or negative side out of one of its walls.
    pub(super) fn stop_at(&self, problem: &Problem, index: u32, positive: bool) -> WallConstraint {
        let wall = &problem.walls[index as usize];
        let (own, down) =
            (problem.shape(wall.member), problem.properties(wall.member).down(problem.settings));
        WallConstraint {
            node: self.node[wall.member as usize],
            ..WallConstraint::new(own, down, self.side(positive), wall, index)
        }
    }

    /// Whether some node starts the tick against two others on its positive side, as none in a row does.
    pub(super) fn forks(&self) -> bool {
        let touching = || self.edges.iter().filter(|edge| edge.gap == Length::ZERO).map(|edge| edge.a);
        touching().zip(touching().skip(1)).any(|(a, next)| a == next)
    }

    /// Takes out an edge, when they are next put in order.
    pub(super) fn remove_edge(&mut self, problem: &Problem, members: [u32; 2]) {
        let key = self.edge_between(problem, members).key();
        self.sorter.doomed.push(key);
    }

    /// Takes out a stop that a sweep added. Those from before the sweep come first, and so keep their indices.
    pub(super) fn remove_stop(&mut self, wall: u32) {
        if let Some(index) = self.stops.iter().rposition(|stop| stop.wall == wall) {
            self.stops.remove(index);
        }
    }

    /// How many edges there were when they were last in order.
    pub(super) fn sorted_edges(&self) -> usize {
        self.sorter.sorted
    }

    /// Puts the edges in order again, after some were pushed or removed.
    pub(super) fn tidy_edges(&mut self) {
        self.sorter.tidy(&mut self.edges);
    }

    fn take_stops(&mut self, problem: &Problem) {
        let ranked = |stop: &WallConstraint| WallConstraint { node: self.node[stop.node as usize], ..*stop };
        self.stops.clear();
        self.stops.extend(problem.walls.certain(self.axis).iter().map(ranked));
        self.watched_stops.clear();
        self.watched_stops.extend(problem.walls.watched(self.axis).iter().map(ranked));
        // A member that starts inside a wall leaves it while parting. Otherwise it only goes no deeper.
        for stop in self.stops.iter_mut().filter(|stop| stop.inside && problem.parting.is_none()) {
            (stop.limit, stop.touching) = (problem.walls[stop.wall as usize].moved.on(self.axis), true);
        }
    }
}
