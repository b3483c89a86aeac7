//! Holds friction to its limit in a group of any size.
//!
//! Nodes of one velocity that touch are a block. It holds if the momentum that its nodes gained and lost can pass
//! through it within every constraint's limits. If not, it splits where that flow is stuck, and each part is tried
//! again at its own mean.

use super::flow::{Network, Pipe};
use crate::solver::kernel::velocity_constraint::{ROUNDING, VelocityConstraint};

/// Its nodes are a group's, numbered from 0, and then that group's walls.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    network: Network,
    /// By the lane's node.
    numbers: Vec<u32>,
    /// The lane's node that each is.
    nodes: Vec<u32>,
    ends: Vec<[u32; 2]>,
    velocity: Vec<f64>,
    /// The momentum that went through each, which bounds its rounding.
    gross: Vec<f64>,
    /// The blocks that are still to be tried, end to end, and where each starts.
    waiting: Vec<u32>,
    starts: Vec<usize>,
    block: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Splitter {
    /// Takes on a group, in a lane of so many `lane_nodes`. Each of its items has the group's label first.
    pub(super) fn start(
        &mut self,
        constraints: &[(u32, VelocityConstraint)],
        group: &[(u32, u32)],
        lane_nodes: usize,
    ) {
        let Self { network, numbers, nodes, ends, .. } = self;
        numbers.resize(lane_nodes, 0);
        nodes.clear();
        nodes.extend(group.iter().map(|&(_, node)| node));
        (0..).zip(&*nodes).for_each(|(number, &node)| numbers[node as usize] = number);
        network.first_wall = nodes.len() as u32;
        ends.clear();
        ends.extend(constraints.iter().map(|&(_, VelocityConstraint { a, b, .. })| {
            let wall = || {
                nodes.push(b);
                nodes.len() as u32 - 1
            };
            [numbers[a as usize], numbers.get(b as usize).copied().unwrap_or_else(wall)]
        }));
        network.connect(nodes.len(), ends);
        network.pipes.clear();
        network.pipes.extend(constraints.iter().map(|(_, constraint)| Pipe::shut(constraint.impulse)));
    }

    /// Opens the pipes within the blocks of these velocities, with the flows that they last had, and works out what that leaves over.
    pub(super) fn load(
        &mut self,
        constraints: &[(u32, VelocityConstraint)],
        [mass, before]: [&[f64]; 2],
        velocity_of: impl FnMut(u32) -> f64,
    ) {
        let Self {
            network: Network { pipes, surplus, first_wall, .. }, nodes, ends, velocity, gross, ..
        } = self;
        velocity.clear();
        velocity.extend(nodes.iter().copied().map(velocity_of));
        gross.clear();
        gross.resize(nodes.len(), 0.0);
        for (number, &node) in nodes[..*first_wall as usize].iter().enumerate() {
            let (mass, before, now) = (mass[node as usize], before[node as usize], velocity[number]);
            (surplus[number], gross[number]) = (mass * (before - now), mass * (before.abs() + now.abs()));
        }
        for ((pipe, &[a, b]), &(_, constraint)) in pipes.iter_mut().zip(&*ends).zip(constraints) {
            let (a, b, VelocityConstraint { least, most, impulse, .. }) =
                (a as usize, b as usize, constraint);
            *pipe =
                if velocity[a] == velocity[b] { Pipe { least, most, ..*pipe } } else { Pipe::shut(impulse) };
            (surplus[a], surplus[b]) = (surplus[a] - pipe.flow, surplus[b] + pipe.flow);
            gross[a] += pipe.flow.abs();
        }
    }

    /// How many nodes have more left over than all their own pipes could pass.
    pub(super) fn overloaded(&self) -> usize {
        (0..self.network.first_wall)
            .filter(|&node| self.network.excess(node) > ROUNDING * self.gross[node as usize])
            .count()
    }

    /// If any block that was loaded holds more than it can, rewrites the constraints for blocks that all hold, and
    /// returns true.
    pub(super) fn split(&mut self, constraints: &mut [(u32, VelocityConstraint)], mass: &[f64]) -> bool {
        self.block.clear();
        self.block.extend(0..self.nodes.len() as u32);
        self.is_listed.resize(self.nodes.len(), false);
        self.list_parts();

        let mut has_split = false;
        while let Some(start) = self.starts.pop() {
            self.block.clear();
            self.block.extend(self.waiting.drain(start..));
            self.level(mass);
            let gross: f64 = self.block.iter().map(|&node| self.gross[node as usize]).sum();
            if self.network.balance(&self.block, ROUNDING * gross) {
                self.list_parts();
                has_split = true;
            }
        }
        if has_split {
            for ((_, constraint), pipe) in constraints.iter_mut().zip(&self.network.pipes) {
                constraint.pooled = !pipe.is_shut();
                constraint.impulse = if pipe.is_shut() { pipe.flow } else { 0.0 };
            }
        }
        has_split
    }

    /// Brings the block to its mean, unless a wall sets its velocity.
    fn level(&mut self, mass: &[f64]) {
        let Self { network: Network { surplus, first_wall, .. }, nodes, block, .. } = self;
        if block.iter().all(|node| node < first_wall) {
            let mass = |node: u32| mass[nodes[node as usize] as usize];
            let total = block.iter().map(|&node| surplus[node as usize]).sum::<f64>();
            let change = total / block.iter().copied().map(mass).sum::<f64>();
            block.iter().for_each(|&node| surplus[node as usize] -= mass(node) * change);
        }
    }

    /// Has each part of the block that open pipes still join wait its turn.
    fn list_parts(&mut self) {
        let Self { network, waiting, starts, block, is_listed, .. } = self;
        block.iter().for_each(|&node| is_listed[node as usize] = false);
        for &first in block.iter() {
            let start = waiting.len();
            let mut is_new = |node: u32| !std::mem::replace(&mut is_listed[node as usize], true);
            waiting.extend(is_new(first).then_some(first));
            let mut next = start;
            while let Some(&node) = waiting.get(next) {
                let open =
                    network.links(node).iter().filter(|link| !network.pipes[link.pipe as usize].is_shut());
                waiting.extend(open.map(|link| link.to).filter(|&to| is_new(to)));
                next += 1;
            }
            if waiting.len() > start + 1 { starts.push(start) } else { waiting.truncate(start) }
        }
    }
}
