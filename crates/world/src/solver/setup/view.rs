//! What the phases between `carry` and `apply` may read of the world.

use jostle_math::Aabb;

use super::appeal::Grants;
use crate::geometry::{Extents, Motion, PackedMotion};
use crate::settings::Settings;
use crate::store::Bodies;

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) bodies: &'a Bodies,
    pub(crate) reaches: &'a [Extents],
    pub(crate) motions: &'a [PackedMotion],
    /// None, unless islands are being solved again.
    pub(crate) grants: Grants<'a>,
}

impl View<'_> {
    #[inline]
    pub(crate) fn motion(&self, mover: u32) -> Motion {
        self.motions[mover as usize].placed(self.bodies.movers[mover as usize].aabb)
    }

    /// How far a mover may go towards each side.
    #[inline]
    pub(crate) fn leeway(&self, mover: u32) -> Extents {
        self.reaches[mover as usize] - self.motions[mover as usize].aabb
    }

    /// The box that a mover stays in.
    #[inline]
    pub(crate) fn reach(&self, mover: u32) -> Aabb {
        self.leeway(mover).around(self.bodies.movers[mover as usize].aabb)
    }
}
