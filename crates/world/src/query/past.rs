//! Queries against the world as it was, for lag compensation.

use std::collections::vec_deque::Iter;

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Vector};

use super::history::{Frame, History};
use crate::id::{BodyId, Tick};
use crate::store::{Bodies, Collider, Place, Record, ShelfChange, Tiles};

/// The world as an earlier step left it.
pub(crate) struct Past<'a> {
    bodies: &'a Bodies,
    frame: &'a Frame,
    later: Iter<'a, Frame>,
}

impl<'a> Past<'a> {
    /// `None` if the history does not hold that tick.
    pub(crate) fn new(bodies: &'a Bodies, history: &'a History, tick: Tick) -> Option<Self> {
        history.since(tick).map(|(frame, later)| Self { bodies, frame, later })
    }

    pub(crate) fn aabb(&self, id: BodyId) -> Option<Aabb> {
        if id.is_cell() {
            return self.frame.tiles.tile(id).map(|tile| tile.aabb);
        }
        let Bodies { statics, sleepers, .. } = self.bodies;
        let shelved = match self.first_change(id) {
            Some(change) => change.was.map(|was| was.aabb),
            None => (statics.key(id).map(Place::Static).or_else(|| sleepers.key(id).map(Place::Asleep)))
                .map(|place| self.bodies.at(place).aabb),
        };
        let awake = || self.frame.movers.iter().find(|mover| mover.id == id).map(|mover| mover.aabb);
        shelved.or_else(awake)
    }

    pub(crate) fn tiles(&self) -> &'a Tiles {
        &self.frame.tiles
    }

    /// As [`Space::search_stored_along`](crate::store::Space::search_stored_along).
    pub(crate) fn search_stored_along(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(Collider) -> f64,
    ) {
        let bodies = self.bodies;
        self.frame
            .grid()
            .search_along_among(wanted, from, by, |mover, _| visit(self.frame.movers[mover as usize]));

        // What is on the shelves, unless it was put there since.
        let mut shelved = |record: &Record| match self.first_change(record.id) {
            None => visit(Collider::of(record, &bodies.properties)),
            Some(_) => 1.0,
        };
        let Bodies { statics, sleepers, .. } = bodies;
        statics.search_stored_along(wanted, from, by, &mut shelved);
        sleepers.grid.search_along_among(wanted, from, by, |key, _| shelved(&sleepers.records[key as usize]));

        // What was on them then, and has been taken off.
        let area = from.swept(by);
        for change in
            self.later.clone().flat_map(|frame| &frame.shelf_changes).chain(&bodies.shelf_log.changes)
        {
            if let Some(was) = change.was.filter(|was| was.aabb.meets(area))
                && self.first_change(was.id).is_some_and(|first| std::ptr::eq(first, change))
            {
                visit(was);
            }
        }
    }

    /// The first time since then that a body was put on a shelf or taken off one.
    fn first_change(&self, id: BodyId) -> Option<&ShelfChange> {
        let framed = self.later.clone().find_map(|Frame { shelf_changes, .. }| {
            shelf_changes.binary_search_by_key(&id, |change| change.id).ok().map(|at| &shelf_changes[at])
        });
        framed.or_else(|| self.bodies.shelf_log.changes.iter().find(|change| change.id == id))
    }
}
