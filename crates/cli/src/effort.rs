//! `--threads` and `--no-sleep`.

use std::num::NonZeroUsize;
use std::thread;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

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
