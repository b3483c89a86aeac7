//! A world, with arguments that the TypeScript has made plain: ids as 64 bits, and pairs as two numbers.

mod bodies;
mod bulk;
mod grids;
mod persist;
mod predictor;
mod queries;

use jostle::STEP_VERSION;
use jostle_bindings::{Slot, event_kinds, options};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, keys, value};
use crate::words::words;

#[wasm_bindgen]
#[derive(Debug)]
pub struct World(Slot);

#[wasm_bindgen(js_name = stepVersion)]
pub fn step_version() -> u32 {
    STEP_VERSION
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> Result<Self> {
        Ok(Self(options::new_world(&keys(options))?.build()?.into()))
    }

    pub fn close(&mut self) {
        self.0 = Slot::CLOSED;
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    pub fn step(&mut self) -> Result {
        self.0.world_mut()?.step();
        Ok(())
    }

    pub fn events(&self, kinds: Vec<JsValue>) -> Result<Vec<u64>> {
        let is_wanted = event_kinds(&kinds.iter().map(value).collect::<Vec<_>>())?;
        Ok(words(self.0.world()?.events().filter(|event| is_wanted(event.kind))))
    }

    pub fn tick(&self) -> Result<f64> {
        Ok(self.0.world()?.tick().0 as f64)
    }

    pub fn tick_rate(&self) -> Result<f64> {
        Ok(self.0.world()?.tick_rate())
    }

    pub fn len(&self) -> Result<usize> {
        Ok(self.0.world()?.len())
    }

    pub fn awake(&self) -> Result<usize> {
        Ok(self.0.world()?.awake())
    }

    pub fn hash(&self) -> Result<u64> {
        Ok(self.0.world()?.hash())
    }

    pub fn gravity(&self) -> Result<Vec<u64>> {
        Ok(words([self.0.world()?.gravity()]))
    }

    pub fn set_gravity(&mut self, x: f64, y: f64) -> Result {
        Ok(self.0.world_mut()?.set_gravity([x, y])?)
    }

    pub fn down(&self) -> Result<Option<u8>> {
        Ok(self.0.world()?.down().map(|side| side as u8))
    }

    pub fn bounds(&self) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.bounds()))
    }

    pub fn set_sleep(&mut self, sleep: bool) -> Result {
        self.0.world_mut()?.set_sleep(sleep);
        Ok(())
    }

    pub fn suspend_region(&mut self, x: f64, y: f64, width: f64, height: f64) -> Result {
        Ok(self.0.world_mut()?.suspend_region([x, y], [width, height])?)
    }

    pub fn resume_region(&mut self, x: f64, y: f64, width: f64, height: f64) -> Result {
        Ok(self.0.world_mut()?.resume_region([x, y], [width, height])?)
    }

    pub fn suspended_region(&self) -> Result<Vec<u64>> {
        Ok(words(self.0.world()?.suspended_region().iter().copied()))
    }
}
