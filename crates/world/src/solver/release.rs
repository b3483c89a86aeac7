//! Solves one group of joints.
//!
//! Nodes that a joint can hold together *pool* into a block with their mean velocity. Pooling is greedy and
//! can pull, so each block's joints are then checked, and those past their limits are *released*. The two
//! alternate until nothing is released; a large group stops sooner. Wherever it stops, momentum is kept and energy
//! has not grown.

use super::joint::{VelocityConstraint, WALL};
use crate::util::float::{clamped, weighted_mean};

/// A group with more nodes than this is large.
const GROUP: usize = 24;
const GROUP_RELEASES: usize = 48;
const LARGE_GROUP_RELEASES: usize = 4;
/// Friction may change its mind for this many passes. Pooling goes on to its end.
const PASSES: usize = 64;
/// A flow is past its limit only by more than the rounding of the sum that gave it.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Of its block, if it is the root. A wall's mass is infinite.
    velocity: f64,
    mass: f64,
    parent: u32,
}

/// A node's part in finding the flows through a block, which is a tree: leaves hand theirs on, and drop off.
#[derive(Clone, Copy, Debug, Default)]
struct Leaf {
    surplus: f64,
    gross: f64,
    joints: u32,
    /// Its joints' indices, xored, which is the index once one is left.
    joint: u32,
}

#[derive(Debug, Default)]
pub(super) struct Pooled {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    /// The joints that may still join two blocks.
    open: Vec<u32>,
}

impl Pooled {
    /// Makes room for a lane's nodes, and gives the wall of each joint a node of its own after them.
    pub(super) fn prepare(&mut self, nodes: usize, joints: &mut [(u32, VelocityConstraint)]) {
        self.nodes.resize(nodes, Node::default());
        for (_, joint) in joints.iter_mut().filter(|(_, joint)| joint.b == WALL) {
            joint.b = self.nodes.len() as u32;
            self.nodes.push(Node {
                velocity: std::mem::take(&mut joint.flow),
                mass: f64::INFINITY,
                parent: joint.b,
            });
        }
        self.leaves.resize(self.nodes.len(), Leaf::default());
    }

    pub(super) fn velocity(&mut self, node: u32) -> f64 {
        let root = self.root(node);
        self.nodes[root].velocity
    }

    #[inline]
    fn root(&mut self, node: u32) -> usize {
        let mut root = self.nodes[node as usize].parent;
        while self.nodes[root as usize].parent != root {
            root = self.nodes[root as usize].parent;
        }
        self.nodes[node as usize].parent = root;
        root as usize
    }

    /// The heavier stays the root, which keeps the trees flat and a wall at the root of its block.
    #[inline]
    fn pool(&mut self, a: usize, b: usize) {
        let (root, child) = if self.nodes[a].mass >= self.nodes[b].mass { (a, b) } else { (b, a) };
        let (first, second) = (self.nodes[root], self.nodes[child]);
        self.nodes[root].velocity =
            weighted_mean((first.velocity, first.mass), (second.velocity, second.mass));
        self.nodes[root].mass += second.mass;
        self.nodes[child].parent = root as u32;
    }

    #[inline]
    fn pass(&mut self, from: usize, to: usize, momentum: f64) {
        self.nodes[from].velocity -= momentum / self.nodes[from].mass;
        self.nodes[to].velocity += momentum / self.nodes[to].mass;
    }
}

/// Nodes that touch, directly or through each other.
pub(super) struct Group<'a> {
    pub(super) blocks: &'a mut Pooled,
    /// Contacts first, and then grips.
    pub(super) joints: &'a mut [(u32, VelocityConstraint)],
    pub(super) members: &'a [(u32, u32)],
    pub(super) mass: &'a [f64],
    pub(super) before: &'a [f64],
}

