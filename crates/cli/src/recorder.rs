//! What watches a run and writes a file of it.

use std::io::Write;

use anyhow::Result;
use jostle_scene::Scene;
use jostle_scene::json::Answer;

use crate::output::Output;

/// Writes one file from a run. Its time does not count as the step's.
pub(crate) trait Recorder {
    /// Sees the scene after each step, with the answers to that tick's commands.
    fn tick(&mut self, _scene: &Scene, _answers: &[Answer]) -> Result<()> {
        Ok(())
    }

    /// Sees the scene at the end, and flushes the file.
    fn finish(self: Box<Self>, scene: &Scene) -> Result<()>;
}

/// `--out`: the last state as a scene file.
pub(crate) struct FinalState(pub(crate) Output);

impl Recorder for FinalState {
    fn finish(mut self: Box<Self>, scene: &Scene) -> Result<()> {
        scene.write(&mut self.0)?;
        Ok(self.0.flush()?)
    }
}
