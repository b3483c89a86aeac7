//! How far [`World::move_by`](crate::World::move_by) took bodies, so that they can be drawn between ticks.

use jostle_math::{Length, Vector};
use rustc_hash::FxHashMap;

use crate::id::BodyId;

/// No step reads these.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walks {
    /// Made just before the last step.
    pub(crate) last: FxHashMap<BodyId, Vector>,
    /// Made since.
    pub(crate) next: FxHashMap<BodyId, Vector>,
}

impl Walks {
    pub(crate) fn add(&mut self, id: BodyId, by: Vector) {
        if by != Vector::ZERO {
            // Resizes can bring a body back between its moves, so the range alone does not bound the sum.
            let (sum, most) = (self.next.entry(id).or_default(), Vector::splat(Length::MAX));
            *sum = (*sum + by).lowest(most).highest(-most);
        }
    }

    pub(crate) fn forget(&mut self, id: BodyId) {
        self.last.remove(&id);
        self.next.remove(&id);
    }

    pub(crate) fn advance(&mut self) {
        std::mem::swap(&mut self.last, &mut self.next);
        self.next.clear();
    }
}
