//! Queries, now and in the past.

use jostle::{Filter, Tick};
use jostle_bindings::{body_id, options};
use wasm_bindgen::prelude::*;

use super::World;
use crate::convert::{Result, keys};
use crate::words::words;

#[wasm_bindgen]
impl World {
    pub fn ray(&self, x: f64, y: f64, to_x: f64, to_y: f64, all: bool, seen: &JsValue) -> Result<Vec<u64>> {
        let (world, from, to, seen) = (self.0.world()?, [x, y], [to_x, to_y], filter(seen)?);
        Ok(if all { words(world.ray_all(from, to, seen)?) } else { words(world.ray(from, to, seen)?) })
    }

    #[expect(clippy::too_many_arguments, reason = "pairs cross as two numbers")]
    pub fn cast(
        &self,
        x: f64,
        y: f64,
        width: f64,
        height: f64,
        by_x: f64,
        by_y: f64,
        all: bool,
        seen: &JsValue,
    ) -> Result<Vec<u64>> {
        let (world, min, size, by, seen) =
            (self.0.world()?, [x, y], [width, height], [by_x, by_y], filter(seen)?);
        Ok(if all {
            words(world.cast_all(min, size, by, seen)?)
        } else {
            words(world.cast(min, size, by, seen)?)
        })
    }

    pub fn overlap(&self, x: f64, y: f64, width: f64, height: f64, seen: &JsValue) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.overlap([x, y], [width, height], filter(seen)?)?))
    }

    pub fn point(&self, x: f64, y: f64, seen: &JsValue) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.point([x, y], filter(seen)?)?))
    }

    pub fn within(&self, x: f64, y: f64, radius: f64, seen: &JsValue) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.within([x, y], radius, filter(seen)?)?))
    }

    pub fn nearest(&self, x: f64, y: f64, count: usize, radius: f64, seen: &JsValue) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.nearest([x, y], count, radius, filter(seen)?)?))
    }

    pub fn past_box(&self, id: u64, tick: f64) -> Result<Vec<u64>> {
        Ok(words([self.0.world()?.past_aabb(body_id(id)?, Tick(tick as u64))?]))
    }

    pub fn past_ticks(&self) -> Result<Vec<f64>> {
        let ticks = self.0.world()?.past_ticks();
        Ok(ticks.map_or(Vec::new(), |ticks| vec![ticks.start().0 as f64, ticks.end().0 as f64]))
    }

    pub fn history(&self) -> Result<usize> {
        Ok(self.0.world()?.history())
    }

    pub fn set_history(&mut self, ticks: usize) -> Result {
        self.0.world_mut()?.set_history(ticks);
        Ok(())
    }
}

fn filter(seen: &JsValue) -> Result<Filter> {
    Ok(options::filter(&keys(seen))?)
}
