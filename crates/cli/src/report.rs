//! What a run cost, and where it ended.

use std::fmt;
use std::time::Duration;

use jostle::{TileGrid, World};
use serde::{Serialize, Serializer};

/// The time of each step so far, and the total of each phase.
#[derive(Default)]
pub(crate) struct Timings {
    steps: Vec<Duration>,
    phases: Vec<(&'static str, Duration)>,
}

impl Timings {
    pub(crate) fn add(&mut self, step: Duration, phases: impl Iterator<Item = (&'static str, Duration)>) {
        self.steps.push(step);
        for (name, time) in phases {
            match self.phases.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => self.phases.push((name, time)),
            }
        }
    }
}

/// What `--json` prints. It displays as the summary that is printed otherwise.
#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) bodies: usize,
    #[serde(flatten)]
    pub(crate) cells: Cells,
    pub(crate) ticks: usize,
    pub(crate) threads: usize,
    pub(crate) hash: Hash,
    pub(crate) step_ms: Spread,
    /// The mean of each phase, in the order of the step.
    #[serde(serialize_with = "as_object")]
    pub(crate) phases_ms: Vec<(&'static str, f64)>,
}

#[derive(Serialize)]
pub(crate) struct Spread {
    pub(crate) mean: f64,
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    pub(crate) max: f64,
}

impl Report {
    pub(crate) fn new(world: &World, Timings { mut steps, phases }: Timings) -> Self {
        steps.sort_unstable();
        let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        let mean = |total: Duration| ms(total.div_f64(steps.len().max(1) as f64));
        let percentile = |percent: usize| {
            let rank = (steps.len() * percent).div_ceil(100);
            steps[..rank].last().copied().map_or(0.0, ms)
        };
        Self {
            bodies: world.len(),
            cells: Cells::of(world),
            ticks: steps.len(),
            threads: rayon::current_num_threads(),
            hash: Hash(world.hash()),
            step_ms: Spread {
                mean: mean(steps.iter().sum()),
                p50: percentile(50),
                p99: percentile(99),
                max: percentile(100),
            },
            phases_ms: phases.into_iter().map(|(name, total)| (name, mean(total))).collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spread { mean, p50, p99, max } = self.step_ms;
        let Self { bodies, cells, ticks, threads, .. } = self;
        writeln!(f, "bodies   {bodies}\n{cells}ticks    {ticks}\nthreads  {threads}")?;
        writeln!(f, "step     {mean:.3} ms (median {p50:.3}, 99th percentile {p99:.3}, slowest {max:.3})")?;
        let width = self.phases_ms.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, ms) in &self.phases_ms {
            let share = if mean > 0.0 { 100.0 * ms / mean } else { 0.0 };
            writeln!(f, "  {name:width$} {ms:8.3} ms {share:3.0}%")?;
        }
        write!(f, "hash     {}", self.hash)
    }
}

fn as_object<S: Serializer>(pairs: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// How many cells are filled, as a key or a line of a summary. A world with no grid has neither.
#[derive(Serialize)]
pub(crate) struct Cells {
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<usize>,
}

impl Cells {
    pub(crate) fn of(world: &World) -> Self {
        Self { cells: world.grids().iter().map(TileGrid::len).reduce(|a, b| a + b) }
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.map_or(Ok(()), |cells| writeln!(f, "cells    {cells}"))
    }
}

/// A world's hash as 16 hex digits. In JSON it is a string, as many readers keep only 53 bits of a number.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub(crate) u64);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
