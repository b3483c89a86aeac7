//! Looking at earlier ticks.

use std::ops::RangeInclusive;

use jostle_math::Aabb;

use super::core::World;
use crate::error::Error;
use crate::id::{BodyId, Tick};
use crate::query::Past;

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

    pub(super) fn past(&self, tick: Tick) -> Result<Past<'_>, Error> {
        let missing = || Error::NotInHistory { tick, kept: self.past_ticks() };
        Past::new(&self.state.bodies, &self.history, tick).ok_or_else(missing)
    }
}
