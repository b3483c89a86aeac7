//! One axis of a batch: its members in order, and the limits that they put on each other.

use jostle_math::{Aabb, Axis, Length, Side};

use super::Batch;
use super::exchange::Exchange;
use super::member::{Member, Problem};
use super::moves::Moves;
use super::rank::Sorter;

/// `moved[a] - moved[b] <= gap`, for two nodes with `a < b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) a: u32,
    pub(super) b: u32,
    pub(super) gap: Length,
}

impl Edge {
    #[inline]
    pub(super) fn key(&self) -> u64 {
        (u64::from(self.a) << 32) | u64::from(self.b)
    }

    /// The room that is left; negative if the moves are too much.
    #[inline]
    pub(super) fn slack(&self, moved: &[Length]) -> Length {
        self.gap - moved[self.a as usize] + moved[self.b as usize]
    }
}

/// A wall's limit on a node's move: at most `limit` if the wall is on its positive side, else at least.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub(super) node: u32,
    pub(super) wall: u32,
    pub(super) limit: Length,
    pub(super) positive: bool,
    /// Whether the two touch as the tick starts.
    pub(super) touching: bool,
}

impl Stop {
    #[inline]
    pub(super) fn slack(&self, moved: &[Length]) -> Length {
        let room = self.limit - moved[self.node as usize];
        if self.positive { room } else { -room }
    }
}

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
    pub(super) edges: Vec<Edge>,
    pub(super) stops: Vec<Stop>,
    /// Limits that hold only if a sweep shows that the two really meet.
    pub(super) watched_edges: Vec<Edge>,
    pub(super) watched_stops: Vec<Stop>,
    pub(super) moves: Moves,
    pub(super) exchange: Exchange,
    sorter: Sorter,
    outlines: Vec<Outline>,
    /// How many of `edges` are in order.
    sorted: usize,
    spare: Vec<Edge>,
}

/// What it takes to classify a pair.
#[derive(Clone, Copy, Debug)]
struct Outline {
    along: [Length; 2],
    across: [Length; 2],
    core_across: [Length; 2],
    node: u32,
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            axis: Axis::X,
            member: Vec::new(),
            node: Vec::new(),
            mass: Vec::new(),
            velocity: Vec::new(),
            edges: Vec::new(),
            stops: Vec::new(),
            watched_edges: Vec::new(),
            watched_stops: Vec::new(),
            moves: Moves::default(),
            exchange: Exchange::default(),
            sorter: Sorter::default(),
            outlines: Vec::new(),
            sorted: 0,
            spare: Vec::new(),
        }
    }
}

impl Lane {
    pub(super) fn lay_out(&mut self, problem: &Problem, batch: &Batch, axis: Axis) {
        self.axis = axis;
        self.sorter.members(problem, axis, &mut self.member);
        let nodes = self.member.len();
        self.node.resize(nodes, 0);
        (0..).zip(&self.member).for_each(|(node, &member)| self.node[member as usize] = node);
        self.mass.resize(nodes, 0.0);
        self.velocity.resize(nodes, 0.0);
        self.outlines.clear();
        self.outlines.extend(problem.members.iter().zip(&self.node).map(|(member, &node)| {
            (self.mass[node as usize], self.velocity[node as usize]) = (member.mass, member.velocity[axis]);
            Outline::new(member.aabb, member.core(), axis, node)
        }));

        self.classify_pairs(problem, &batch.pairs);
        for parting in batch.partings.iter().filter(|parting| parting.axis == axis) {
            self.edges.push(self.edge_between(problem, parting.members));
        }
        self.sorter.edges(&mut self.edges, nodes);
        self.sorted = self.edges.len();
        self.classify_walls(problem);
    }

