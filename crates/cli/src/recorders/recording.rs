//! `--record`: every edit and hash, written as the run goes.

use std::io::Write;

use anyhow::Result;
use jostle::World;
use jostle_scene::Scene;
use jostle_scene::json::Answer;

use crate::output::Output;
use crate::recorders::Recorder;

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
