//! Every body of a world.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use jostle_broadphase::Grid;
use jostle_math::Aabb;
use rustc_hash::FxHashMap;

use super::collider::ShelfLog;
use super::fat_boxes::FatBoxes;
use super::place::Place;
use super::record::Record;
use super::shelf::Shelf;
use super::table::PropertyTable;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::util::stamp::Stamp;
use crate::util::tasks::Tasks;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub(crate) properties: PropertyTable,
    /// Shared with copies of the world until one of them edits it.
    pub(crate) statics: Arc<Shelf>,
    /// Filed under their rooms. No mover's room meets that of a sleeper that it could notice.
    pub(crate) sleepers: Arc<Shelf>,
    /// The bodies that a step works on, dynamic and kinematic, roughly in cell order.
    pub(crate) movers: Vec<Record>,
    pub(crate) rooms: FatBoxes,
    /// Every body that is `unsettled`, and perhaps some that are gone.
    pub(crate) unsettled: Vec<BodyId>,
    /// How many movers were added out of cell order.
    pub(crate) newcomers: usize,
    pub(crate) shelf_log: ShelfLog,
    pub(super) indices: FxHashMap<BodyId, u32>,
    /// Changes with `indices`.
    pub(super) numbering: Stamp,
    /// After a restore `rooms` is out of date, until an edit or a step calls [`Self::ensure_rooms`].
    /// Meanwhile queries make a grid of their own.
    pub(super) roomless: Option<OnceLock<Grid>>,
}

