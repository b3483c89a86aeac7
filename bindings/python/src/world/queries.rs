//! Queries, now and in the past.

use jostle::{Aabb, BodyId, Hit, Nearby, Tick};
use jostle_bindings::body_id;
use jostle_bindings::options::filter;
use pyo3::prelude::*;

use super::World;
use crate::convert::{Keywords, Result};
use crate::rows::{Row, Tuple, tuples};

type Pair = [f64; 2];

#[pymethods]
impl World {
    fn ray(&self, py: Python<'_>, start: Pair, end: Pair, seen: Keywords) -> Result<Option<Tuple<Hit>>> {
        self.read(py, |world| Ok(world.ray(start, end, filter(&seen.0)?)?.map(Row::tuple)))
    }

    fn ray_all(&self, py: Python<'_>, start: Pair, end: Pair, seen: Keywords) -> Result<Vec<Tuple<Hit>>> {
        self.read(py, |world| Ok(tuples(world.ray_all(start, end, filter(&seen.0)?)?)))
    }

    fn cast(
        &self,
        py: Python<'_>,
        min: Pair,
        size: Pair,
        by: Pair,
        seen: Keywords,
    ) -> Result<Option<Tuple<Hit>>> {
        self.read(py, |world| Ok(world.cast(min, size, by, filter(&seen.0)?)?.map(Row::tuple)))
    }

    fn cast_all(
        &self,
        py: Python<'_>,
        min: Pair,
        size: Pair,
        by: Pair,
        seen: Keywords,
    ) -> Result<Vec<Tuple<Hit>>> {
        self.read(py, |world| Ok(tuples(world.cast_all(min, size, by, filter(&seen.0)?)?)))
    }

    fn overlap(&self, py: Python<'_>, min: Pair, size: Pair, seen: Keywords) -> Result<Vec<u64>> {
        self.read(py, |world| Ok(numbers(world.overlap(min, size, filter(&seen.0)?)?)))
    }

    fn point(&self, py: Python<'_>, at: Pair, seen: Keywords) -> Result<Vec<u64>> {
        self.read(py, |world| Ok(numbers(world.point(at, filter(&seen.0)?)?)))
    }

    fn within(&self, py: Python<'_>, at: Pair, radius: f64, seen: Keywords) -> Result<Vec<u64>> {
        self.read(py, |world| Ok(numbers(world.within(at, radius, filter(&seen.0)?)?)))
    }

    fn nearest(
        &self,
        py: Python<'_>,
        at: Pair,
        count: usize,
        radius: f64,
        seen: Keywords,
    ) -> Result<Vec<Tuple<Nearby>>> {
        self.read(py, |world| Ok(tuples(world.nearest(at, count, radius, filter(&seen.0)?)?)))
    }

    fn past_box(&self, py: Python<'_>, id: u64, tick: u64) -> Result<Tuple<Aabb>> {
        self.read(py, |world| Ok(world.past_aabb(body_id(id)?, Tick(tick))?.tuple()))
    }

    fn past_ticks(&self, py: Python<'_>) -> Result<Option<(u64, u64)>> {
        self.read(py, |world| Ok(world.past_ticks().map(|ticks| (ticks.start().0, ticks.end().0))))
    }

    fn history(&self, py: Python<'_>) -> Result<usize> {
        self.read(py, |world| Ok(world.history()))
    }

    fn set_history(&self, py: Python<'_>, ticks: u32) -> Result {
        self.lock(py).slot.world_mut()?.set_history(ticks as usize);
        Ok(())
    }
}

fn numbers(ids: Vec<BodyId>) -> Vec<u64> {
    ids.into_iter().map(BodyId::get).collect()
}
