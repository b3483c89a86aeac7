//! Copying bodies out of a world and back in, without all that can be worked out again.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use jostle_broadphase::Grid;

use super::bodies::Bodies;
use super::collider::ShelfChange;
use super::record::Record;
use super::shelf::Shelf;
use super::table::PropertyTable;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::util::stamp::Stamp;

/// [`Bodies`], less the rooms and the movers' indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saved {
    pub(crate) properties: PropertyTable,
    statics: Arc<Shelf>,
    sleepers: Arc<Shelf>,
    movers: Vec<Record>,
    unsettled: Vec<BodyId>,
    newcomers: usize,
    numbering: Stamp,
    shelf_changes: Vec<ShelfChange>,
}

impl Saved {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Record> {
        let shelved = self.statics.records.iter().chain(&self.sleepers.records);
        shelved.map(|(_, record)| record).chain(&self.movers)
    }
}

impl Bodies {
    pub(crate) fn save(&self, saved: &mut Saved) {
        saved.properties.copy_from(&self.properties);
        saved.statics = Arc::clone(&self.statics);
        saved.sleepers = Arc::clone(&self.sleepers);
        saved.movers.clone_from(&self.movers);
        saved.unsettled.clone_from(&self.unsettled);
        (saved.newcomers, saved.numbering) = (self.newcomers, self.numbering);
        saved.shelf_changes.clone_from(&self.shelf_log.changes);
    }

    pub(crate) fn restore(&mut self, saved: &Saved) {
        self.properties.copy_from(&saved.properties);
        self.statics = Arc::clone(&saved.statics);
        self.sleepers = Arc::clone(&saved.sleepers);
        self.movers.clone_from(&saved.movers);
        self.unsettled.clone_from(&saved.unsettled);
        self.newcomers = saved.newcomers;
        self.shelf_log.changes.clone_from(&saved.shelf_changes);
        if self.numbering != saved.numbering {
            self.number_movers(saved.numbering);
        }
        self.roomless = Some(OnceLock::new());
    }

    /// Fills an empty store, with every mover awake. The records' properties are already acquired.
    pub(crate) fn fill(&mut self, mut records: Vec<Record>) {
        let statics = records.extract_if(.., |record| record.kind == Kind::Static);
        Arc::make_mut(&mut self.statics)
            .extend(statics.map(|record| (record, record.aabb)), &self.properties);
        self.unsettled.extend(records.iter().filter(|record| record.unsettled).map(|record| record.id));
        (self.newcomers, self.movers) = (records.len(), records);
        self.number_movers(Stamp::fresh());
        self.give_rooms();

        // The step counts on each overlap being known to one of the two, and a file may not be trusted to.
        for mover in 0..self.movers.len() as u32 {
            if self.is_inside_unawares(&self.movers[mover as usize]) {
                self.unsettle(mover);
            }
        }
    }

    /// Gives the movers the rooms that a restore left them without.
    #[inline]
    pub(crate) fn ensure_rooms(&mut self) {
        if self.roomless.is_some() {
            self.give_rooms();
        }
    }

    /// Has each mover under a box that holds it.
    #[inline]
    pub(super) fn movers_grid(&self) -> &Grid {
        let Some(stopgap) = &self.roomless else { return &self.rooms.grid };
        stopgap.get_or_init(|| {
            let mut grid = Grid::new();
            grid.rebuild(&Vec::from_iter(self.movers.iter().map(|record| record.aabb)));
            grid
        })
    }

    /// A mover's own box lies within any room that it had, so it is as far from every sleeper.
    fn give_rooms(&mut self) {
        self.roomless = None;
        self.rooms.boxes.clear();
        self.rooms.boxes.extend(self.movers.iter().map(|record| record.aabb));
        self.rooms.grid.rebuild(&self.rooms.boxes);
        self.rooms.mark_all_stale();
    }

    fn number_movers(&mut self, numbering: Stamp) {
        self.indices.clear();
        self.indices.extend(self.movers.iter().map(|record| record.id).zip(0..));
        self.numbering = numbering;
    }

    fn is_inside_unawares(&self, record: &Record) -> bool {
        let look = |_, other: &Record| {
            let is_found = !other.unsettled && record.is_inside(other, &self.properties);
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        record.kind == Kind::Dynamic && !record.unsettled && self.try_search(record.aabb, look).is_break()
    }
}
