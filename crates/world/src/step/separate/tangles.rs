//! A *tangle* is movers that overlap, directly or through each other.

use jostle_math::Vector;
use rustc_hash::FxHashSet;

use super::part::Overlap;
use crate::solver::CROWD;
use crate::store::Bodies;
use crate::util::forest::Sets;

pub(super) struct Tangles {
    sets: Sets,
    /// The roots of those in which parting has moved something.
    loosened: FxHashSet<usize>,
}

impl Tangles {
    pub(super) fn of(overlaps: &[Overlap], bodies: &Bodies) -> Self {
        let mut sets = Sets::default();
        let mut trees = sets.singletons(bodies.movers.len());
        overlaps.iter().filter_map(Overlap::movers).for_each(|pair| trees.join(pair));
        Self { sets, loosened: FxHashSet::default() }
    }

    /// Notes that parting has moved a mover, which may have woken since.
    pub(super) fn note(&mut self, mover: u32, by: Vector) {
        if by != Vector::ZERO && (mover as usize) < self.sets.len() {
            self.loosened.insert(self.sets.trees(self.sets.len()).root(mover));
        }
    }

    /// Whether parting would take too long over a mover's tangle.
    pub(super) fn is_large(&mut self, mover: u32) -> bool {
        let mut trees = self.sets.trees(self.sets.len());
        let root = trees.root(mover);
        trees.weights[root] as usize > CROWD
    }

    /// A small tangle that loosens soon comes apart.
    pub(super) fn has_loosened(&mut self, mover: u32) -> bool {
        self.loosened.contains(&self.sets.trees(self.sets.len()).root(mover))
    }
}
