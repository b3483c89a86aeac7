//! How far each node moves along a lane. When this is done, every edge holds exactly.
//!
//! Walls and reaches become a range for each node. Nodes that would collide merge into blocks that move by
//! their mean. Whatever still collides shrinks towards an *anchor*, a set of moves that is known to hold:
//! standing still, unless a kinematic body or an overlap forbids it. So this cannot fail.

use jostle_math::Length;

use super::lane::Lane;
use super::link::Constraint;
use super::merge::Blocks;
use super::problem::Problem;
use super::wall::WallConstraint;

const ZERO: Length = Length::ZERO;

#[derive(Debug, Default)]
pub(super) struct Moves {
    /// What each node would move if nothing were in the way.
    pub(super) pace: Vec<Length>,
    pub(super) moved: Vec<Length>,
    /// Any one node's move in its range leaves all the others room. Merging uses them up.
    pub(super) low: Vec<Length>,
    pub(super) high: Vec<Length>,
    anchor: Vec<Length>,
    pub(super) blocks: Blocks,
    yields: Vec<(u32, Length)>,
}

impl WallConstraint {
    /// Whether standing still would break it.
    #[inline]
    fn pushes(&self) -> bool {
        if self.positive { self.limit < ZERO } else { self.limit > ZERO }
    }
}

impl Lane {
    pub(super) fn solve_moves(&mut self, problem: &Problem) {
        self.confine(problem);
        let Moves { pace, moved, low, high, blocks, .. } = &mut self.moves;
        moved.clear();
        let ranges = low.iter().zip(&*high);
        moved.extend(pace.iter().zip(ranges).map(|(&pace, (&low, &high))| low.max(high.min(pace))));
        blocks.clear();
        if self.edges.iter().any(|edge| edge.slack(moved) < ZERO) {
            blocks.merge(&self.edges, &self.mass, pace, [low, high], moved, problem.is_crowd);
            if self.moves.share_room(&self.edges) {
                self.moves.shrink(&self.edges);
            }
        }
    }

    /// Cuts the moves back to fit new edges and stops. If some were `retracted`, the anchor may be out of date.
    pub(super) fn refit_moves(&mut self, problem: &Problem, retracted: bool) {
        let old_edges = self.sorted_edges();
        let mut disturbed =
            retracted || problem.parting.is_some() || self.stops.iter().any(WallConstraint::pushes);
        if disturbed {
            self.tidy_edges();
            let moves = &mut self.moves;
            for (member, &node) in (0..).zip(&self.node) {
                [moves.low[node as usize], moves.high[node as usize]] = problem.limits(member, self.axis);
            }
            self.confine(problem);
        }
        if problem.parting.is_some() {
            self.moves.clamp_to_ranges();
        }
        // The same for an island whether or not a wall pushes in some other island of the batch.
        let Moves { moved, anchor, .. } = &mut self.moves;
        for stop in &self.stops {
            let node = stop.node as usize;
            let stopped = if stop.positive {
                moved[node].min(stop.limit.max(anchor[node]))
            } else {
                moved[node].max(stop.limit.min(anchor[node]))
            };
            disturbed |= std::mem::replace(&mut moved[node], stopped) != stopped;
        }
        // The old edges still hold, unless something has moved.
        let collides = self.moves.share_room(&self.edges[if disturbed { 0 } else { old_edges }..]);
        self.tidy_edges();
        if collides {
            self.moves.trim(&self.edges);
        }
    }

    /// Narrows the ranges from each node's reach, and finds the anchor.
    fn confine(&mut self, problem: &Problem) {
        if problem.any.unpushable {
            self.hold_unpushable(problem);
        }
        // At first no wall may do more than stop a body, so standing still is within every range.
        let Self { moves, stops, edges, .. } = self;
        let (low, high, mut pushed) = (moves.low.as_mut_slice(), moves.high.as_mut_slice(), false);
        for stop in stops.iter() {
            let node = stop.node as usize;
            if stop.positive {
                high[node] = high[node].min(stop.limit.max(ZERO));
            } else {
                low[node] = low[node].max(stop.limit.min(ZERO));
            }
            pushed |= stop.pushes();
        }
        propagate(edges, low, high);
        moves.anchor.fill(ZERO);
        if pushed {
            moves.make_way(stops, edges);
        }
        if problem.parting.is_some() {
            moves.anchor_apart(edges);
        }
    }

