//! The arguments that Cargo passes to a benchmark.

use std::env::args;

/// `count` under `cargo bench`. Under `cargo test`, which only asks whether a benchmark runs, a hundredth.
pub fn sized(count: u32) -> u32 {
    if args().any(|arg| arg == "--bench") { count } else { count.div_ceil(100) }
}

/// Whether `name` contains one of the words on the command line, if there are any.
pub(crate) fn is_selected(name: &str) -> bool {
    let mut filters = args().skip(1).filter(|arg| !arg.starts_with('-')).peekable();
    filters.peek().is_none() || filters.any(|filter| name.contains(&filter))
}
