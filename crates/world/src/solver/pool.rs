//! The nearest velocities, in energy, that contacts and friction allow. This sorts the joints into groups
//! that touch, and has those that need it solved.

use super::joint::{VelocityConstraint, WALL};
use super::ranges::Ranges;
use super::release::{Group, Pooled};
use crate::util::sort::CountingSort;
use crate::util::union_find::UnionFind;

#[derive(Debug, Default)]
pub(super) struct Pool {
    troubled: Vec<u32>,
    groups: UnionFind,
    /// By a group's root.
    labels: Vec<u32>,
    /// Each joint and each node, with its group's label.
    joints: Vec<(u32, VelocityConstraint)>,
    members: Vec<(u32, u32)>,
    joint_sort: CountingSort<(u32, VelocityConstraint)>,
    member_sort: CountingSort<(u32, u32)>,
    blocks: Pooled,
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
        grips: &mut [VelocityConstraint],
        walls: Option<&Ranges>,
        mass: &[f64],
        before: &[f64],
        velocity: &mut [f64],
    ) {
        grips.sort_unstable_by_key(|grip| (grip.a, grip.b, grip.most.to_bits(), grip.flow.to_bits()));
        self.sort_into_groups(contacts, grips, walls, mass.len());

        let Self { joints, members, blocks, .. } = self;
        blocks.prepare(mass.len(), joints);
        for (joints, members) in
            joints.chunk_by_mut(|a, b| a.0 == b.0).zip(members.chunk_by(|a, b| a.0 == b.0))
        {
            Group { blocks, joints, members, mass, before }.solve();
            for &(_, node) in members {
                velocity[node as usize] = blocks.velocity(node);
            }
        }
    }

    fn sort_into_groups(
        &mut self,
        contacts: &[[u32; 2]],
        grips: &[VelocityConstraint],
        walls: Option<&Ranges>,
        nodes: usize,
    ) {
        let Self { troubled, groups, labels, joints, members, .. } = self;
        let contacts = contacts.iter().copied();
        groups.reset(nodes);
        let between_nodes = grips.iter().filter(|grip| grip.b != WALL).map(|grip| [grip.a, grip.b]);
        contacts.clone().chain(between_nodes.clone()).for_each(|[a, b]| groups.join(a, b));
        labels.clear();
        labels.resize(nodes, u32::MAX);
        let mut count = 0;
        for &node in troubled.iter() {
            let label = &mut labels[groups.root(node)];
            if *label == u32::MAX {
                (*label, count) = (count, count + 1);
            }
        }

        for node in contacts.clone().chain(between_nodes).flatten() {
            labels[node as usize] = labels[groups.root(node)];
        }
        members.clear();
        members.extend(labels.iter().copied().zip(0..).filter(|&(label, _)| label != u32::MAX));
        let braces = walls
            .into_iter()
            .flat_map(|walls| members.iter().flat_map(|&(_, node)| VelocityConstraint::braces(node, walls)));
        let all = contacts.map(VelocityConstraint::contact).chain(braces).chain(grips.iter().copied());
        joints.clear();
        joints.extend(
            all.map(|joint| (labels[joint.a as usize], joint)).filter(|&(label, _)| label != u32::MAX),
        );
        self.joint_sort.sort(joints, count as usize, |&(label, _)| label as usize);
        self.member_sort.sort(members, count as usize, |&(label, _)| label as usize);
    }
}
