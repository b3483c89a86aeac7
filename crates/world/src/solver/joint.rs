//! Passes momentum between two nodes, within limits: a contact only pushes, and friction gives way.

use super::ranges::Ranges;

/// In place of a node, until the wall is given one.
pub(super) const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct VelocityConstraint {
    pub(super) a: u32,
    pub(super) b: u32,
    /// The least and most momentum that can pass from `a` to `b`.
    pub(super) least: f64,
    pub(super) most: f64,
    /// What passes, unless it is `pooled`. Until the wall has a node, that wall's velocity.
    pub(super) flow: f64,
    pub(super) pooled: bool,
}

impl VelocityConstraint {
    pub(super) fn grip(a: u32, b: u32, most: f64) -> Self {
        Self { a: a.min(b), b: a.max(b), least: -most, most, flow: 0.0, pooled: false }
    }

    pub(super) fn wall_grip(node: u32, velocity: f64, most: f64) -> Self {
        Self { flow: velocity, ..Self::grip(node, WALL, most) }
    }

    pub(super) fn slides(&self, velocity: &[f64]) -> bool {
        velocity[self.a as usize] != if self.b == WALL { self.flow } else { velocity[self.b as usize] }
    }

    pub(super) fn contact([a, b]: [u32; 2]) -> Self {
        Self { a, b, least: 0.0, most: f64::INFINITY, flow: 0.0, pooled: false }
    }

    /// The contacts of a node with the walls that it touches.
    pub(super) fn braces(node: u32, walls: &Ranges) -> impl Iterator<Item = Self> {
        let above = Self { flow: walls.high[node as usize], ..Self::contact([node, WALL]) };
        let below = Self { flow: walls.low[node as usize], least: f64::NEG_INFINITY, most: 0.0, ..above };
        [below, above].into_iter().filter(|joint| joint.flow.is_finite())
    }

    pub(super) fn is_grip(&self) -> bool {
        self.least.is_finite() && self.most.is_finite()
    }
}
