//! What the phases between `carry` and `apply` may read of the world.

use jostle_math::Aabb;

use super::outline::{Outline, Sketch};
use crate::quad::Quad;
use crate::settings::Settings;
use crate::store::Bodies;

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) bodies: &'a Bodies,
    pub(crate) reaches: &'a [Quad],
    pub(crate) sketches: &'a [Sketch],
}

impl View<'_> {
    #[inline]
    pub(super) fn outline(&self, mover: u32) -> Outline {
        self.sketches[mover as usize].placed(self.bodies.movers[mover as usize].aabb)
    }

    /// How far a mover may go towards each side.
    #[inline]
    pub(super) fn leeway(&self, mover: u32) -> Quad {
        self.reaches[mover as usize] - self.sketches[mover as usize].aabb
    }

    /// The box that a mover stays in.
    #[inline]
    pub(crate) fn reach(&self, mover: u32) -> Aabb {
        self.leeway(mover).around(self.bodies.movers[mover as usize].aabb)
    }
}
