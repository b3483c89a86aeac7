//! What the benchmarks share. Each is a plain `main` that prints a [`Table`]; none asserts a time.

mod options;
mod sandbox;
mod scenes;
mod table;
mod timing;

pub use options::sized;
pub use sandbox::Sandbox;
pub use scenes::{SEED, build, padded_boxes, sleepless};
pub use table::{Table, Target};
pub use timing::{best_of_rounds, mean_step, millis, nanos_each, run, time};
