//! The figures that a tick leaves for others to read.

use std::time::Duration;

/// The share of each new tick in a running mean, which so spans about a third of a second.
const WEIGHT: f64 = 0.05;

#[derive(Debug, Default)]
pub(crate) struct LiveStats {
    pub(crate) players: usize,
    pub(crate) lingering: usize,
    pub(crate) spectators: usize,
    pub(crate) backend: bool,
    /// The mean time of each phase, in milliseconds.
    pub(crate) phases: Vec<(&'static str, f64)>,
}

impl LiveStats {
    /// Takes in one tick, whose phases are always the same ones.
    pub(crate) fn record_tick(&mut self, phases: impl Iterator<Item = (&'static str, Duration)>) {
        for (index, (name, time)) in phases.enumerate() {
            let ms = time.as_secs_f64() * 1e3;
            match self.phases.get_mut(index) {
                Some((_, mean)) => *mean += (ms - *mean) * WEIGHT,
                None => self.phases.push((name, ms)),
            }
        }
    }
}