    /// An unpushable body goes no further than its own move, or than a kinematic body makes it.
    fn hold_unpushable(&mut self, problem: &Problem) {
        let is_held = |member: u32| !problem.properties(member).pushable;
        let Moves { pace, low, high, .. } = &mut self.moves;
        for (node, _) in self.member.iter().enumerate().filter(|&(_, &member)| is_held(member)) {
            (low[node], high[node]) =
                (low[node].max(pace[node].min(ZERO)), high[node].min(pace[node].max(ZERO)));
        }
        let mut allow = |member: u32, [from, to]: [Length; 2]| {
            let (node, [least, most]) =
                (self.node[member as usize] as usize, problem.limits(member, self.axis));
            (low[node], high[node]) = (low[node].min(from).max(least), high[node].max(to).min(most));
        };
        for stop in self.stops.iter().filter(|stop| stop.pushes()) {
            allow(self.member[stop.node as usize], [stop.limit; 2]);
        }
        // Two that nothing can push would otherwise stay inside each other.
        let pairs = problem.parting.into_iter().flatten().map(|parting| parting.members);
        for member in pairs.filter(|pair| pair.iter().all(|&member| is_held(member))).flatten() {
            allow(member, [-Length::MAX, Length::MAX]);
        }
    }
}

/// An overlap that is being undone bounds nothing, as there may be no room to undo it.
fn propagate(edges: &[Constraint], low: &mut [Length], high: &mut [Length]) {
    let high = &mut high[..low.len()];
    // The two passes are independent, so each hides the other's wait for memory.
    for (forward, back) in edges.iter().zip(edges.iter().rev()) {
        let (a, b) = (forward.a as usize, forward.b as usize);
        low[b] = low[b].max(low[a] - forward.gap.max(ZERO));
        let (a, b) = (back.a as usize, back.b as usize);
        high[a] = high[a].min(high[b] + back.gap.max(ZERO));
    }
}

impl Moves {
    pub(super) fn resize(&mut self, nodes: usize) {
        for column in [&mut self.pace, &mut self.low, &mut self.high, &mut self.anchor] {
            column.resize(nodes, ZERO);
        }
    }

    fn clamp_to_ranges(&mut self) {
        for ((moved, &low), &high) in self.moved.iter_mut().zip(&self.low).zip(&self.high) {
            *moved = low.max(high.min(*moved));
        }
    }

    /// Lets walls push, as far as there is room. A wall that finds none is left overlapping what it touches.
    fn make_way(&mut self, stops: &[WallConstraint], edges: &[Constraint]) {
        let Self { low, high, anchor, yields, .. } = self;
        yields.clear();
        yields.extend(
            stops
                .iter()
                .map(|stop| (stop.node, stop.limit.clamp(low[stop.node as usize], high[stop.node as usize]))),
        );
        for (stop, &(node, limit)) in stops.iter().zip(&*yields) {
            let node = node as usize;
            if stop.positive {
                high[node] = high[node].min(limit);
            } else {
                low[node] = low[node].max(limit);
            }
        }
        propagate(edges, low, high);
        for ((low, high), anchor) in low.iter_mut().zip(high).zip(anchor) {
            // Two walls that push against each other meet half way. Rounding down keeps every edge whole.
            let middle = Length::from_steps((*low + *high).steps() >> 1);
            (*low, *high) = (middle.min(*low), middle.max(*high));
            *anchor = ZERO.clamp(*low, *high);
        }
    }

    /// Moves the anchor so that it undoes overlaps as far as there is room, and asks no more of them.
    fn anchor_apart(&mut self, edges: &mut [Constraint]) {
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

    /// Two that come head on share the room by their speeds, so that neither direction is favoured. Returns
    /// whether any of the edges collided.
    fn share_room(&mut self, edges: &[Constraint]) -> bool {
        let (moved, anchor, yields) = (self.moved.as_mut_slice(), self.anchor.as_slice(), &mut self.yields);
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
        for &(node, limit) in yields.iter() {
            let node = node as usize;
            if (limit - anchor[node]).abs() < (moved[node] - anchor[node]).abs() {
                moved[node] = limit;
            }
        }
        collides
    }

    /// Cuts back whatever collides.
    fn shrink(&mut self, edges: &[Constraint]) {
        let moved = self.moved.as_mut_slice();
        let anchor = &self.anchor[..moved.len()];
        for (a, b, gap) in edges.iter().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            moved[b] = moved[b].max(anchor[b].min(moved[a] - gap));
        }
        for (a, b, gap) in edges.iter().rev().map(|edge| (edge.a as usize, edge.b as usize, edge.gap)) {
            moved[a] = moved[a].min(moved[b] + gap);
        }
    }

    /// The same as [`shrink`](Self::shrink), and quicker if few collide.
    fn trim(&mut self, edges: &[Constraint]) {
        let moved = self.moved.as_mut_slice();
        for edge in edges {
            if edge.slack(moved) < ZERO {
                let (a, b) = (edge.a as usize, edge.b as usize);
                moved[b] = moved[b].max(self.anchor[b].min(moved[a] - edge.gap));
            }
        }
        for edge in edges.iter().rev() {
            if edge.slack(moved) < ZERO {
                moved[edge.a as usize] = moved[edge.b as usize] + edge.gap;
            }
        }
    }
}
