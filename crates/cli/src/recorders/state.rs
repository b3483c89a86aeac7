//! The last state of a run.

use std::io::Write;

use anyhow::Result;
use jostle_scene::Scene;

use crate::output::Output;
use crate::recorders::Recorder;

/// `--out`: the last state as a scene file.
pub(crate) struct FinalState(pub(crate) Output);

impl Recorder for FinalState {
    fn finish(mut self: Box<Self>, scene: &mut Scene) -> Result<()> {
        scene.write(&mut self.0)?;
        Ok(self.0.flush()?)
    }
}

/// `--save`: the last state as a snapshot.
pub(crate) struct Snapshot(pub(crate) Output);

impl Recorder for Snapshot {
    fn finish(mut self: Box<Self>, scene: &mut Scene) -> Result<()> {
        self.0.write_all(&scene.snapshot())?;
        Ok(self.0.flush()?)
    }
}
