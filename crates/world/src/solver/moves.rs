//! How far each node moves along a lane. When this is done, every edge holds exactly.
//!
//! Walls and reaches become a range for each node. Nodes that would collide merge into blocks that move by
//! their mean. Whatever still collides shrinks towards an *anchor*, a set of moves that is known to hold:
//! standing still, unless a kinematic body or an overlap forbids it. So this cannot fail.

use jostle_math::Length;

use super::lane::{Edge, Lane};
use super::member::Problem;
use crate::float::weighted_mean;
use crate::limits::MAX_MOVE;

const MERGE_PASSES: usize = 2;
const ZERO: Length = Length::ZERO;

#[derive(Debug, Default)]
pub(super) struct Moves {
    /// What each node would move if nothing were in the way.
    pub(super) pace: Vec<Length>,
    pub(super) moved: Vec<Length>,
    /// Any one node's move in its range leaves all the others room.
    low: Vec<Length>,
    high: Vec<Length>,
    anchor: Vec<Length>,
    blocks: Vec<Block>,
    /// Each node's parent in its block, and how much further than that it moves.
    links: Vec<(u32, Length)>,
    yields: Vec<(u32, Length)>,
}

/// Nodes that move as one. The lengths are those of its root.
#[derive(Clone, Copy, Debug)]
struct Block {
    mass: f64,
    /// In steps.
    mean: f64,
    low: Length,
    high: Length,
}

impl Lane {
    pub(super) fn set_pace(&mut self, problem: &Problem) {
        self.moves.pace.clear();
        self.moves.pace.extend(self.member.iter().zip(&self.velocity).map(|(&member, &velocity)| {
            let lent = problem.members[member as usize].lent.get()[self.axis];
            (lent + problem.settings.distance(velocity)).clamp(-MAX_MOVE, MAX_MOVE)
        }));
    }

    pub(super) fn solve_moves(&mut self, problem: &Problem) {
        self.moves.moved.clone_from(&self.moves.pace);
        self.confine(problem);
        if self.edges.iter().any(|edge| edge.slack(&self.moves.moved) < ZERO) {
            self.moves.merge(&self.edges, &self.mass);
            self.moves.shrink(&self.edges);
        }
    }

    /// Cuts the moves back to fit new edges and stops.
    pub(super) fn refit_moves(&mut self, problem: &Problem) {
        self.sort_new_edges();
        self.confine(problem);
        self.moves.shrink(&self.edges);
    }

    /// Finds the ranges and the anchor, and clamps each move to its range.
    fn confine(&mut self, problem: &Problem) {
        let Self { moves, axis, .. } = self;
        moves.low.resize(self.node.len(), ZERO);
        moves.high.resize(self.node.len(), ZERO);
        for (member, &node) in problem.members.iter().zip(&self.node) {
            let node = node as usize;
            [moves.low[node], moves.high[node]] = member.limits.map(|limit| limit.get()[*axis]);
        }
        if problem.any.unpushable {
            self.hold_unpushable(problem);
        }

        // At first no wall may do more than stop a body, so standing still is within every range.
        let Self { moves, stops, edges, .. } = self;
        let mut pushed = false;
        for stop in stops.iter() {
            let node = stop.node as usize;
            if stop.positive {
                moves.high[node] = moves.high[node].min(stop.limit.max(ZERO));
            } else {
                moves.low[node] = moves.low[node].max(stop.limit.min(ZERO));
            }
            pushed |= if stop.positive { stop.limit < ZERO } else { stop.limit > ZERO };
        }
        moves.propagate(edges);
        moves.anchor.clear();
        moves.anchor.resize(self.node.len(), ZERO);
        if pushed {
            self.make_way();
        }
        if problem.parting {
            self.moves.anchor_apart(&mut self.edges);
        }
        let Moves { moved, low, high, .. } = &mut self.moves;
        for ((moved, &low), &high) in moved.iter_mut().zip(&*low).zip(&*high) {
            *moved = low.max(high.min(*moved));
        }
    }

    /// An unpushable body goes no further than its own move, or than a kinematic body makes it.
    fn hold_unpushable(&mut self, problem: &Problem) {
        let Moves { pace, low, high, .. } = &mut self.moves;
        let mut hold = |node: u32, extra: Length| {
            let member = &problem.members[self.member[node as usize] as usize];
            let (node, [least, most]) = (node as usize, member.limits.map(|limit| limit.get()[self.axis]));
            if !member.pushable {
                let own = [pace[node].min(ZERO), pace[node].max(ZERO)];
                let [from, to] =
                    if extra == ZERO { own } else { [low[node].min(extra), high[node].max(extra)] };
                (low[node], high[node]) = (from.max(least), to.min(most));
            }
        };
        (0..self.member.len() as u32).for_each(|node| hold(node, ZERO));
        let pushes =
            self.stops.iter().filter(|stop| stop.limit != ZERO && stop.positive == (stop.limit < ZERO));
        pushes.for_each(|stop| hold(stop.node, stop.limit));
    }

