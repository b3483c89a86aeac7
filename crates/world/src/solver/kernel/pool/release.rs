//! Solves one group of constraints.
//!
//! Nodes that a constraint can hold together *pool* into a block with their mean velocity. Pooling is greedy and
//! can pull, so each block's constraints are then checked, and those past their limits are *released*. The two
//! alternate until nothing is released. That is quick, but it knows only one way through a block. So a group with
//! friction that is not done in a few rounds goes on by [splitting](super::split), which knows them all.
//!
//! Splitting is dear where a vast group shears all over, as a horde does. Nothing there is at rest, so nothing can
//! creep, and its friction is only *relaxed*, which may hold less than the limit but never more.

use super::blocks::Mean;
use super::split::Splitter;
use crate::solver::kernel::velocity_constraint::{ROUNDING, VelocityConstraint, WALL};
use crate::util::float::clamped;
use crate::util::forest::{Forest, Trees};

/// A group with more nodes than this is large.
const SMALL_GROUP: usize = 24;
const GROUP_RELEASES: usize = 48;
const LARGE_GROUP_RELEASES: usize = 4;
/// With more nodes than this, releasing seldom gets anywhere.
const HUGE_GROUP: usize = 64;
/// Parts that have split may run into others, and pool again. A split has the last word, so no limit is passed.
const SPLITS: usize = 8;
/// A group may churn if it has more nodes than this, and more than one in so many is overloaded.
const CHURNING_GROUP: usize = 512;
const RELAXATIONS: usize = 4;
/// Friction may change its mind for this many passes. Pooling goes on to its end.
const PASSES: usize = 64;

/// A node's part in finding the impulses through a block, which is a tree: leaves hand theirs on, and drop off.
#[derive(Clone, Copy, Debug, Default)]
struct Leaf {
    surplus: f64,
    gross: f64,
    degree: u32,
    /// Its constraints' indices, xored, which is the index once one is left.
    xored: u32,
}

#[derive(Debug, Default)]
pub(super) struct Releaser {
    forest: Forest<Mean>,
    leaves: Vec<Leaf>,
    open: Vec<u32>,
    splitter: Splitter,
}

impl Releaser {
    /// Makes room for a lane's nodes, and gives the wall of each constraint a node of its own after them.
    pub(super) fn prepare(&mut self, nodes: usize, constraints: &mut [(u32, VelocityConstraint)]) {
        let all = nodes + constraints.iter().filter(|(_, constraint)| constraint.b == WALL).count();
        self.forest.resize(all, Mean::default());
        self.leaves.resize(all, Leaf::default());
        let mut blocks = self.forest.trees(all);
        for (wall, (_, constraint)) in (nodes..).zip(constraints.iter_mut().filter(|(_, it)| it.b == WALL)) {
            constraint.b = wall as u32;
            blocks.isolate(
                wall,
                Mean { velocity: std::mem::take(&mut constraint.impulse), mass: f64::INFINITY },
            );
        }
    }

    /// Gives one group's `nodes` their velocities. Each of its items has the group's label first.
    pub(super) fn solve(
        &mut self,
        constraints: &mut [(u32, VelocityConstraint)],
        nodes: &[(u32, u32)],
        [mass, before]: [&[f64]; 2],
        velocity: &mut [f64],
    ) {
        let Self { forest, leaves, open, splitter } = self;
        let mut group =
            ContactGroup { blocks: forest.trees(leaves.len()), leaves, constraints, nodes, mass, before };
        group.solve(open, splitter);
        for &(_, node) in nodes {
            let root = group.blocks.root(node);
            velocity[node as usize] = group.blocks.weights[root].velocity;
        }
    }
}

/// Nodes that touch, directly or through each other.
struct ContactGroup<'a> {
    blocks: Trees<'a, Mean>,
    leaves: &'a mut [Leaf],
    /// Contacts first, and then friction constraints.
    constraints: &'a mut [(u32, VelocityConstraint)],
    nodes: &'a [(u32, u32)],
    mass: &'a [f64],
    before: &'a [f64],
}

