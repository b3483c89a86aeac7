//! Nodes that move as one.

use crate::util::forest::Weighted;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub(super) mass: f64,
    pub(super) momentum: f64,
}

impl Block {
    #[inline]
    pub(super) fn new(mass: f64, velocity: f64) -> Self {
        Self { mass, momentum: mass * velocity }
    }

    #[inline]
    pub(super) fn absorb(&mut self, other: Self) {
        (self.mass, self.momentum) = (self.mass + other.mass, self.momentum + other.momentum);
    }

    #[inline]
    pub(super) fn mean(self) -> f64 {
        self.momentum / self.mass
    }
}

impl Weighted for Block {
    #[inline]
    fn outweighs(&self, other: &Self) -> bool {
        self.mass >= other.mass
    }
}
