//! The nearest velocities, in energy, that contacts and friction allow.
//!
//! A *joint* passes momentum between two nodes, within limits: a contact only pushes, and friction gives
//! way. Nodes that a joint can hold together *pool* into a block with their mean velocity. Pooling is
//! greedy and can pull, so each block's joints are then checked, and those past their limits are released.
//! The two alternate until nothing is released; a crowd stops sooner. Wherever it stops, momentum is kept
//! and energy has not grown.

use super::exchange::Ranges;
use super::rank::counting_sort;
use crate::float::{clamped, weighted_mean};
use crate::union_find::UnionFind;

/// A group with more nodes than this is a crowd.
const GROUP: usize = 24;
const GROUP_RELEASES: usize = 48;
const CROWD_RELEASES: usize = 4;
/// Friction may change its mind for this many passes. Pooling goes on to its end.
const PASSES: usize = 64;
/// A flow is past its limit only by more than the rounding of the sum that gave it.
const ROUNDING: f64 = 1e-13;
/// In place of a node, until the wall is given one.
const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub(super) a: u32,
    b: u32,
    /// The least and most momentum that can pass from `a` to `b`.
    least: f64,
    most: f64,
    /// What passes, unless it is `pooled`. Until the wall has a node, that wall's velocity.
    flow: f64,
    pooled: bool,
}

impl Joint {
    pub(super) fn grip(a: u32, b: u32, most: f64) -> Self {
        Self { a: a.min(b), b: a.max(b), least: -most, most, flow: 0.0, pooled: false }
    }

    pub(super) fn wall_grip(node: u32, velocity: f64, most: f64) -> Self {
        Self { flow: velocity, ..Self::grip(node, WALL, most) }
    }

    pub(super) fn slides(&self, velocity: &[f64]) -> bool {
        velocity[self.a as usize] != if self.b == WALL { self.flow } else { velocity[self.b as usize] }
    }

    fn contact([a, b]: [u32; 2]) -> Self {
        Self { a, b, least: 0.0, most: f64::INFINITY, flow: 0.0, pooled: false }
    }

    /// The contacts of a node with the walls that it touches.
    fn braces(node: u32, walls: &Ranges) -> impl Iterator<Item = Self> {
        let above = Self { flow: walls.high[node as usize], ..Self::contact([node, WALL]) };
        let below = Self { flow: walls.low[node as usize], least: f64::NEG_INFINITY, most: 0.0, ..above };
        [below, above].into_iter().filter(|joint| joint.flow.is_finite())
    }

    fn is_grip(&self) -> bool {
        self.least.is_finite() && self.most.is_finite()
    }
}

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
pub(super) struct Pool {
    troubled: Vec<u32>,

    groups: UnionFind,
    /// By a group's root.
    labels: Vec<u32>,
    /// Each joint and each node, with its group's label.
    joints: Vec<(u32, Joint)>,
    members: Vec<(u32, u32)>,
    spare: (Vec<(u32, Joint)>, Vec<(u32, u32)>, Vec<u32>),
    blocks: Blocks,
}

#[derive(Debug, Default)]
struct Blocks {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    /// The joints that may still join two blocks.
    open: Vec<u32>,
}

impl Pool {
    /// Names the nodes whose groups the next [`solve`](Self::solve) works on. Returns whether there are any.
    pub(super) fn trouble(&mut self, nodes: impl Iterator<Item = u32>) -> bool {
        self.troubled.clear();
        self.troubled.extend(nodes);
        !self.troubled.is_empty()
    }

    /// Solves, from the velocities `before`, each group that has a troubled node. `walls` is what each node's
    /// own walls allow.
    pub(super) fn solve(
        &mut self,
        contacts: &[[u32; 2]],
        grips: &mut [Joint],
        walls: &Ranges,
        mass: &[f64],
        before: &[f64],
        velocity: &mut [f64],
    ) {
        grips.sort_unstable_by_key(|grip| (grip.a, grip.b, grip.most.to_bits(), grip.flow.to_bits()));
        self.sort_into_groups(contacts, grips, walls);

        let Self { joints, members, blocks, .. } = self;
        blocks.nodes.resize(mass.len(), Node::default());
        for (_, joint) in joints.iter_mut().filter(|(_, joint)| joint.b == WALL) {
            joint.b = blocks.nodes.len() as u32;
            blocks.nodes.push(Node {
                velocity: std::mem::take(&mut joint.flow),
                mass: f64::INFINITY,
                parent: joint.b,
            });
        }
        blocks.leaves.resize(blocks.nodes.len(), Leaf::default());
        for (joints, members) in
            joints.chunk_by_mut(|a, b| a.0 == b.0).zip(members.chunk_by(|a, b| a.0 == b.0))
        {
            let mut group = Group { blocks, joints, members, mass, before };
            group.solve();
            for &(_, node) in members {
                let root = blocks.root(node);
                velocity[node as usize] = blocks.nodes[root].velocity;
            }
        }
    }

    fn sort_into_groups(&mut self, contacts: &[[u32; 2]], grips: &[Joint], walls: &Ranges) {
        let Self { troubled, groups, labels, joints, members, spare, .. } = self;
        let (contacts, nodes) = (contacts.iter().copied(), walls.low.len());
        groups.reset(nodes);
        let between_nodes = grips.iter().filter(|grip| grip.b != WALL).map(|grip| [grip.a, grip.b]);
        contacts.clone().chain(between_nodes).for_each(|[a, b]| groups.join(a, b));
        labels.clear();
        labels.resize(nodes, u32::MAX);
        let mut count = 0;
        for &node in troubled.iter() {
            let label = &mut labels[groups.root(node)];
            if *label == u32::MAX {
                (*label, count) = (count, count + 1);
            }
        }

        members.clear();
        for node in 0..nodes as u32 {
            let label = labels[groups.root(node)];
            labels[node as usize] = label;
            members.extend((label != u32::MAX).then_some((label, node)));
        }
        let braces = members.iter().flat_map(|&(_, node)| Joint::braces(node, walls));
        let all = contacts.map(Joint::contact).chain(braces).chain(grips.iter().copied());
        joints.clear();
        joints.extend(
            all.map(|joint| (labels[joint.a as usize], joint)).filter(|&(label, _)| label != u32::MAX),
        );
        counting_sort(joints, &mut spare.0, &mut spare.2, count as usize, |&(label, _)| label as usize);
        counting_sort(members, &mut spare.1, &mut spare.2, count as usize, |&(label, _)| label as usize);
    }
}

impl Blocks {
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
struct Group<'a> {
    blocks: &'a mut Blocks,
    /// Contacts first, and then grips.
    joints: &'a mut [(u32, Joint)],
    members: &'a [(u32, u32)],
    mass: &'a [f64],
    before: &'a [f64],
}

impl Group<'_> {
    fn solve(&mut self) {
        let contacts = self.joints.partition_point(|(_, joint)| !joint.is_grip());
        let has_friction = contacts < self.joints.len();
        let releases = match self.members.len() {
            _ if self.joints.len() == 1 => 0,
            ..=GROUP => GROUP_RELEASES,

            _ => CROWD_RELEASES,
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
