//! The loop that steps a scene.

use std::time::Instant;

use anyhow::Result;
use clap::Args;
use jostle_scene::Scene;

use crate::effort::Effort;
use crate::recorders::Recorder;
use crate::report::{Report, Timings};
use crate::terminal::Progress;

/// How long to run, and on what.
#[derive(Args)]
pub(crate) struct Runner {
    /// Steps to take
    #[arg(long, value_name = "N", default_value_t = 600)]
    pub(crate) ticks: u64,
    #[command(flatten)]
    pub(crate) effort: Effort,
}

impl Runner {
    /// Plays the scene. `label` goes on the progress bar.
    pub(crate) fn play(
        &self,
        label: &str,
        scene: &mut Scene,
        recorders: &mut [Box<dyn Recorder>],
    ) -> Result<Report> {
        scene.world.set_sleep(self.effort.may_sleep());
        let mut timings = Timings::default();
        let mut progress = Progress::new(label, self.ticks);
        for _ in 0..self.ticks {
            let answers = scene.director.apply_script(&mut scene.world)?;
            let start = Instant::now();
            scene.world.step();
            timings.add(start.elapsed(), scene.world.profile().phases());
            for recorder in &mut *recorders {
                recorder.tick(scene, &answers)?;
            }
            progress.advance();
        }
        Ok(Report::new(&scene.world, timings))
    }
}