impl Bodies {
    pub(crate) fn len(&self) -> usize {
        self.statics.records.len() + self.sleepers.records.len() + self.movers.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Record> {
        let shelved = self.statics.records.iter().chain(&self.sleepers.records);
        shelved.map(|(_, record)| record).chain(&self.movers)
    }

    pub(crate) fn place(&self, id: BodyId) -> Option<Place> {
        (self.indices.get(&id).copied().map(Place::Awake))
            .or_else(|| self.sleepers.key(id).map(Place::Asleep))
            .or_else(|| self.statics.key(id).map(Place::Static))
    }

    pub(crate) fn get(&self, id: BodyId) -> Option<&Record> {
        self.place(id).map(|place| &self[place])
    }

    /// Puts a body in the world. Its properties are already acquired.
    pub(crate) fn insert(&mut self, mut record: Record) {
        self.ensure_rooms();
        record.unsettled = false;
        self.wake_around(&record, record.aabb);
        if record.kind == Kind::Static {
            Arc::make_mut(&mut self.statics).extend([(record, record.aabb)], &self.properties);
            self.shelf_log.put(&record);
            self.forget_walls_near(record.aabb);
        } else {
            self.add_mover(record, record.aabb);
        }
        self.unsettle_around(&record);
    }

    /// Takes a body out of the world. Its properties are still to be released.
    pub(crate) fn take(&mut self, place: Place) -> Record {
        self.ensure_rooms();
        match place {
            Place::Static(key) => {
                let (record, aabb) = Arc::make_mut(&mut self.statics).take(key, &self.properties);
                self.shelf_log.taken(&record, &self.properties);
                self.wake_around(&record, aabb);
                self.forget_walls_near(aabb);
                record
            }
            Place::Asleep(key) => {
                let mover = self.wake(key);
                self.remove_mover(mover).0
            }
            Place::Awake(mover) => self.remove_mover(mover).0,
        }
    }

    /// The body's index among the movers, after waking it if need be; `None` if it is static.
    pub(crate) fn mover(&mut self, place: Place) -> Option<u32> {
        self.ensure_rooms();
        match place {
            Place::Static(_) => None,
            Place::Asleep(key) => Some(self.wake(key)),
            Place::Awake(mover) => Some(mover),
        }
    }

    /// Gives a mover another box.
    pub(crate) fn relocate(&mut self, mover: u32, aabb: Aabb) {
        self.movers[mover as usize].aabb = aabb;
        self.make_room(mover, aabb);
    }

    /// Sees to it that a mover's room holds `area`, which holds the mover.
    pub(crate) fn make_room(&mut self, mover: u32, area: Aabb) {
        if !self.rooms.boxes[mover as usize].contains(area) {
            self.rooms.set(mover, area);
            self.wake_around(&self.movers[mover as usize].clone(), area);
        }
    }

    pub(crate) fn unsettle(&mut self, mover: u32) {
        let record = &mut self.movers[mover as usize];
        if !std::mem::replace(&mut record.unsettled, true) {
            self.unsettled.push(record.id);
        }
    }

    /// Has the next step check a body that was put somewhere, or the dynamic bodies that it was put on.
    pub(crate) fn unsettle_around(&mut self, record: &Record) {
        let mut movers = Vec::new();
        if record.kind == Kind::Dynamic {
            return self.unsettle(self.indices[&record.id]);
        }
        self.rooms.grid.search(record.aabb, |mover, _| {
            movers.extend(self.movers[mover as usize].is_inside(record, &self.properties).then_some(mover));
        });
        movers.into_iter().for_each(|mover| self.unsettle(mover));
    }

    /// Wakes a sleeper, and with it every other that it might affect.
    pub(crate) fn wake(&mut self, key: u32) -> u32 {
        let first = self.movers.len();
        self.unshelve(key);
        let (mut next, mut found) = (first, Vec::new());
        while let Some(record) = self.movers.get(next) {
            self.sleepers_near(record, self.rooms.boxes[next], |key| found.push(key));
            found.drain(..).for_each(|key| self.unshelve(key));
            next += 1;
        }
        first as u32
    }

    /// Wakes those of `keys` that are still asleep.
    pub(crate) fn wake_each(&mut self, keys: impl IntoIterator<Item = u32>) {
        for key in keys {
            if self.sleepers.records.contains(key as usize) {
                self.wake(key);
            }
        }
    }

    fn wake_around(&mut self, record: &Record, area: Aabb) {
        let mut found = Vec::new();
        self.sleepers_near(record, area, |key| found.push(key));
        self.wake_each(found);
    }

    pub(crate) fn wake_all(&mut self) {
        self.ensure_rooms();
        self.wake_each(self.sleepers.grid.keys().collect::<Vec<_>>());
    }

    /// Shelves movers, given in rising order, which no other mover's room may be near.
    pub(crate) fn put_to_sleep(&mut self, movers: &[u32]) {
        let sleepy: Vec<_> = movers.iter().rev().map(|&mover| self.remove_mover(mover)).collect();
        sleepy.iter().for_each(|(record, _)| self.shelf_log.put(record));
        let sleepers = Arc::make_mut(&mut self.sleepers);
        sleepers.extend(sleepy, &self.properties);
        sleepers.grid.tidy();
    }

    /// Renumbers the movers in cell order, so that neighbours in the world are neighbours in memory.
    pub(crate) fn sort_movers(&mut self, tasks: &Tasks) {
        let Self { movers, rooms, indices, .. } = self;
        tasks.rebuild(&mut rooms.grid, &rooms.boxes);
        let order: Vec<_> = rooms.grid.keys().collect();
        *movers = tasks.map(&order, |&mover| movers[mover as usize]);
        rooms.boxes = tasks.map(&order, |&mover| rooms.boxes[mover as usize]);
        tasks.both(
            true,
            || indices.extend(movers.iter().map(|record| record.id).zip(0..)),
            || tasks.rebuild(&mut rooms.grid, &rooms.boxes),
        );
        rooms.mark_all_stale();
        self.numbering = Stamp::fresh();
        self.newcomers = 0;
    }

    fn unshelve(&mut self, key: u32) {
        let (record, room) = Arc::make_mut(&mut self.sleepers).take(key, &self.properties);
        self.shelf_log.taken(&record, &self.properties);
        self.add_mover(record, room);
    }

    fn add_mover(&mut self, record: Record, room: Aabb) {
        self.indices.insert(record.id, self.movers.len() as u32);
        self.numbering = Stamp::fresh();
        self.movers.push(record);
        self.rooms.push(room);
        self.newcomers += 1;
    }

    fn remove_mover(&mut self, mover: u32) -> (Record, Aabb) {
        let record = self.movers.swap_remove(mover as usize);
        self.indices.remove(&record.id);
        self.numbering = Stamp::fresh();
        if let Some(last) = self.movers.get(mover as usize) {
            self.indices.insert(last.id, mover);
        }
        (record, self.rooms.swap_remove(mover))
    }

    /// The movers here have cached which static bodies are near them.
    fn forget_walls_near(&mut self, area: Aabb) {
        let mut near = Vec::new();
        self.rooms.grid.search(area, |mover, _| near.push(mover));
        near.into_iter().for_each(|mover| self.rooms.mark_stale(mover));
    }
}

impl Index<Place> for Bodies {
    type Output = Record;

    #[inline]
    fn index(&self, place: Place) -> &Record {
        match place {
            Place::Static(key) => &self.statics.records[key as usize],
            Place::Asleep(key) => &self.sleepers.records[key as usize],
            Place::Awake(mover) => &self.movers[mover as usize],
        }
    }
}
