//! The predictor. Times are in seconds, and ids and ticks fit a JavaScript number.

use jostle::Tick;
use jostle_bindings::Cause;
use jostle_protocol::{Input, Pilot};
use wasm_bindgen::prelude::*;

use super::World;
use crate::convert::Result;

#[wasm_bindgen]
#[derive(Debug)]
pub struct Predictor {
    inner: jostle_protocol::Predictor,
    /// Of the player's own controls in the coming step.
    payload: Vec<u8>,
}

#[wasm_bindgen]
impl Predictor {
    #[wasm_bindgen(constructor)]
    pub fn new(tick_rate: f64) -> Self {
        Self { inner: jostle_protocol::Predictor::new(tick_rate), payload: Vec::new() }
    }

    pub fn receive(&mut self, message: &[u8]) -> Result<bool> {
        Ok(self.inner.receive(message).map_err(|error| Cause::BadFile.with(error.to_string()))?)
    }

    pub fn press(&mut self, x: i8, y: i8, buttons: u8, payload: Vec<u8>, seen: f64, now: f64) -> Option<f64> {
        let controls = Input { direction: [x, y], buttons, payload, ..Input::default() };
        self.inner.press(controls, Tick(seen as u64), now).map(|input| input.tick.0 as f64)
    }

    pub fn poll_message(&mut self, now: f64) -> Option<Vec<u8>> {
        self.inner.poll_message(now)
    }

    /// It applies the built-in rules first, as a server does. Each pilot is eight numbers.
    pub fn next_step(&mut self, world: &mut World, now: f64) -> Result<Option<Vec<f64>>> {
        let world = world.0.world_mut()?;
        let Some(pilots) = self.inner.next_step(world, now) else { return Ok(None) };
        let mut rows = Vec::new();
        for pilot @ Pilot { body, controls, heard, is_own, .. } in pilots {
            _ = pilot.steer(world);
            rows.extend([body.get() as f64, u8::from(*is_own).into()]);
            for input in [controls, heard] {
                rows.extend([input.heading().x, input.heading().y, input.buttons.into()]);
            }
            if *is_own {
                self.payload.clone_from(&controls.payload);
            }
        }
        Ok(Some(rows))
    }

    pub fn payload(&self) -> Vec<u8> {
        self.payload.clone()
    }

    /// Each body is six numbers.
    pub fn drawn(&self, world: &World) -> Result<Vec<f64>> {
        let drawn = self.inner.drawn(world.0.world()?).into_iter();
        Ok(drawn
            .flat_map(|it| [it.id.get() as f64, it.min.x, it.min.y, it.size.x, it.size.y, it.weight])
            .collect())
    }

    pub fn lead(&self) -> f64 {
        self.inner.lead()
    }

    pub fn predicted_updates(&self) -> f64 {
        self.inner.predicted_updates() as f64
    }

    pub fn corrected_updates(&self) -> f64 {
        self.inner.corrected_updates() as f64
    }
}
