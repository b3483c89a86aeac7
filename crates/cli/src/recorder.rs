//! What watches a run and writes a file of it.

use std::io::Write;

use anyhow::Result;
use jostle::World;
use jostle_scene::Scene;
use jostle_scene::json::Answer;

use crate::output::Output;

/// Writes one file from a run. Its time does not count as the step's.
pub(crate) trait Recorder {
    /// Sees the scene after each step, with the answers to that tick's commands.
    fn tick(&mut self, _scene: &mut Scene, _answers: &[Answer]) -> Result<()> {
        Ok(())
    }

    /// Sees the scene at the end, and flushes the file.
    fn finish(self: Box<Self>, scene: &mut Scene) -> Result<()>;
}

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

/// `--record`: every edit and hash, written as the run goes.
pub(crate) struct Recording(Output);

impl Recording {
    const TICKS_IN_PART: u64 = 64;

    pub(crate) fn start(output: Output, world: &mut World) -> Self {
        world.start_recording();
        Self(output)
    }
}

impl Recorder for Recording {
    fn tick(&mut self, Scene { world, .. }: &mut Scene, _: &[Answer]) -> Result<()> {
        if world.tick().0.is_multiple_of(Self::TICKS_IN_PART) {
            self.0.write_all(&world.flush_recording().unwrap_or_default())?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, scene: &mut Scene) -> Result<()> {
        self.0.write_all(&scene.world.take_recording().unwrap_or_default())?;
        Ok(self.0.flush()?)
    }
}
