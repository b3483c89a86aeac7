//! Bodies that are not moving: they cost nothing until something looks for them.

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
    /// The sum of the records' digests.
    pub(crate) digest: u64,
    /// How many of them are carriers.
    pub(crate) carriers: usize,
    keys: FxHashMap<BodyId, u32>,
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
            self.digest = self.digest.wrapping_add(record.digest(table));
            self.carriers += usize::from(table[record.property_key].is_carrier());
            (key, area, record.tag(table))
        }));
    }

    pub(crate) fn take(&mut self, key: u32, table: &PropertyTable) -> (Record, Aabb) {
        let record = self.records.remove(key as usize);
        self.keys.remove(&record.id);
        self.digest = self.digest.wrapping_sub(record.digest(table));
        self.carriers -= usize::from(table[record.property_key].is_carrier());
        (record, self.grid.remove(key).unwrap_or(record.aabb))
    }
}