    /// Lets walls push, as far as there is room. A wall that finds none is left overlapping what it touches.
    fn make_way(&mut self) {
        let Moves { low, high, anchor, yields, .. } = &mut self.moves;
        yields.clear();
        yields.extend(self.stops.iter().map(|stop| {
            let node = stop.node as usize;
            (stop.node, stop.limit.clamp(low[node], high[node]))
        }));
        for (stop, &(node, limit)) in self.stops.iter().zip(&*yields) {
            let node = node as usize;
            if stop.positive {
                high[node] = high[node].min(limit);
            } else {
                low[node] = low[node].max(limit);
            }
        }
        propagate(&self.edges, low, high);
        for ((low, high), anchor) in low.iter_mut().zip(high).zip(anchor) {
            // Two walls that push against each other meet half way. Rounding down keeps every edge whole.
            let middle = Length::from_steps((*low + *high).steps() >> 1);
            (*low, *high) = (middle.min(*low), middle.max(*high));
            *anchor = ZERO.clamp(*low, *high);
        }
    }
}

fn propagate(edges: &[Edge], low: &mut [Length], high: &mut [Length]) {
    // An overlap that is being undone does not bound anything, as there may be no room to undo it.
    let firm = |edge: &&Edge| edge.gap >= ZERO;
    for &Edge { a, b, gap } in edges.iter().filter(firm) {
        low[b as usize] = low[b as usize].max(low[a as usize] - gap);
    }
    for &Edge { a, b, gap } in edges.iter().rev().filter(firm) {
        high[a as usize] = high[a as usize].min(high[b as usize] + gap);
    }
}

impl Moves {
    fn propagate(&mut self, edges: &[Edge]) {
        propagate(edges, &mut self.low, &mut self.high);
    }

    /// Moves the anchor so that it undoes overlaps as far as there is room, and asks no more of them.
    fn anchor_apart(&mut self, edges: &mut [Edge]) {
        let Self { anchor, low, high, .. } = self;
        for (a, b, gap) in edges.iter().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            anchor[b] = anchor[b].max(anchor[a] - gap).min(high[b]);
        }
        for (a, b, gap) in edges.iter().rev().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            anchor[a] = anchor[a].min(anchor[b] + gap).max(low[a]);
        }
        for edge in edges {
            edge.gap -= edge.slack(anchor).min(ZERO);
        }
    }

    fn merge(&mut self, edges: &[Edge], mass: &[f64]) {
        self.links.clear();
        self.links.extend((0..mass.len() as u32).map(|node| (node, ZERO)));
        self.blocks.clear();
        let nodes = mass.iter().zip(&self.pace).zip(self.low.iter().zip(&self.high));
        self.blocks.extend(nodes.map(|((&mass, pace), (&low, &high))| Block {
            mass,
            mean: pace.steps() as f64,
            low,
            high,
        }));
        for pass in 0..MERGE_PASSES {
            if pass % 2 == 0 {
                edges.iter().for_each(|edge| self.merge_across(edge));
            } else {
                edges.iter().rev().for_each(|edge| self.merge_across(edge));
            }
        }
        for node in 0..mass.len() {
            let (root, offset) = self.root(node as u32);
            self.moved[node] = self.moved[root] + offset;
        }
    }

    #[inline]
    fn root(&mut self, node: u32) -> (usize, Length) {
        let (mut root, mut offset) = self.links[node as usize];
        while let (parent, further) = self.links[root as usize]
            && parent != root
        {
            (root, offset) = (parent, offset + further);
        }
        self.links[node as usize] = (root, offset);
        (root as usize, offset)
    }

    #[inline]
    fn merge_across(&mut self, edge: &Edge) {
        let ((a, a_offset), (b, b_offset)) = (self.root(edge.a), self.root(edge.b));
        // With the edge closed, root `b` moves this much further than root `a`.
        let further = a_offset - b_offset - edge.gap;
        if a == b || self.moved[a] + further <= self.moved[b] {
            return;
        }
        // The heavier stays the root, which keeps the trees flat.
        let heavier = self.blocks[a].mass >= self.blocks[b].mass;
        let (root, child, further) = if heavier { (a, b, further) } else { (b, a, -further) };
        let (first, second) = (self.blocks[root], self.blocks[child]);
        let (low, high) = (first.low.max(second.low - further), first.high.min(second.high - further));
        if low <= high {
            let mean =
                weighted_mean((first.mean, first.mass), (second.mean - further.steps() as f64, second.mass));
            self.blocks[root] = Block { mass: first.mass + second.mass, mean, low, high };
            self.moved[root] = Length::nearest(mean).clamp(low, high);
            self.links[child] = (root as u32, further);
        }
    }

    fn shrink(&mut self, edges: &[Edge]) {
        let Self { moved, anchor, yields, .. } = self;
        // Two that come head on share the room by their speeds, so that neither direction is favoured.
        yields.clear();
        let mut collides = false;
        for edge in edges.iter().filter(|edge| edge.slack(moved) < ZERO) {
            let (a, b) = (edge.a as usize, edge.b as usize);
            let (a_eager, b_eager, room) = (moved[a] - anchor[a], anchor[b] - moved[b], edge.slack(anchor));
            if a_eager > ZERO && b_eager > ZERO {
                let share = Length::nearest(room.steps() as f64 * a_eager.ratio(a_eager + b_eager));
                yields.extend([(edge.a, anchor[a] + share), (edge.b, anchor[b] - (room - share))]);
            }
            collides = true;
        }
        if !collides {
            return;
        }
        for &(node, limit) in yields.iter() {
            let node = node as usize;
            if (limit - anchor[node]).abs() < (moved[node] - anchor[node]).abs() {
                moved[node] = limit;
            }
        }
        for (a, b, gap) in edges.iter().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            moved[b] = moved[b].max(anchor[b].min(moved[a] - gap));
        }
        for (a, b, gap) in edges.iter().rev().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            moved[a] = moved[a].min(moved[b] + gap);
        }
    }
}
