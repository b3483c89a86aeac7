//! Passes momentum between two nodes, within limits: a contact only pushes, and friction gives way.

use super::velocity_ranges::VelocityRanges;

/// In place of a node, until the wall is given one.
pub(crate) const WALL: u32 = u32::MAX;
/// An impulse is past its limit only by more than the rounding of the sum that gave it.
pub(super) const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Debug)]
pub(crate) struct VelocityConstraint {
    pub(crate) a: u32,
    pub(crate) b: u32,
    /// The least and most momentum that can pass from `a` to `b`.
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// What passes, unless it is `pooled`. Until the wall has a node, that wall's velocity.
    pub(crate) impulse: f64,
    pub(crate) pooled: bool,
}

impl VelocityConstraint {
    pub(crate) fn friction(a: u32, b: u32, most: f64) -> Self {
        Self { a, b, least: -most, most, impulse: 0.0, pooled: false }
    }

    pub(crate) fn wall_friction(node: u32, velocity: f64, most: f64) -> Self {
        Self { impulse: velocity, ..Self::friction(node, WALL, most) }
    }

    pub(crate) fn is_on_wall(&self) -> bool {
        self.b == WALL
    }

    pub(crate) fn slides(&self, velocity: &[f64]) -> bool {
        velocity[self.a as usize] != if self.is_on_wall() { self.impulse } else { velocity[self.b as usize] }
    }

    pub(crate) fn contact([a, b]: [u32; 2]) -> Self {
        Self { a, b, least: 0.0, most: f64::INFINITY, impulse: 0.0, pooled: false }
    }

    /// The contacts of a node with the walls that it touches.
    pub(super) fn walls(node: u32, walls: &VelocityRanges) -> impl Iterator<Item = Self> {
        let above = Self { impulse: walls.high[node as usize], ..Self::contact([node, WALL]) };
        let below = Self { impulse: walls.low[node as usize], least: f64::NEG_INFINITY, most: 0.0, ..above };
        [below, above].into_iter().filter(|constraint| constraint.impulse.is_finite())
    }

    pub(crate) fn is_friction(&self) -> bool {
        self.least.is_finite() && self.most.is_finite()
    }
}
