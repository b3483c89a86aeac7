//! Snapshots, checkpoints and recordings.

use std::sync::Mutex;

use jostle_bindings::{Slot, options};
use pyo3::prelude::*;

use super::{Held, World};
use crate::convert::{Array, Keywords, Result};

#[pyclass(frozen, module = "jostle._native")]
pub(crate) struct Checkpoint(jostle::Checkpoint);

#[pymethods]
impl Checkpoint {
    fn tick(&self) -> u64 {
        self.0.tick().0
    }

    fn snapshot(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.snapshot())
    }
}

#[pymethods]
impl World {
    #[staticmethod]
    fn load(py: Python<'_>, snapshot: Array<u8>, options: Keywords) -> Result<Self> {
        py.detach(|| Ok(Slot::from(options::loaded_world(&options.0)?.load(&snapshot.0)?).into()))
    }

    fn copy(&self, py: Python<'_>) -> Result<Self> {
        let held = self.lock(py);
        Ok(Self(Mutex::new(Held { slot: held.slot.world()?.clone().into(), process: held.process })))
    }

    fn diff(&self, py: Python<'_>, other: &Self) -> Result<Vec<String>> {
        // A copy, as two locks at once could wait for each other.
        let other = other.read(py, |other| Ok(other.clone()))?;
        self.read(py, |world| Ok(world.diff(&other).iter().map(ToString::to_string).collect()))
    }

    fn checkpoint(&self, py: Python<'_>) -> Result<Checkpoint> {
        self.read(py, |world| Ok(Checkpoint(world.checkpoint())))
    }

    fn restore(&self, py: Python<'_>, checkpoint: &Checkpoint) -> Result {
        self.lock(py).slot.world_mut()?.restore(&checkpoint.0);
        Ok(())
    }

    fn start_recording(&self, py: Python<'_>) -> Result {
        self.lock(py).slot.world_mut()?.start_recording();
        Ok(())
    }

    fn is_recording(&self, py: Python<'_>) -> Result<bool> {
        self.read(py, |world| Ok(world.is_recording()))
    }

    fn flush_recording(&self, py: Python<'_>) -> Result<Vec<u8>> {
        Ok(self.lock(py).slot.flush_recording()?)
    }

    fn take_recording(&self, py: Python<'_>) -> Result<Vec<u8>> {
        Ok(self.lock(py).slot.take_recording()?)
    }

    #[staticmethod]
    fn replay(recording: Array<u8>, lenient: bool, options: Keywords) -> Result<Self> {
        Ok(Slot::replaying(options::loaded_world(&options.0)?, recording.0, lenient)?.into())
    }

    fn step_replay(&self, py: Python<'_>, threads: usize) -> Result<bool> {
        Ok(self.detached(py, |held| match threads > 1 && held.process != std::process::id() {
            true => {
                Err(jostle_bindings::Cause::Invalid
                    .with("a replay on several threads cannot go on after a fork"))
            }
            false => held.slot.step_replay(),
        })?)
    }

    /// Whether it has ended, its first difference, and its version of the step.
    fn replay_facts(&self, py: Python<'_>) -> Result<(bool, Option<u64>, u32)> {
        let held = self.lock(py);
        let replay = held.slot.replay()?;
        Ok((replay.has_ended(), replay.first_difference().map(|tick| tick.0), replay.step_version()))
    }
}
