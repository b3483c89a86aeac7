//! Every body of a world, as plain data.

use std::ops::ControlFlow;
use std::sync::Arc;

use jostle_broadphase::Tag;
use jostle_math::Aabb;

use super::collider::ShelfLog;
use super::place::{Place, StaticKey};
use super::record::Record;
use super::shelf::Shelf;
use super::statics::Statics;
use super::table::PropertyTable;
use crate::body::Relation;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::util::stamp::Stamp;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub(crate) properties: PropertyTable,
    pub(crate) statics: Statics,
    /// Shared with copies of the world until one of them edits it, and filed under their fat boxes. No mover's fat box
    /// meets that of a sleeper that it could notice.
    pub(crate) sleepers: Arc<Shelf>,
    /// The bodies that a step works on, dynamic and kinematic, roughly in cell order.
    pub(crate) movers: Vec<Record>,
    /// Names the order of `movers`, and their properties.
    pub(super) numbering: Stamp,
    /// How many movers were added out of cell order.
    pub(crate) newcomers: usize,
    /// Every body that is `unsettled`, and perhaps some that are gone.
    pub(crate) unsettled: Vec<BodyId>,
    pub(crate) shelf_log: ShelfLog,
}

impl Bodies {
    /// Fills an empty store, with every mover awake. The records' properties are already acquired.
    pub(crate) fn fill(&mut self, mut records: Vec<Record>) {
        let statics = records.extract_if(.., |record| record.kind == Kind::Static);
        self.statics.extend(statics, &self.properties);
        self.unsettled.extend(records.iter().filter(|record| record.unsettled).map(|record| record.id));
        (self.newcomers, self.movers, self.numbering) = (records.len(), records, Stamp::fresh());
    }

    /// Reuses its buffers, as a derived `clone_from` would not. Whether the log is on stays as it is.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { properties, statics, sleepers, movers, numbering, newcomers, unsettled, shelf_log } =
            source;
        self.properties.copy_from(properties);
        (self.statics, self.sleepers) = (statics.clone(), Arc::clone(sleepers));
        self.movers.clone_from(movers);
        (self.numbering, self.newcomers) = (*numbering, *newcomers);
        self.unsettled.clone_from(unsettled);
        self.shelf_log.changes.clone_from(&shelf_log.changes);
    }

    pub(crate) fn len(&self) -> usize {
        self.statics.len() + self.sleepers.records.len() + self.movers.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Record> {
        self.statics.iter().chain(self.sleepers.records.iter().map(|(_, record)| record)).chain(&self.movers)
    }

    /// A copy, since a cell has no record to lend.
    #[inline]
    pub(crate) fn at(&self, place: Place) -> Record {
        self.stored(place).map_or_else(|key| self.statics.record(key), |record| *record)
    }

    /// Shows `look` a body's record, with no copy unless it is a cell.
    #[inline]
    pub(crate) fn inspect<T>(&self, place: Place, look: impl FnOnce(&Record) -> T) -> T {
        let cell;
        look(match self.stored(place) {
            Ok(record) => record,
            Err(key) => {
                cell = self.statics.record(key);
                &cell
            }
        })
    }

    /// The record of a body that is no cell.
    #[inline(always)]
    pub(crate) fn stored(&self, place: Place) -> Result<&Record, StaticKey> {
        match place {
            Place::Static(key) => self.statics.stored(key).map_err(|_| key),
            Place::Asleep(key) => Ok(&self.sleepers.records[key as usize]),
            Place::Awake(mover) => Ok(&self.movers[mover as usize]),
        }
    }

    pub(crate) fn unsettle(&mut self, mover: u32) {
        let record = &mut self.movers[mover as usize];
        if !std::mem::replace(&mut record.unsettled, true) {
            self.unsettled.push(record.id);
        }
    }

    /// Whether any static body, or any sleeper's fat box, meets `area`.
    #[inline]
    pub(crate) fn any_shelved_in(&self, area: Aabb) -> bool {
        self.statics.any_in(area)
            || self.sleepers.grid.try_search(area, |_, _| ControlFlow::Break(())).is_break()
    }

    /// A test of tags that passes all but strangers to `record`.
    #[inline]
    pub(crate) fn noticed_by(&self, record: &Record) -> impl Fn(Tag) -> bool + Copy + use<> {
        let own = record.tag(&self.properties);
        move |tag| own.meets(tag)
    }

    /// Visits the sleepers that would notice `record` somewhere in `area`.
    #[inline]
    pub(crate) fn sleepers_near(&self, record: &Record, area: Aabb, mut visit: impl FnMut(u32)) {
        self.sleepers.grid.search_among(self.noticed_by(record), area, |key, _| {
            if record.relation(&self.sleepers.records[key as usize], &self.properties) != Relation::Strangers
            {
                visit(key);
            }
        });
    }
}
