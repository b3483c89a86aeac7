//! Queries against the world as it was, for lag compensation.

use std::collections::vec_deque::Iter;
use std::fmt;
use std::ops::RangeInclusive;

use jostle_math::{Aabb, Vector, Xy};

use crate::history::Frame;
use crate::store::{Bodies, Place, Reshelving, Sighting};
use crate::{BodyId, Error, Filter, Hit, Tick, World};

/// The world as an earlier step left it. Its queries are the world's own, [as of](Filter::as_of) that tick,
/// and can name bodies that have been removed since.
///
/// ```
/// use jostle::{Body, Filter, Tick, World};
///
/// let mut world = World::builder().history(30).build()?;
/// let runner = world.spawn(Body::dynamic([0, 0], [1, 1]).velocity([60, 0]))?;
/// (0..10).for_each(|_| world.step());
///
/// // The shooter's screen showed tick 4.
/// let hit = world.past(Tick(4))?.ray([4.5, 9.0], [4.5, 0.0], Filter::default())?;
/// assert_eq!(hit.unwrap().body, runner);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone)]
pub struct Past<'a> {
    world: &'a World,
    tick: Tick,
    frame: &'a Frame,
    later: Iter<'a, Frame>,
}

impl World {
    /// Looks at the world as step `tick` left it, before any later edit.
    ///
    /// # Errors
    /// [`Error::NotInHistory`] unless it is among the [`past_ticks`](Self::past_ticks).
    pub fn past(&self, tick: Tick) -> Result<Past<'_>, Error> {
        let missing = || Error::NotInHistory { tick, kept: self.past_ticks() };
        let (frame, later) = self.history.since(tick).ok_or_else(missing)?;
        Ok(Past { world: self, tick, frame, later })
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
}

impl Past<'_> {
    /// The step that it shows the end of.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Where a body was. It may cost a pass over the bodies that were awake.
    ///
    /// # Errors
    /// If it did not exist then.
    pub fn aabb(&self, id: BodyId) -> Result<Aabb, Error> {
        let bodies = self.bodies();
        let shelved = match self.first_change(id) {
            Some(change) => change.was.map(|was| was.aabb),
            None => bodies.place(id).filter(|place| place.mover().is_none()).map(|place| bodies[place].aabb),
        };
        let awake = || self.frame.movers.iter().find(|mover| mover.id == id).map(|mover| mover.aabb);
        shelved.or_else(awake).ok_or(Error::NoSuchBody(id))
    }

    /// As [`World::ray`], with its errors.
    pub fn ray(&self, from: impl Xy, to: impl Xy, filter: Filter) -> Result<Option<Hit>, Error> {
        self.world.ray(from, to, filter.as_of(self.tick))
    }

    /// As [`World::ray_all`], with its errors.
    pub fn ray_all(&self, from: impl Xy, to: impl Xy, filter: Filter) -> Result<Vec<Hit>, Error> {
        self.world.ray_all(from, to, filter.as_of(self.tick))
    }

    /// As [`World::cast`], with its errors.
    pub fn cast(
        &self,
        min: impl Xy,
        size: impl Xy,
        by: impl Xy,
        filter: Filter,
    ) -> Result<Option<Hit>, Error> {
        self.world.cast(min, size, by, filter.as_of(self.tick))
    }

    /// As [`World::cast_all`], with its errors.
    pub fn cast_all(
        &self,
        min: impl Xy,
        size: impl Xy,
        by: impl Xy,
        filter: Filter,
    ) -> Result<Vec<Hit>, Error> {
        self.world.cast_all(min, size, by, filter.as_of(self.tick))
    }

    /// As [`World::overlap`], with its errors.
    pub fn overlap(&self, min: impl Xy, size: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        self.world.overlap(min, size, filter.as_of(self.tick))
    }

    /// As [`World::point`], with its errors.
    pub fn point(&self, at: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        self.world.point(at, filter.as_of(self.tick))
    }

    /// As [`Bodies::search_along`].
    pub(crate) fn search_along(&self, from: Aabb, by: Vector, mut visit: impl FnMut(Sighting) -> f64) {
        let bodies = self.bodies();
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

    fn bodies(&self) -> &Bodies {
        &self.world.state.bodies
    }

    /// The first time since then that a body was put on a shelf or taken off one.
    fn first_change(&self, id: BodyId) -> Option<&Reshelving> {
        let framed = self.later.clone().find_map(|Frame { reshelvings, .. }| {
            reshelvings.binary_search_by_key(&id, |change| change.id).ok().map(|at| &reshelvings[at])
        });
        framed.or_else(|| self.bodies().shelf_log.changes.iter().find(|change| change.id == id))
    }
}

impl fmt::Debug for Past<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past").field("tick", &self.tick).finish_non_exhaustive()
    }
}