    #[inline]
    pub(super) fn member<'a>(&self, problem: &Problem<'a>, node: u32) -> &'a Member {
        &problem.members[self.member[node as usize] as usize]
    }

    pub(super) fn side(&self, positive: bool) -> Side {
        Side::new(self.axis, positive)
    }

    pub(super) fn edge_between(&self, problem: &Problem, members: [u32; 2]) -> Edge {
        let [a, b] = members.map(|member| self.node[member as usize]);
        let (a, b) = (a.min(b), a.max(b));
        Edge { a, b, gap: self.member(problem, a).aabb.gap(self.side(true), self.member(problem, b).aabb) }
    }

    /// The stop that keeps a member's `positive` or negative side out of one of its walls.
    #[inline]
    pub(super) fn stop_at(&self, problem: &Problem, wall: u32, positive: bool) -> Stop {
        let body = &problem.walls[wall as usize];
        let gap = problem.members[body.member as usize].aabb.gap(self.side(positive), body.aabb);
        let limit = body.moved.get()[self.axis] + if positive { gap } else { -gap };
        Stop { node: self.node[body.member as usize], wall, limit, positive, touching: gap == Length::ZERO }
    }

    /// Merges the edges that were pushed since they were last in order.
    pub(super) fn sort_new_edges(&mut self) {
        self.spare.clear();
        self.spare.extend_from_slice(&self.edges[self.sorted..]);
        self.spare.sort_unstable_by_key(Edge::key);
        let mut unmoved = self.sorted;
        for (before, edge) in self.spare.iter().enumerate().rev() {
            let at = self.edges[..unmoved].partition_point(|old| old.key() < edge.key());
            self.edges.copy_within(at..unmoved, at + before + 1);
            (self.edges[at + before], unmoved) = (*edge, at);
        }
        self.sorted = self.edges.len();
    }

    /// Two that are apart on this axis and stay side by side on the other are an edge at once. The rest
    /// are watched, by lane x if they are apart on both.
    fn classify_pairs(&mut self, problem: &Problem, pairs: &[[u32; 2]]) {
        let unused = Edge { a: 0, b: 0, gap: Length::ZERO };
        self.edges.resize(pairs.len(), unused);
        self.watched_edges.resize(pairs.len(), unused);
        let (mut edges, mut watched) = (0, 0);
        for &[first, second] in pairs {
            let (p, q) = (&self.outlines[first as usize], &self.outlines[second as usize]);
            let gap = p.along[0].max(q.along[0]) - p.along[1].min(q.along[1]);
            let edge = Edge { a: p.node.min(q.node), b: p.node.max(q.node), gap: gap.max(Length::ZERO) };
            let (beside, apart) = (p.is_beside(q), gap >= Length::ZERO);
            let mut certain = apart & beside & ((gap == Length::ZERO) | p.stays_beside(q));
            let watch = apart & !certain & (beside | (self.axis == Axis::X));
            if !apart & beside {
                // They overlap, and are kept from sinking deeper until there is room to part them.
                let [p, q] = [first, second].map(|member| problem.members[member as usize].aabb);
                certain = !problem.parting
                    && p.shortest_push(q).is_some_and(|push| push.towards.axis() == self.axis);
            }
            // Both are written, and one at most is kept: which, no predictor could guess.
            (self.edges[edges], self.watched_edges[watched]) = (edge, edge);
            (edges, watched) = (edges + usize::from(certain), watched + usize::from(watch));
        }
        self.edges.truncate(edges);
        self.watched_edges.truncate(watched);
    }

    fn classify_walls(&mut self, problem: &Problem) {
        self.stops.clear();
        self.watched_stops.clear();
        for (index, wall) in (0..).zip(problem.walls) {
            let (own, other) =
                (&self.outlines[wall.member as usize], Outline::new(wall.aabb, wall.core(), self.axis, 0));
            let (positive, beside) = (other.along[0] >= own.along[1], own.is_beside(&other));
            let traits = problem.traits(wall.traits);
            if positive || other.along[1] <= own.along[0] {
                let stop = self.stop_at(problem, index, positive);
                if !beside {
                    self.watched_stops.extend((self.axis == Axis::X).then_some(stop));
                } else if traits.stops(self.side(positive)) {
                    let certain = stop.touching || own.stays_beside(&other);
                    if certain { &mut self.stops } else { &mut self.watched_stops }.push(stop);
                }
            } else if beside && traits.one_way.is_none() {
                self.stops.extend(self.stop_inside(problem, index));
            }
        }
    }

    /// For a member that starts inside a wall: the way out if it is parting, else no deeper.
    fn stop_inside(&self, problem: &Problem, index: u32) -> Option<Stop> {
        let wall = &problem.walls[index as usize];
        let push = problem.members[wall.member as usize].aabb.shortest_push(wall.aabb)?;
        let stop = self.stop_at(problem, index, !push.towards.is_positive());
        let held = Stop { limit: wall.moved.get()[self.axis], touching: true, ..stop };
        (push.towards.axis() == self.axis).then_some(if problem.parting { stop } else { held })
    }
}

impl Outline {
    #[inline]
    fn new(aabb: Aabb, core: Aabb, axis: Axis, node: u32) -> Self {
        let ends = |aabb: Aabb, axis: Axis| [aabb.min[axis], aabb.max[axis]];
        Self {
            along: ends(aabb, axis),
            across: ends(aabb, axis.other()),
            core_across: ends(core, axis.other()),
            node,
        }
    }

    #[inline]
    fn is_beside(&self, other: &Self) -> bool {
        (self.across[0] < other.across[1]) & (other.across[0] < self.across[1])
    }

    #[inline]
    fn stays_beside(&self, other: &Self) -> bool {
        (self.core_across[0] < other.core_across[1]) & (other.core_across[0] < self.core_across[1])
    }
}
