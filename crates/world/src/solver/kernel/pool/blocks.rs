//! Nodes that have one velocity.

use crate::util::float::weighted_mean;
use crate::util::forest::{Trees, Weighted};

/// A block's velocity is kept in place of its momentum, as a wall's mass is infinite.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    pub(super) velocity: f64,
    pub(super) mass: f64,
}

impl Mean {
    /// The momentum that this block must pass to the other for both to have one velocity.
    #[inline]
    pub(super) fn impulse_to_match(self, other: Self) -> f64 {
        (self.velocity - other.velocity) / (1.0 / self.mass + 1.0 / other.mass)
    }
}

impl Weighted for Mean {
    #[inline]
    fn outweighs(&self, other: &Self) -> bool {
        self.mass >= other.mass
    }
}

impl Trees<'_, Mean> {
    /// The heavier stays the root, so a wall is the root of its block.
    #[inline]
    pub(super) fn pool(&mut self, a: usize, b: usize) {
        let (root, child) = self.by_weight(a, b);
        let (first, second) = (self.weights[root], self.weights[child]);
        let velocity = weighted_mean((first.velocity, first.mass), (second.velocity, second.mass));
        self.weights[root] = Mean { velocity, mass: first.mass + second.mass };
        self.attach(child, root, ());
    }

    #[inline]
    pub(super) fn transfer(&mut self, from: usize, to: usize, momentum: f64) {
        self.weights[from].velocity -= momentum / self.weights[from].mass;
        self.weights[to].velocity += momentum / self.weights[to].mass;
    }
}
