//! What queries need of a body, and what the history keeps.

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Side, Slope};

use super::record::Record;
use super::table::PropertyTable;
use crate::geometry::Shape;
use crate::id::BodyId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub(crate) aabb: Aabb,
    pub(crate) id: BodyId,
    pub(crate) user: u64,
    pub(crate) layer: u32,
    pub(crate) sensor: bool,
    one_way: Option<Side>,
    slope: Option<Slope>,
}

impl Collider {
    #[inline]
    pub(crate) fn of(record: &Record, table: &PropertyTable) -> Self {
        let (Record { aabb, id, user, .. }, properties) = (*record, &table[record.property_key]);
        Self {
            aabb,
            id,
            user,
            layer: properties.layer,
            sensor: properties.sensor,
            one_way: properties.one_way,
            slope: properties.slope,
        }
    }

    /// Enough of its tag for a query.
    pub(crate) fn tag(self) -> Tag {
        Tag { categories: self.layer, mask: u32::MAX, detect: 0, is_active: true }
    }

    #[inline]
    pub(crate) fn shape(self) -> Shape {
        Shape::new(self.aabb, self.one_way, self.slope)
    }
}

/// A body was put on a shelf, or taken off one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShelfChange {
    pub(crate) id: BodyId,
    /// What was taken off.
    pub(crate) was: Option<Collider>,
}

/// The shelves' changes since the history's newest frame. Undoing them is cheaper than keeping old shelves.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShelfLog {
    pub(crate) is_on: bool,
    pub(crate) changes: Vec<ShelfChange>,
}

impl ShelfLog {
    pub(super) fn put(&mut self, record: &Record) {
        self.changes.extend(self.is_on.then_some(ShelfChange { id: record.id, was: None }));
    }

    pub(super) fn taken(&mut self, record: &Record, table: &PropertyTable) {
        let change = || ShelfChange { id: record.id, was: Some(Collider::of(record, table)) };
        self.changes.extend(self.is_on.then(change));
    }

    pub(crate) fn restart(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.changes.clear();
    }
}
