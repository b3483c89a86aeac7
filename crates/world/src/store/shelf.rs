//! Bodies that are not moving: they cost nothing until something looks for them.

use std::ops::{AddAssign, SubAssign};

use jostle_broadphase::Grid;
use jostle_math::Aabb;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::record::Record;
use super::table::{PropertyKey, PropertyTable};
use crate::id::BodyId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Shelf {
    pub(crate) records: Slab<Record>,
    pub(crate) grid: Grid,
    /// Each record's property key, so that searches need not read records.
    pub(crate) properties: Vec<PropertyKey>,
    pub(crate) tally: Tally,
    keys: FxHashMap<BodyId, u32>,
}

/// Sums over some records.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) digest: u64,
    pub(super) carriers: usize,
}

impl Tally {
    pub(super) fn of(record: &Record, table: &PropertyTable) -> Self {
        Self { digest: record.digest(table), carriers: table[record.property_key].is_carrier().into() }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        (self.digest, self.carriers) = (self.digest.wrapping_add(more.digest), self.carriers + more.carriers);
    }
}

impl SubAssign for Tally {
    fn sub_assign(&mut self, less: Self) {
        (self.digest, self.carriers) = (self.digest.wrapping_sub(less.digest), self.carriers - less.carriers);
    }
}

impl Shelf {
    #[inline]
    pub(crate) fn key(&self, id: BodyId) -> Option<u32> {
        self.keys.get(&id).copied()
    }

    /// Files each record under its area.
    pub(crate) fn extend(
        &mut self,
        records: impl IntoIterator<Item = (Record, Aabb)>,
        table: &PropertyTable,
    ) {
        self.grid.extend_tagged(records.into_iter().map(|(record, area)| {
            let key = self.records.insert(record) as u32;
            self.keys.insert(record.id, key);
            self.properties.resize(self.properties.len().max(key as usize + 1), record.property_key);
            self.properties[key as usize] = record.property_key;
            self.tally += Tally::of(&record, table);
            (key, area, record.tag(table))
        }));
    }

    pub(crate) fn take(&mut self, key: u32, table: &PropertyTable) -> (Record, Aabb) {
        self.tally -= Tally::of(&self.records[key as usize], table);
        self.discard(key)
    }

    /// Leaves the tally as it is, and so needs no properties.
    pub(super) fn discard(&mut self, key: u32) -> (Record, Aabb) {
        let record = self.records.remove(key as usize);
        self.keys.remove(&record.id);
        (record, self.grid.remove(key).unwrap_or(record.aabb))
    }
}
