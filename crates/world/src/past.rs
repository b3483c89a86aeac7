//! Queries against the world as it was, for lag compensation.

use std::collections::vec_deque::Iter;
use std::ops::RangeInclusive;

use jostle_math::{Aabb, Vector};

use crate::history::Frame;
use crate::store::{Bodies, Place, Reshelving, Sighting};
use crate::{BodyId, Error, Tick, World};

/// The world as an earlier step left it.
pub(crate) struct Past<'a> {
    bodies: &'a Bodies,
    frame: &'a Frame,
    later: Iter<'a, Frame>,
}

impl World {
    /// Where a body was as step `tick` left it, even if it has been removed since. It may cost a pass over
    /// the bodies that were awake. For queries, see [`Filter::as_of`](crate::Filter::as_of).
    ///
    /// # Errors
    /// If the tick is not among the [`past_ticks`](Self::past_ticks), or the body did not exist then.
    pub fn past_aabb(&self, id: BodyId, tick: Tick) -> Result<Aabb, Error> {
        self.past(tick)?.aabb(id).ok_or(Error::NoSuchBody(id))
    }

    /// The ticks that the [history](crate::WorldBuilder::history) holds; `None` until a step has added one.
    pub fn past_ticks(&self) -> Option<RangeInclusive<Tick>> {
        self.history.ticks()
    }

    /// How many ticks back the [history](crate::WorldBuilder::history) is set to reach.
    pub fn history(&self) -> usize {
        self.history.depth
    }

    /// Changes how far back the [history](crate::WorldBuilder::history) reaches.
    pub fn set_history(&mut self, ticks: usize) {
        self.history.set_depth(ticks, &mut self.state.bodies);
    }

    pub(crate) fn past(&self, tick: Tick) -> Result<Past<'_>, Error> {
        let missing = || Error::NotInHistory { tick, kept: self.past_ticks() };
        let (frame, later) = self.history.since(tick).ok_or_else(missing)?;
        Ok(Past { bodies: &self.state.bodies, frame, later })
    }
}

impl Past<'_> {
    fn aabb(&self, id: BodyId) -> Option<Aabb> {
        let bodies = self.bodies;
        let shelved = match self.first_change(id) {
            Some(change) => change.was.map(|was| was.aabb),
            None => bodies.place(id).filter(|place| place.mover().is_none()).map(|place| bodies[place].aabb),
        };
        let awake = || self.frame.movers.iter().find(|mover| mover.id == id).map(|mover| mover.aabb);
        shelved.or_else(awake)
    }

    /// As [`Bodies::search_along`].
    pub(crate) fn search_along(&self, from: Aabb, by: Vector, mut visit: impl FnMut(Sighting) -> f64) {
        let bodies = self.bodies;
        self.frame.grid().search_along(from, by, |mover, _| visit(self.frame.movers[mover as usize]));

        // What is on the shelves, unless it was put there since.
        let shelves = [(&bodies.statics, Place::Static as fn(_) -> _), (&bodies.sleepers, Place::Asleep)];
        for (shelf, place) in shelves {
            shelf.grid.search_along(from, by, |key, _| {
                let body = Sighting::of(&bodies[place(key)], &bodies.traits);
                if self.first_change(body.id).is_none() { visit(body) } else { 1.0 }
            });
        }

        // What was on them then, and has been taken off.
        let area = from.swept(by);
        for change in self.later.clone().flat_map(|frame| &frame.reshelvings).chain(&bodies.shelf_log.changes)
        {
            if let Some(was) = change.was.filter(|was| was.aabb.meets(area))
                && self.first_change(was.id).is_some_and(|first| std::ptr::eq(first, change))
            {
                visit(was);
            }
        }
    }

    /// The first time since then that a body was put on a shelf or taken off one.
    fn first_change(&self, id: BodyId) -> Option<&Reshelving> {
        let framed = self.later.clone().find_map(|Frame { reshelvings, .. }| {
            reshelvings.binary_search_by_key(&id, |change| change.id).ok().map(|at| &reshelvings[at])
        });
        framed.or_else(|| self.bodies.shelf_log.changes.iter().find(|change| change.id == id))
    }
}
