//! The static bodies: those with records of their own, and the cells of tile grids.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Vector};
use rustc_hash::FxHashSet;

use super::place::{Home, StaticKey};
use super::record::Record;
use super::shelf::{Shelf, Tally};
use super::table::{PropertyKey, PropertyTable};
use super::tiles::{Tile, Tiles};
use crate::id::BodyId;
use crate::util::compact::IS_COMPACT;

/// A copy takes constant time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statics {
    settled: Arc<Shelf>,
    /// What would have been done to `settled`, had that not been shared with a copy.
    amendments: Option<Arc<Amendments>>,
    pub(crate) tiles: Tiles,
}

#[derive(Clone, Debug, Default)]
struct Amendments {
    added: Shelf,
    /// Keys of the settled shelf. Their properties may be gone.
    removed: FxHashSet<u32>,
    removed_tally: Tally,
}

/// What a search finds. No more of it is read than is asked for.
#[derive(Clone, Copy)]
enum Found<'a> {
    Shelved { home: Home, shelf: &'a Shelf, key: u32, aabb: Aabb },
    Tile(Tile<'a>),
}

impl Statics {
    /// Of those with records.
    pub(crate) fn len(&self) -> usize {
        let amendments = self.amendments.as_deref();
        let [added, removed] = amendments.map_or([0; 2], |it| [it.added.records.len(), it.removed.len()]);
        self.settled.records.len() + added - removed
    }

    /// Those with records.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Record> {
        let settled = self.settled.records.iter().filter(|&(key, _)| !self.is_removed(key as u32));
        settled.chain(self.amendments.iter().flat_map(|it| &it.added.records)).map(|(_, record)| record)
    }

    pub(crate) fn digest(&self) -> u64 {
        self.tally().digest.wrapping_add(self.tiles.digest())
    }

    /// Whether any may be a carrier.
    pub(crate) fn has_carriers(&self) -> bool {
        self.tally().carriers > 0 || self.tiles.has_carriers()
    }

    #[inline]
    pub(crate) fn key(&self, id: BodyId) -> Option<StaticKey> {
        let home = match id.is_cell() {
            true => self.tiles.tile(id).map(|_| Home::Cell(id)),
            false => (self.amendments.as_ref().and_then(|it| it.added.key(id)).map(Home::Added))
                .or_else(|| self.settled.key(id).filter(|&key| !self.is_removed(key)).map(Home::Settled)),
        };
        home.map(StaticKey::new)
    }

    /// The record of one that is no cell.
    #[inline]
    pub(crate) fn stored(&self, key: StaticKey) -> Result<&Record, BodyId> {
        match key.home() {
            Home::Settled(key) => Ok(&self.settled.records[key as usize]),
            Home::Added(key) => {
                Ok(&self.amendments.as_ref().expect("it was added").added.records[key as usize])
            }
            Home::Cell(id) => Err(id),
        }
    }

    #[inline]
    pub(crate) fn record(&self, key: StaticKey) -> Record {
        self.stored(key).map_or_else(|id| self.cell_record(id), |record| *record)
    }

    #[inline(never)]
    fn cell_record(&self, id: BodyId) -> Record {
        self.tiles.tile(id).expect("a key is of a cell that is filled").record()
    }

    /// Visits each whose box meets `area`, in no fixed order, until `visit` breaks. It passes over most whose tags are not
    /// `wanted`.
    #[inline]
    pub(crate) fn try_search<B>(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(StaticKey, &Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.try_find(wanted, area, |found| match found {
            Found::Shelved { home, shelf, key, .. } => {
                visit(StaticKey::new(home), &shelf.records[key as usize])
            }
            Found::Tile(tile) => visit(StaticKey::new(Home::Cell(tile.id)), &tile.record()),
        })
    }

    #[inline]
    pub(crate) fn search(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(StaticKey, &Record),
    ) {
        _ = self.try_search::<Infallible>(wanted, area, |key, record| {
            visit(key, record);
            ControlFlow::Continue(())
        });
    }

    /// As [`search`](Self::search), but it reads no records.
    #[inline]
    pub(crate) fn search_boxes(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(StaticKey, Aabb, PropertyKey),
    ) {
        _ = self.try_find::<Infallible>(wanted, area, |found| {
            let (home, aabb, properties) = match found {
                Found::Shelved { home, shelf, key, aabb } => (home, aabb, shelf.properties[key as usize]),
                Found::Tile(tile) => (Home::Cell(tile.id), tile.aabb, tile.kind.record.property_key),
            };
            visit(StaticKey::new(home), aabb, properties);
            ControlFlow::Continue(())
        });
    }

    pub(crate) fn any_in(&self, area: Aabb) -> bool {
        self.try_find(|_| true, area, |_| ControlFlow::Break(())).is_break()
    }

    #[inline]
    fn try_find<B>(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Found) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if IS_COMPACT {
            let visit: &mut dyn FnMut(Found) -> _ = &mut visit;
            return self.try_find_in_all(&wanted as &dyn Fn(Tag) -> bool, area, visit);
        }
        self.try_find_in_all(wanted, area, visit)
    }

    #[inline]
    fn try_find_in_all<B>(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Found) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for (shelf, is_added) in self.shelves() {
            shelf.grid.try_search_among(wanted, area, |key, aabb| match self.home(key, is_added) {
                Some(home) => visit(Found::Shelved { home, shelf, key, aabb }),
                None => ControlFlow::Continue(()),
            })?;
        }
        let mut grids = self.tiles.grids().iter();
        grids.try_for_each(|grid| grid.try_search(wanted, area, |tile| visit(Found::Tile(tile))))
    }

    /// As [`search`](Self::search), among those with records.
    pub(crate) fn search_stored(&self, area: Aabb, mut visit: impl FnMut(&Record)) {
        for (shelf, is_added) in self.shelves() {
            _ = shelf.grid.try_search::<Infallible>(area, |key, _| {
                self.home(key, is_added).inspect(|_| visit(&shelf.records[key as usize]));
                ControlFlow::Continue(())
            });
        }
    }

    /// As [`Grid::search_along`](jostle_broadphase::Grid::search_along), among those with records.
    pub(crate) fn search_stored_along(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(&Record) -> f64,
    ) {
        for (shelf, is_added) in self.shelves() {
            shelf.grid.search_along_among(wanted, from, by, |key, _| {
                self.home(key, is_added).map_or(1.0, |_| visit(&shelf.records[key as usize]))
            });
        }
    }

    /// The smallest box that holds each that `counts`.
    pub(crate) fn hull(&self, counts: impl Fn(&Record) -> bool) -> Option<Aabb> {
        let hull = self.iter().filter(|record| counts(record)).map(|record| record.aabb).reduce(Aabb::hull);
        self.tiles.hull(hull, |tile| counts(&tile.record()))
    }

    /// Visits areas that hold every body in which the two differ, or that has another key in each. It returns `false`, and
    /// may leave some out, if they have too little in common to tell.
    pub(super) fn differences(&self, other: &Self, mut visit: impl FnMut(Aabb)) -> bool {
        if !Arc::ptr_eq(&self.settled, &other.settled) {
            return false;
        }
        if self.amendments.as_ref().map(Arc::as_ptr) != other.amendments.as_ref().map(Arc::as_ptr) {
            for Amendments { added, removed, .. } in
                [self, other].iter().filter_map(|it| it.amendments.as_deref())
            {
                added.records.iter().for_each(|(_, record)| visit(record.aabb));
                removed.iter().for_each(|&key| visit(self.settled.records[key as usize].aabb));
            }
        }
        self.tiles.differences(&other.tiles, visit)
    }

    pub(super) fn extend(&mut self, records: impl IntoIterator<Item = Record>, table: &PropertyTable) {
        let shelf = if self.is_own() { Arc::make_mut(&mut self.settled) } else { &mut self.amend().added };
        shelf.extend(records.into_iter().map(|record| (record, record.aabb)), table);
    }

    /// Takes out one that is no cell.
    pub(super) fn take(&mut self, key: StaticKey, table: &PropertyTable) -> Record {
        match key.home() {
            Home::Settled(key) if self.is_own() => Arc::make_mut(&mut self.settled).take(key, table).0,
            Home::Settled(key) => {
                let (record, amendments) = (self.settled.records[key as usize], self.amend());
                amendments.removed.insert(key);
                amendments.removed_tally += Tally::of(&record, table);
                record
            }
            Home::Added(key) => self.amend().added.take(key, table).0,
            Home::Cell(id) => unreachable!("the body {id} has no record to take"),
        }
    }

    /// Makes the amendments, once no copy stands in the way or they have grown many, and packs the shelf. Visits the box of
    /// each body that gets another key.
    pub(crate) fn tidy(&mut self, table: &PropertyTable, rekeyed: impl FnMut(Aabb)) {
        // A copy of the amendments may come with each edit, and one of the shelf after this many. That evens the two out.
        let most = 4 * self.settled.records.len().isqrt() + 16;
        let is_shared = Arc::strong_count(&self.settled) > 1;
        let is_due =
            |it: &mut Arc<Amendments>| !is_shared || it.added.records.len() + it.removed.len() > most;
        if let Some(amendments) = self.amendments.take_if(is_due) {
            let (settled, added) = (Arc::make_mut(&mut self.settled), &amendments.added.records);
            amendments.removed.iter().for_each(|&key| _ = settled.discard(key));
            settled.tally -= amendments.removed_tally;
            settled.extend(added.iter().map(|(_, &record)| (record, record.aabb)), table);
            added.iter().map(|(_, record)| record.aabb).for_each(rekeyed);
        }
        // Asking first spares a copy of a shelf that is shared.
        if !self.settled.grid.is_tidy() {
            Arc::make_mut(&mut self.settled).grid.tidy();
        }
    }

    /// Whether `settled` can be edited in place.
    fn is_own(&self) -> bool {
        self.amendments.is_none() && Arc::strong_count(&self.settled) == 1
    }

    fn amend(&mut self) -> &mut Amendments {
        Arc::make_mut(self.amendments.get_or_insert_default())
    }

    fn tally(&self) -> Tally {
        let mut tally = self.settled.tally;
        if let Some(amendments) = &self.amendments {
            tally += amendments.added.tally;
            tally -= amendments.removed_tally;
        }
        tally
    }

    /// Each, and whether it is that of the added bodies.
    #[inline]
    fn shelves(&self) -> impl Iterator<Item = (&Shelf, bool)> {
        [(&*self.settled, false)].into_iter().chain(self.amendments.as_ref().map(|it| (&it.added, true)))
    }

    /// `None` if it has been removed.
    #[inline]
    fn home(&self, key: u32, is_added: bool) -> Option<Home> {
        if is_added { Some(Home::Added(key)) } else { (!self.is_removed(key)).then_some(Home::Settled(key)) }
    }

    #[inline]
    fn is_removed(&self, key: u32) -> bool {
        self.amendments.as_ref().is_some_and(|it| it.removed.contains(&key))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{Body, World};

    fn row_of_walls() -> World {
        let mut world = World::default();
        (0..400).for_each(|x| _ = world.spawn(Body::fixed([x, 0], [1, 1])).unwrap());
        world
    }

    #[test]
    fn a_shared_shelf_is_copied_once_to_be_packed() {
        let mut world = World::default();
        world.spawn(Body::fixed([0, 0], [1, 1])).unwrap();
        for was_tidy in [false, true] {
            let shared = Arc::clone(&world.state.bodies.statics.settled);
            assert_eq!(shared.grid.is_tidy(), was_tidy);
            world.step();
            assert_eq!(Arc::ptr_eq(&shared, &world.state.bodies.statics.settled), was_tidy);
        }
    }

    #[test]
    fn a_few_edits_leave_a_shared_shelf_alone_and_many_copy_it() {
        for (edits, stays_shared) in [(1, true), (40, true), (60, false)] {
            let mut world = row_of_walls();
            world.step();
            let copy = world.clone();
            for wall in copy.bodies().take(edits) {
                world.teleport(wall.id(), [wall.min().x, 5.0]).unwrap();
                world.step();
            }
            let [a, b] = [&world, &copy].map(|world| &world.state.bodies.statics.settled);
            assert_eq!(Arc::ptr_eq(a, b), stays_shared);
        }
    }

    #[test]
    fn amendments_are_made_once_the_copy_is_gone() {
        let mut world = row_of_walls();
        world.step();
        let checkpoint = world.checkpoint();
        world.spawn(Body::fixed([0, 5], [1, 1])).unwrap();
        assert!(world.state.bodies.statics.amendments.is_some());
        drop(checkpoint);
        world.step();
        assert!(world.state.bodies.statics.amendments.is_none());
    }
}