impl Group<'_> {
    pub(super) fn solve(&mut self) {
        let contacts = self.joints.partition_point(|(_, joint)| !joint.is_grip());
        let has_friction = contacts < self.joints.len();
        let releases = match self.members.len() {
            _ if self.joints.len() == 1 => 0,
            ..=GROUP => GROUP_RELEASES,

            _ => LARGE_GROUP_RELEASES,
        };
        self.restart();
        for round in 0.. {
            // Contacts go first, so that friction does not pin to the floor what a wall is pushing.
            self.settle(contacts, round);
            if has_friction {
                self.settle(self.joints.len(), round);
            }
            if round == releases || !self.release() {
                return;
            }
            self.restart();
            self.resume();
        }
    }

    fn restart(&mut self) {
        for &(_, node) in self.members {
            let index = node as usize;
            self.blocks.nodes[index] =
                Node { velocity: self.before[index], mass: self.mass[index], parent: node };
        }
    }

    /// Pools again across the joints that were not released.
    fn resume(&mut self) {
        for (_, joint) in self.joints.iter().filter(|(_, joint)| joint.pooled) {
            let (a, b) = (self.blocks.root(joint.a), self.blocks.root(joint.b));
            self.blocks.pool(a, b);
        }
        for (_, joint) in self.joints.iter().filter(|(_, joint)| joint.flow != 0.0) {
            let (a, b) = (self.blocks.root(joint.a), self.blocks.root(joint.b));
            if a != b {
                self.blocks.pass(a, b, joint.flow);
            }
        }
    }

    /// Pools across the first `count` joints until none of them is strained. Passes alternate in direction.
    fn settle(&mut self, count: usize, round: usize) {
        let mut open = std::mem::take(&mut self.blocks.open);
        open.clear();
        open.extend((0..count as u32).filter(|&index| !self.joints[index as usize].1.pooled));
        // Starting elsewhere each round keeps a ring of joints from being pooled and released for ever.
        let start = round % open.len().max(1);
        open.rotate_left(start);
        for pass in 0.. {
            let mut changed = false;
            open.retain(|&index| self.ease(index as usize, pass < PASSES, &mut changed));
            if !changed {
                break;
            }
            open.reverse();
        }
        self.blocks.open = open;
    }

    /// Passes what it takes to bring a joint's two blocks to one velocity, or as much as it can.
    /// Returns whether they are still two.
    #[inline]
    fn ease(&mut self, index: usize, may_slide: bool, changed: &mut bool) -> bool {
        let joint = &mut self.joints[index].1;
        let (a, b) = (self.blocks.root(joint.a), self.blocks.root(joint.b));
        let (first, second) = (self.blocks.nodes[a], self.blocks.nodes[b]);
        let closing = first.velocity - second.velocity;
        if !((closing > 0.0 && joint.flow < joint.most) || (closing < 0.0 && joint.flow > joint.least)) {
            return a != b;
        }
        if joint.is_grip() {
            let needed = joint.flow + closing / (1.0 / first.mass + 1.0 / second.mass);
            let flow = clamped(needed, joint.least, joint.most);
            if flow != needed && (may_slide || needed.is_infinite()) {
                self.blocks.pass(a, b, flow - joint.flow);
                (joint.flow, *changed) = (flow, true);
                return true;
            }
        } else if first.mass.is_infinite() && second.mass.is_infinite() {
            return false;
        }
        self.blocks.pool(a, b);
        (joint.flow, joint.pooled, *changed) = (0.0, true, true);
        false
    }

    /// Releases each pooled joint that holds more than it can. Returns whether any did.
    fn release(&mut self) -> bool {
        for &(_, node) in self.members {
            let (index, root) = (node as usize, self.blocks.root(node));
            let (mass, before, now) =
                (self.mass[index], self.before[index], self.blocks.nodes[root].velocity);
            let gross = mass * (before.abs() + now.abs());
            self.blocks.leaves[index] = Leaf { surplus: mass * (before - now), gross, joints: 0, joint: 0 };
        }
        let leaves = &mut self.blocks.leaves;
        for (index, (_, joint)) in (0..).zip(self.joints.iter()) {
            for (node, gained) in [(joint.a, -joint.flow), (joint.b, joint.flow)] {
                let leaf = &mut leaves[node as usize];
                (leaf.surplus, leaf.gross) = (leaf.surplus + gained, leaf.gross + gained.abs());
                leaf.joints = leaf.joints.wrapping_add(u32::from(joint.pooled));
                leaf.joint ^= if joint.pooled { index } else { 0 };
            }
        }

        let mut released = false;
        for &(_, mut node) in self.members {
            // A wall takes any surplus, so it never drops off.
            while (node as usize) < self.mass.len() && leaves[node as usize].joints == 1 {
                let leaf = std::mem::take(&mut leaves[node as usize]);
                let joint = &mut self.joints[leaf.joint as usize].1;
                let (sign, next) = if node == joint.a { (1.0, joint.b) } else { (-1.0, joint.a) };
                let (mut flow, slack) = (sign * leaf.surplus, ROUNDING * leaf.gross);
                if flow < joint.least - slack || flow > joint.most + slack {
                    flow = clamped(flow, joint.least, joint.most);
                    (joint.flow, joint.pooled, released) = (flow, false, true);
                }
                let rest = &mut leaves[next as usize];
                (rest.surplus, rest.gross) = (rest.surplus + sign * flow, rest.gross + leaf.gross);
                (rest.joints, rest.joint) = (rest.joints.wrapping_sub(1), rest.joint ^ leaf.joint);
                node = next;
            }
        }
        released
    }
}
