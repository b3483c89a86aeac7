//! Snapshots, checkpoints and recordings.

use jostle_bindings::{Cause, Slot, options};
use wasm_bindgen::prelude::*;

use super::World;
use crate::convert::{Result, keys};

/// `None` once it is closed.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Checkpoint(Option<jostle::Checkpoint>);

#[wasm_bindgen]
impl Checkpoint {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Some(jostle::Checkpoint::default()))
    }

    pub fn close(&mut self) {
        self.0 = None;
    }

    pub fn tick(&self) -> Result<f64> {
        Ok(open(self.0.as_ref())?.tick().0 as f64)
    }

    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(open(self.0.as_ref())?.snapshot())
    }
}

#[wasm_bindgen]
impl World {
    pub fn load(snapshot: &[u8], options: &JsValue) -> Result<Self> {
        Ok(Self(options::loaded_world(&keys(options))?.load(snapshot)?.into()))
    }

    pub fn copy(&self) -> Result<Self> {
        Ok(Self(self.0.world()?.clone().into()))
    }

    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.0.world()?.snapshot())
    }

    pub fn diff(&self, other: &Self) -> Result<Vec<String>> {
        Ok(self.0.world()?.diff(other.0.world()?).iter().map(ToString::to_string).collect())
    }

    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) -> Result {
        self.0.world()?.checkpoint_into(open(checkpoint.0.as_mut())?);
        Ok(())
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result {
        self.0.world_mut()?.restore(open(checkpoint.0.as_ref())?);
        Ok(())
    }

    pub fn start_recording(&mut self) -> Result {
        self.0.world_mut()?.start_recording();
        Ok(())
    }

    pub fn is_recording(&self) -> Result<bool> {
        Ok(self.0.world()?.is_recording())
    }

    pub fn flush_recording(&mut self) -> Result<Vec<u8>> {
        Ok(self.0.flush_recording()?)
    }

    pub fn take_recording(&mut self) -> Result<Vec<u8>> {
        Ok(self.0.take_recording()?)
    }

    pub fn replay(recording: Vec<u8>, is_lenient: bool, options: &JsValue) -> Result<Self> {
        Ok(Self(Slot::replaying(options::loaded_world(&keys(options))?, recording, is_lenient)?))
    }

    pub fn step_replay(&mut self) -> Result<bool> {
        Ok(self.0.step_replay()?)
    }

    pub fn has_ended(&self) -> Result<bool> {
        Ok(self.0.replay()?.has_ended())
    }

    pub fn first_difference(&self) -> Result<Option<f64>> {
        Ok(self.0.replay()?.first_difference().map(|tick| tick.0 as f64))
    }

    pub fn recorded_step_version(&self) -> Result<u32> {
        Ok(self.0.replay()?.step_version())
    }
}

fn open<T>(checkpoint: Option<T>) -> Result<T> {
    Ok(checkpoint.ok_or_else(|| Cause::Closed.with("the checkpoint is closed"))?)
}
