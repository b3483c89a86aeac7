//! What watches a run and writes a file of it.

mod draw;
mod files;
mod log;
mod recording;
mod state;
mod trace;

use anyhow::Result;
use jostle_scene::Scene;
use jostle_scene::json::Answer;

pub(crate) use self::files::Files;

/// Writes one file from a run. Its time does not count as the step's.
pub(crate) trait Recorder {
    /// Sees the scene after each step, with the answers to that tick's commands.
    fn tick(&mut self, _scene: &mut Scene, _answers: &[Answer]) -> Result<()> {
        Ok(())
    }

    /// Sees the scene at the end, and flushes the file.
    fn finish(self: Box<Self>, scene: &mut Scene) -> Result<()>;
}
