//! What queries need of a body, and what the history keeps.

use jostle_math::Aabb;

use super::{Record, TraitsTable};
use crate::BodyId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub(crate) aabb: Aabb,
    pub(crate) id: BodyId,
    pub(crate) user: u64,
    pub(crate) layer: u32,
    pub(crate) sensor: bool,
}

impl Sighting {
    #[inline]
    pub(crate) fn of(record: &Record, table: &TraitsTable) -> Self {
        let (Record { aabb, id, user, .. }, traits) = (*record, &table[record.traits]);
        Self { aabb, id, user, layer: traits.layer, sensor: traits.sensor }
    }
}

/// A body was put on a shelf, or taken off one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reshelving {
    pub(crate) id: BodyId,
    /// What was taken off.
    pub(crate) was: Option<Sighting>,
}

/// The shelves' changes since the history's newest frame. Undoing them is cheaper than keeping old shelves.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShelfLog {
    pub(crate) is_on: bool,
    pub(crate) changes: Vec<Reshelving>,
}

impl ShelfLog {
    pub(super) fn put(&mut self, record: &Record) {
        self.changes.extend(self.is_on.then_some(Reshelving { id: record.id, was: None }));
    }

    pub(super) fn taken(&mut self, record: &Record, table: &TraitsTable) {
        let change = || Reshelving { id: record.id, was: Some(Sighting::of(record, table)) };
        self.changes.extend(self.is_on.then(change));
    }

    pub(crate) fn restart(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.changes.clear();
    }
}
