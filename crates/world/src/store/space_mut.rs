//! Adds, removes, moves and wakes bodies, and keeps the index in step.

use std::ops::{ControlFlow, Deref, DerefMut};
use std::sync::Arc;

use jostle_math::Aabb;
use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::index::MoverIndex;
use super::place::Place;
use super::record::Record;
use super::space::Space;
use crate::body::Properties;
use crate::cell::GridId;
use crate::kind::Kind;
use crate::util::stamp::Stamp;
use crate::util::tasks::Tasks;

/// A [`Space`] that can be edited. Its fat boxes are built.
pub(crate) struct SpaceMut<'a> {
    pub(crate) bodies: &'a mut Bodies,
    pub(crate) index: &'a mut MoverIndex,
}

impl Deref for SpaceMut<'_> {
    type Target = Bodies;

    #[inline]
    fn deref(&self) -> &Bodies {
        self.bodies
    }
}

impl DerefMut for SpaceMut<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Bodies {
        self.bodies
    }
}

impl<'a> SpaceMut<'a> {
    #[inline]
    pub(crate) fn new(bodies: &'a mut Bodies, index: &'a mut MoverIndex) -> Self {
        index.build_fat_boxes(bodies);
        Self { bodies, index }
    }

    #[inline]
    pub(crate) fn read(&self) -> Space<'_> {
        Space { bodies: self.bodies, index: self.index }
    }

    /// Puts a body in the world. Its properties are already acquired.
    pub(crate) fn insert(&mut self, mut record: Record) {
        record.unsettled = false;
        self.wake_around(&record, record.aabb);
        if let Some(leader) = self.properties[record.property_key].attach {
            self.wake_each(self.sleepers.key(leader));
        }
        if record.kind == Kind::Static {
            self.bodies.statics.extend([record], &self.bodies.properties);
            self.bodies.shelf_log.put(&record);
            self.forget_walls_near(&record);
        } else {
            self.add_mover(record, record.aabb);
            self.file_from(self.movers.len() - 1);
        }
        self.unsettle_around(&record);
    }

    /// Takes a body that is no cell out of the world. Its properties are still to be released.
    pub(crate) fn take(&mut self, place: Place) -> Record {
        match place {
            Place::Static(key) => {
                let record = self.bodies.statics.take(key, &self.bodies.properties);
                self.bodies.shelf_log.taken(&record, &self.bodies.properties);
                self.wake_around(&record, record.aabb);
                self.forget_walls_near(&record);
                record
            }
            Place::Asleep(key) => {
                let mover = self.wake(key);
                self.remove_mover(mover).0
            }
            Place::Awake(mover) => self.remove_mover(mover).0,
        }
    }

    /// Takes a body out for good.
    pub(crate) fn remove(&mut self, place: Place) -> Record {
        let record = self.take(place);
        self.bodies.properties.release(record.property_key);
        record
    }

    /// Follows up a change to the cells of a `grid` in `area`, as is done for any static body that comes or goes.
    pub(crate) fn note_cells(&mut self, grid: GridId, area: Aabb) {
        self.wake_in(area);
        self.index.static_edits.note(area);
        self.index.fat_boxes.mark_stale_in(area);
        let (Bodies { statics, movers, properties, .. }, mut buried) = (&*self.bodies, Vec::new());
        let Ok(grid) = statics.tiles.grid(grid) else { return };
        self.index.fat_boxes.grid.search(area, |mover, _| {
            let record = &movers[mover as usize];
            if !record.aabb.meets(area) {
                return;
            }
            let found = grid.try_search(self.noticed_by(record), record.aabb, |tile| {
                let is_inside = record.is_inside(&tile.record(), properties);
                if is_inside { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            buried.extend(found.is_break().then_some(mover));
        });
        buried.into_iter().for_each(|mover| self.unsettle(mover));
    }

    /// Changes the properties of many movers, but for their attachments. Each distinct set is changed once.
    pub(crate) fn retag(&mut self, movers: &[u32], change: impl Fn(&Properties) -> Properties) {
        if movers.is_empty() {
            return;
        }
        let Bodies { movers: records, properties: table, .. } = &mut *self.bodies;
        let (mut olds, mut new_keys) = (Vec::with_capacity(movers.len()), FxHashMap::default());
        for &mover in movers {
            let key = &mut records[mover as usize].property_key;
            olds.push(*key);
            *key = *new_keys
                .entry(*key)
                .and_modify(|&mut new| table.share(new))
                .or_insert_with(|| table.acquire(change(&table[*key])));
        }
        olds.into_iter().for_each(|old| table.release(old));
        self.index
            .fat_boxes
            .file_all(movers.iter().map(|&mover| (mover, records[mover as usize].tag(table))));
        self.renumber();
    }

    /// The body's index among the movers, after waking it if need be; `None` if it is static.
    pub(crate) fn wake_at(&mut self, place: Place) -> Option<u32> {
        match place {
            Place::Static(_) => None,
            Place::Asleep(key) => Some(self.wake(key)),
            Place::Awake(mover) => Some(mover),
        }
    }

    /// Gives a mover another box.
    pub(crate) fn relocate(&mut self, mover: u32, aabb: Aabb) {
        self.bodies.movers[mover as usize].aabb = aabb;
        self.fit(mover, aabb);
    }

    /// As [`fit`](Self::fit), for many movers at less cost.
    pub(crate) fn fit_all(&mut self, mut areas: Vec<(u32, Aabb)>) {
        areas.retain(|&(mover, area)| !self.index.fat_boxes.boxes[mover as usize].contains(area));
        self.index.fat_boxes.set_all(&areas);
        for (mover, area) in areas {
            self.wake_around(&self.bodies.movers[mover as usize].clone(), area);
        }
    }

    /// Sees to it that a mover's fat box holds `area`, which holds the mover.
    pub(crate) fn fit(&mut self, mover: u32, area: Aabb) {
        if !self.index.fat_boxes.boxes[mover as usize].contains(area) {
            self.index.fat_boxes.set(mover, area);
            self.wake_around(&self.bodies.movers[mover as usize].clone(), area);
        }
    }

    /// Has the next step check a body that was put somewhere, or the dynamic bodies that it was put on.
    pub(crate) fn unsettle_around(&mut self, record: &Record) {
        let mut movers = Vec::new();
        if record.kind == Kind::Dynamic {
            return self.bodies.unsettle(self.index.by_id[&record.id]);
        }
        self.index.fat_boxes.grid.search_among(self.noticed_by(record), record.aabb, |mover, _| {
            movers.extend(
                self.bodies.movers[mover as usize]
                    .is_inside(record, &self.bodies.properties)
                    .then_some(mover),
            );
        });
        movers.into_iter().for_each(|mover| self.unsettle(mover));
    }

    /// Unsettles one body of each overlap. The step counts on that, and a file may not be trusted with it.
    pub(crate) fn unsettle_overlaps(&mut self) {
        for mover in 0..self.movers.len() as u32 {
            let record = &self.movers[mover as usize];
            if !record.unsettled && self.read().is_inside_any(record, |other| !other.unsettled) {
                self.unsettle(mover);
            }
        }
    }

    /// Wakes a sleeper, and with it every other that it might affect.
    pub(crate) fn wake(&mut self, key: u32) -> u32 {
        let first = self.bodies.movers.len();
        self.unshelve(key);
        let (mut next, mut found) = (first, Vec::new());
        while let Some(record) = self.bodies.movers.get(next) {
            self.sleepers_near(record, self.index.fat_boxes.boxes[next], |key| found.push(key));
            found.drain(..).for_each(|key| self.unshelve(key));
            next += 1;
        }
        self.file_from(first);
        first as u32
    }

    /// Wakes those of `keys` that are still asleep.
    pub(crate) fn wake_each(&mut self, keys: impl IntoIterator<Item = u32>) {
        for key in keys {
            if self.bodies.sleepers.records.contains(key as usize) {
                self.wake(key);
            }
        }
    }

    /// Wakes the sleepers that would notice `record` somewhere in `area`.
    pub(crate) fn wake_around(&mut self, record: &Record, area: Aabb) {
        let mut found = Vec::new();
        self.sleepers_near(record, area, |key| found.push(key));
        self.wake_each(found);
    }

    /// Wakes every sleeper whose fat box meets `area`.
    pub(crate) fn wake_in(&mut self, area: Aabb) {
        let mut found = Vec::new();
        self.sleepers.grid.search(area, |key, _| found.push(key));
        self.wake_each(found);
    }

    pub(crate) fn wake_all(&mut self) {
        self.wake_each(self.bodies.sleepers.grid.keys().collect::<Vec<_>>());
    }

    /// Shelves movers, given in rising order, which no other mover's fat box may be near.
    pub(crate) fn put_to_sleep(&mut self, movers: &[u32]) {
        let sleepy: Vec<_> = movers.iter().rev().map(|&mover| self.remove_mover(mover)).collect();
        sleepy.iter().for_each(|(record, _)| self.bodies.shelf_log.put(record));
        let sleepers = Arc::make_mut(&mut self.bodies.sleepers);
        sleepers.extend(sleepy, &self.bodies.properties);
        sleepers.grid.tidy();
    }

    /// Renumbers the movers in cell order, so that neighbours in the world are neighbours in memory.
    pub(crate) fn sort_movers(&mut self, tasks: &Tasks) {
        let (movers, MoverIndex { fat_boxes, by_id, .. }) = (&mut self.bodies.movers, &mut *self.index);
        tasks.rebuild(&mut fat_boxes.grid, &fat_boxes.boxes);
        let order: Vec<_> = fat_boxes.grid.keys().collect();
        // They keep room for those that a restore is likely to bring back, or it would have to allocate.
        const REMOVED: usize = 256;
        let room = (movers.capacity() - movers.len()).min(self.bodies.sleepers.records.len() + REMOVED);
        *movers = tasks.map(&order, |&mover| movers[mover as usize]);
        movers.reserve_exact(room);
        fat_boxes.boxes = tasks.map(&order, |&mover| fat_boxes.boxes[mover as usize]);
        fat_boxes.grid.set_tags(movers.iter().map(|record| record.tag(&self.bodies.properties)));
        tasks.both(
            true,
            || by_id.extend(movers.iter().map(|record| record.id).zip(0..)),
            || tasks.rebuild(&mut fat_boxes.grid, &fat_boxes.boxes),
        );
        fat_boxes.mark_all_stale();
        self.renumber();
        self.bodies.newcomers = 0;
    }

    fn unshelve(&mut self, key: u32) {
        let (record, fat_box) = Arc::make_mut(&mut self.bodies.sleepers).take(key, &self.bodies.properties);
        self.bodies.shelf_log.taken(&record, &self.bodies.properties);
        self.add_mover(record, fat_box);
    }

    /// Puts the fat boxes of the movers that were added last into the grid.
    fn file_from(&mut self, first: usize) {
        let Bodies { movers, properties, .. } = &*self.bodies;
        self.index
            .fat_boxes
            .file_all((first as u32..).zip(movers[first..].iter().map(|it| it.tag(properties))));
    }

    /// It is yet to be [filed](Self::file_from).
    fn add_mover(&mut self, record: Record, fat_box: Aabb) {
        self.index.by_id.insert(record.id, self.bodies.movers.len() as u32);
        if let Some(attachment) = record.attachment(&self.bodies.properties)
            && let Err(at) = self.index.attachments.binary_search(&attachment)
        {
            self.index.attachments.insert(at, attachment);
        }
        self.renumber();
        self.bodies.movers.push(record);
        self.index.fat_boxes.boxes.push(fat_box);
        self.bodies.newcomers += 1;
    }

    fn remove_mover(&mut self, mover: u32) -> (Record, Aabb) {
        let record = self.bodies.movers.swap_remove(mover as usize);
        self.index.by_id.remove(&record.id);
        if let Some(attachment) = record.attachment(&self.bodies.properties)
            && let Ok(at) = self.index.attachments.binary_search(&attachment)
        {
            self.index.attachments.remove(at);
        }
        self.renumber();
        if let Some(last) = self.bodies.movers.get(mover as usize) {
            self.index.by_id.insert(last.id, mover);
        }
        (record, self.index.fat_boxes.swap_remove(mover))
    }

    fn renumber(&mut self) {
        self.bodies.numbering = Stamp::fresh();
        self.index.numbering = self.bodies.numbering;
    }

    /// The movers here have cached which static bodies are near them, and so have the routes.
    fn forget_walls_near(&mut self, wall: &Record) {
        let area = wall.aabb;
        if !self.bodies.properties[wall.property_key].sensor {
            self.index.static_edits.note(area);
        }
        self.index.fat_boxes.mark_stale_in(area);
    }
}
