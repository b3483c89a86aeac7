//! Stopwatches.

use std::hint::black_box;
use std::time::{Duration, Instant};

use jostle::World;

const ROUNDS: usize = 3;

/// How long `work` takes.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The least of each of the times that `round` measures.
///
/// Noise only adds time. And since rivals take turns, a slow spell of the machine falls on all of them.
pub fn best_of_rounds<const N: usize>(mut round: impl FnMut() -> [Duration; N]) -> [Duration; N] {
    (0..ROUNDS).fold([Duration::MAX; N], |best, _| {
        let times = round();
        std::array::from_fn(|index| best[index].min(times[index]))
    })
}

/// Steps a world `ticks` times.
pub fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step());
}

/// The mean time of the next `ticks` steps.
pub fn mean_step(world: &mut World, ticks: u32) -> Duration {
    time(|| run(world, ticks)) / ticks
}

/// A time as a table cell.
pub fn millis(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}

/// A time shared among `count` things, in nanoseconds.
pub fn nanos_each(time: Duration, count: u32) -> f64 {
    time.as_secs_f64() * 1e9 / f64::from(count)
}
