//! The nearest velocities, in energy, that contacts and friction allow. This sorts the constraints into
//! groups that touch, and solves the selected ones.

mod blocks;
mod flow;
mod release;
mod split;

use self::release::Releaser;
use super::velocity_constraint::{VelocityConstraint, WALL};
use super::velocity_ranges::VelocityRanges;
use crate::util::forest::Sets;
use crate::util::sort::CountingSort;

#[derive(Debug, Default)]
pub(super) struct Pool {
    selected: Vec<u32>,
    groups: Sets,
    /// By a group's root.
    labels: Vec<u32>,
    /// Each constraint and each node, with its group's label.
    constraints: Vec<(u32, VelocityConstraint)>,
    labelled: Vec<(u32, u32)>,
    constraint_sort: CountingSort<(u32, VelocityConstraint)>,
    node_sort: CountingSort<(u32, u32)>,
    releaser: Releaser,
}

impl Pool {
    /// Names the nodes whose groups the next [`solve`](Self::solve) works on. Returns whether there are any.
    pub(super) fn select(&mut self, nodes: impl Iterator<Item = u32>) -> bool {
        self.selected.clear();
        self.selected.extend(nodes);
        !self.selected.is_empty()
    }

    /// Solves, from the velocities `before`, each group that has a selected node. `walls` is what each node's
    /// own walls allow.
    pub(super) fn solve(
        &mut self,
        pairs: &[[u32; 2]],
        frictions: &[VelocityConstraint],
        walls: Option<&VelocityRanges>,
        mass: &[f64],
        before: &[f64],
        velocity: &mut [f64],
    ) {
        self.sort_into_groups(pairs, frictions, walls, mass.len());

        let Self { constraints, labelled, releaser, .. } = self;
        releaser.prepare(mass.len(), constraints);
        for (constraints, labelled) in
            constraints.chunk_by_mut(|a, b| a.0 == b.0).zip(labelled.chunk_by(|a, b| a.0 == b.0))
        {
            releaser.solve(constraints, labelled, [mass, before], velocity);
        }
    }

    fn sort_into_groups(
        &mut self,
        pairs: &[[u32; 2]],
        frictions: &[VelocityConstraint],
        walls: Option<&VelocityRanges>,
        nodes: usize,
    ) {
        let Self { selected, groups, labels, constraints, labelled, .. } = self;
        let pairs = pairs.iter().copied();
        let mut groups = groups.singletons(nodes);
        let between_nodes =
            frictions.iter().filter(|friction| friction.b != WALL).map(|friction| [friction.a, friction.b]);
        pairs.clone().chain(between_nodes.clone()).for_each(|pair| groups.join(pair));
        labels.clear();
        labels.resize(nodes, u32::MAX);
        let mut count = 0;
        for &node in selected.iter() {
            let label = &mut labels[groups.root(node)];
            if *label == u32::MAX {
                (*label, count) = (count, count + 1);
            }
        }

        for node in pairs.clone().chain(between_nodes).flatten() {
            labels[node as usize] = labels[groups.root(node)];
        }
        labelled.clear();
        labelled.extend(labels.iter().copied().zip(0..).filter(|&(label, _)| label != u32::MAX));
        let wall_contacts = walls
            .into_iter()
            .flat_map(|walls| labelled.iter().flat_map(|&(_, node)| VelocityConstraint::walls(node, walls)));
        let all =
            pairs.map(VelocityConstraint::contact).chain(wall_contacts).chain(frictions.iter().copied());
        constraints.clear();
        constraints.extend(
            all.map(|constraint| (labels[constraint.a as usize], constraint))
                .filter(|&(label, _)| label != u32::MAX),
        );
        self.constraint_sort.sort(constraints, count as usize, |&(label, _)| label as usize);
        self.node_sort.sort(labelled, count as usize, |&(label, _)| label as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two nodes of mass 1 and 3, at 8 and at rest, with friction between them and then with a wall at rest.
    fn rubbed(between: f64, on_wall: f64) -> [f64; 2] {
        let frictions =
            [VelocityConstraint::friction(0, 1, between), VelocityConstraint::wall_friction(1, 0.0, on_wall)];
        let (mut pool, mut velocity) = (Pool::default(), [8.0, 0.0]);
        pool.select([0].into_iter());
        pool.solve(&[], &frictions, None, &[1.0, 3.0], &[8.0, 0.0], &mut velocity);
        velocity
    }

    #[test]
    fn friction_holds_up_to_its_limit_and_no_further() {
        assert_eq!(rubbed(100.0, 100.0), [0.0, 0.0]);
        assert_eq!(rubbed(100.0, 4.0), [1.0, 1.0]);
        assert_eq!(rubbed(3.0, 100.0), [5.0, 0.0]);
        assert_eq!(rubbed(4.0, 1.0), [4.0, 1.0]);
    }

    #[test]
    fn a_churning_group_keeps_its_momentum_and_no_friction_passes_its_limit() {
        const NODES: u32 = 2000;
        let before = Vec::from_iter((0..NODES).map(|node| f64::from(node * 7919 % 101) / 25.0));
        let links = (0..NODES).flat_map(|node| [1, 45].map(|on| (node, (node + on) % NODES)));
        let frictions = Vec::from_iter(links.map(|(a, b)| VelocityConstraint::friction(a, b, 0.4)));
        let (mut pool, mut velocity) = (Pool::default(), before.clone());
        pool.select([0].into_iter());
        pool.solve(&[], &frictions, None, &[1.0; NODES as usize], &before, &mut velocity);

        let energy = |speeds: &[f64]| speeds.iter().map(|speed| speed * speed).sum::<f64>();
        assert!((velocity.iter().sum::<f64>() - before.iter().sum::<f64>()).abs() < 1e-9);
        assert!(energy(&velocity) < 0.85 * energy(&before));
        assert!(velocity.iter().zip(&before).all(|(now, before)| (now - before).abs() <= 4.0 * 0.4 + 1e-9));
    }

    #[test]
    fn a_group_that_is_not_selected_is_left_alone() {
        let (mut pool, before) = (Pool::default(), [2.0, 0.0, 4.0, 0.0]);
        let mut velocity = before;
        pool.select([3].into_iter());
        pool.solve(&[[0, 1], [2, 3]], &[], None, &[1.0; 4], &before, &mut velocity);
        assert_eq!(velocity, [2.0, 0.0, 2.0, 2.0]);
    }
}