impl ContactGroup<'_> {
    /// `open` is a buffer.
    fn solve(&mut self, open: &mut Vec<u32>, splitter: &mut Splitter) {
        let contacts = self.constraints.partition_point(|(_, constraint)| !constraint.is_friction());
        let has_friction = contacts < self.constraints.len();
        // Contacts go first, so that friction does not pin to the floor what a wall is pushing.
        let mut settle = |group: &mut Self, round| {
            group.settle(contacts, round, open)
                | (has_friction && group.settle(group.constraints.len(), round, open))
        };
        let releases = match self.nodes.len() {
            ..=SMALL_GROUP => GROUP_RELEASES,
            nodes if nodes <= HUGE_GROUP => LARGE_GROUP_RELEASES,
            _ => 0,
        };
        self.restart();
        settle(self, 0);
        for round in 1..=releases {
            if self.constraints.len() == 1 || !self.release() {
                return;
            }
            self.restart();
            self.resume();
            settle(self, round);
        }
        if !has_friction {
            return;
        }

        splitter.start(self.constraints, self.nodes, self.mass.len());
        for round in 1..=SPLITS {
            let blocks = &mut self.blocks;
            let velocity = |node| {
                let root = blocks.root(node);
                blocks.weights[root].velocity
            };
            splitter.load(self.constraints, [self.mass, self.before], velocity);
            if round == 1 && self.churns(contacts, splitter) {
                return self.relax(contacts, open);
            }
            if !splitter.split(self.constraints, self.mass) {
                return;
            }
            self.restart();
            self.resume();
            if round == SPLITS || !settle(self, round) {
                return;
            }
        }
    }

    /// Whether over a quarter of its friction slid to begin with, and pooling is far from having stopped that.
    fn churns(&self, contacts: usize, splitter: &Splitter) -> bool {
        let (nodes, frictions) = (self.nodes.len(), &self.constraints[contacts..]);
        let before = |node: u32| {
            self.before.get(node as usize).copied().unwrap_or(self.blocks.weights[node as usize].velocity)
        };
        let sliding = frictions.iter().filter(|(_, friction)| before(friction.a) != before(friction.b));
        nodes > CHURNING_GROUP
            && 4 * sliding.count() > frictions.len()
            && CHURNING_GROUP * splitter.overloaded() > nodes
    }

    /// Pools across contacts alone, and has friction pass what it can between those blocks, by Gauss-Seidel.
    fn relax(&mut self, contacts: usize, open: &mut Vec<u32>) {
        self.restart();
        for (_, constraint) in self.constraints.iter_mut() {
            (constraint.impulse, constraint.pooled) = (0.0, false);
        }
        self.settle(contacts, 0, open);
        open.clear();
        open.extend(contacts as u32..self.constraints.len() as u32);
        for _ in 0..RELAXATIONS {
            for &index in open.iter() {
                let friction = &mut self.constraints[index as usize].1;
                let (a, b) = (self.blocks.root(friction.a), self.blocks.root(friction.b));
                let (first, second) = (self.blocks.weights[a], self.blocks.weights[b]);
                if first.velocity != second.velocity {
                    let needed = friction.impulse + first.impulse_to_match(second);
                    let impulse = clamped(needed, friction.least, friction.most);
                    self.blocks.transfer(a, b, impulse - friction.impulse);
                    friction.impulse = impulse;
                }
            }
            open.reverse();
        }
        self.settle(contacts, 0, open);
    }

    fn restart(&mut self) {
        for &(_, node) in self.nodes {
            let index = node as usize;
            self.blocks.isolate(index, Mean { velocity: self.before[index], mass: self.mass[index] });
        }
    }

    /// Pools again across the constraints that were not released.
    fn resume(&mut self) {
        for (_, constraint) in self.constraints.iter().filter(|(_, constraint)| constraint.pooled) {
            let (a, b) = (self.blocks.root(constraint.a), self.blocks.root(constraint.b));
            if a != b && [a, b].iter().any(|&root| self.blocks.weights[root].mass.is_finite()) {
                self.blocks.pool(a, b);
            }
        }
        for (_, constraint) in self.constraints.iter().filter(|(_, constraint)| constraint.impulse != 0.0) {
            let (a, b) = (self.blocks.root(constraint.a), self.blocks.root(constraint.b));
            if a != b {
                self.blocks.transfer(a, b, constraint.impulse);
            }
        }
    }

    /// Pools across the first `count` constraints until none of them is strained. Passes alternate in direction.
    /// Returns whether any was.
    fn settle(&mut self, count: usize, round: usize, open: &mut Vec<u32>) -> bool {
        open.clear();
        open.extend((0..count as u32).filter(|&index| !self.constraints[index as usize].1.pooled));
        // Starting elsewhere each round keeps a ring of constraints from being pooled and released for ever.
        let start = round % open.len().max(1);
        open.rotate_left(start);
        let mut pass = 0;
        loop {
            let mut changed = false;
            open.retain(|&index| self.ease(index as usize, pass < PASSES, &mut changed));
            if !changed {
                return pass > 0;
            }
            open.reverse();
            pass += 1;
        }
    }

    /// Passes what it takes to bring a constraint's two blocks to one velocity, or as much as it can.
    /// Returns whether they are still two.
    #[inline]
    fn ease(&mut self, index: usize, may_slide: bool, changed: &mut bool) -> bool {
        let constraint = &mut self.constraints[index].1;
        let (a, b) = (self.blocks.root(constraint.a), self.blocks.root(constraint.b));
        let (first, second) = (self.blocks.weights[a], self.blocks.weights[b]);
        let closing = first.velocity - second.velocity;
        if !((closing > 0.0 && constraint.impulse < constraint.most)
            || (closing < 0.0 && constraint.impulse > constraint.least))
        {
            return a != b;
        }
        if constraint.is_friction() {
            let needed = constraint.impulse + first.impulse_to_match(second);
            let impulse = clamped(needed, constraint.least, constraint.most);
            if impulse != needed && (may_slide || needed.is_infinite()) {
                self.blocks.transfer(a, b, impulse - constraint.impulse);
                (constraint.impulse, *changed) = (impulse, true);
                return true;
            }
        } else if first.mass.is_infinite() && second.mass.is_infinite() {
            return false;
        }
        self.blocks.pool(a, b);
        (constraint.impulse, constraint.pooled, *changed) = (0.0, true, true);
        false
    }

    /// Releases each pooled constraint that holds more than it can. Returns whether any did.
    fn release(&mut self) -> bool {
        for &(_, node) in self.nodes {
            let (index, root) = (node as usize, self.blocks.root(node));
            let (mass, before, now) =
                (self.mass[index], self.before[index], self.blocks.weights[root].velocity);
            let gross = mass * (before.abs() + now.abs());
            self.leaves[index] = Leaf { surplus: mass * (before - now), gross, degree: 0, xored: 0 };
        }
        let leaves = &mut *self.leaves;
        for (index, (_, constraint)) in (0..).zip(self.constraints.iter()) {
            for (node, gained) in [(constraint.a, -constraint.impulse), (constraint.b, constraint.impulse)] {
                let leaf = &mut leaves[node as usize];
                (leaf.surplus, leaf.gross) = (leaf.surplus + gained, leaf.gross + gained.abs());
                leaf.degree = leaf.degree.wrapping_add(u32::from(constraint.pooled));
                leaf.xored ^= if constraint.pooled { index } else { 0 };
            }
        }

        let mut released = false;
        for &(_, mut node) in self.nodes {
            // A wall takes any surplus, so it never drops off.
            while (node as usize) < self.mass.len() && leaves[node as usize].degree == 1 {
                let leaf = std::mem::take(&mut leaves[node as usize]);
                let constraint = &mut self.constraints[leaf.xored as usize].1;
                let (sign, next) =
                    if node == constraint.a { (1.0, constraint.b) } else { (-1.0, constraint.a) };
                let (mut impulse, slack) = (sign * leaf.surplus, ROUNDING * leaf.gross);
                if impulse < constraint.least - slack || impulse > constraint.most + slack {
                    impulse = clamped(impulse, constraint.least, constraint.most);
                    (constraint.impulse, constraint.pooled, released) = (impulse, false, true);
                }
                let rest = &mut leaves[next as usize];
                (rest.surplus, rest.gross) = (rest.surplus + sign * impulse, rest.gross + leaf.gross);
                (rest.degree, rest.xored) = (rest.degree.wrapping_sub(1), rest.xored ^ leaf.xored);
                node = next;
            }
        }
        released
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contact_that_pooling_made_pull_is_released() {
        let mut constraints = [[0, 1], [0, 2]].map(|pair| (0, VelocityConstraint::contact(pair)));
        let (mut releaser, mut velocity) = (Releaser::default(), [0.0; 3]);
        releaser.prepare(3, &mut constraints);
        releaser.solve(
            &mut constraints,
            &[(0, 0), (0, 1), (0, 2)],
            [&[1.0; 3], &[6.0, 5.0, -8.0]],
            &mut velocity,
        );
        assert_eq!(velocity, [-1.0, 5.0, -1.0]);
        assert_eq!(constraints.map(|(_, contact)| contact.pooled), [false, true]);
    }
}
