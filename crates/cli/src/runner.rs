//! The loop that steps a scene.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use jostle_scene::Scene;

use crate::recorder::Recorder;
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

/// What changes the cost of a step, and never its result.
#[derive(Args)]
pub(crate) struct Effort {
    /// Threads to use; the result is the same on any number [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Keep resting bodies awake; the result is the same
    #[arg(long)]
    no_sleep: bool,
}

impl Effort {
    pub(crate) fn may_sleep(&self) -> bool {
        !self.no_sleep
    }

    /// Does `work` inside a pool of the asked size, so that no step pays for entering it.
    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.map_or_else(cores, usize::from);
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = builder.thread_name(|index| format!("jostle-{index}")).build();
        pool.with_context(|| format!("cannot start {threads} threads"))?.install(work)
    }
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
