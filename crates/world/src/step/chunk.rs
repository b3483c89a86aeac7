//! Parallel work is cut into chunks of movers, of one size on any number of threads.

use std::ops::Range;

pub(super) const CHUNK: usize = 512;

/// The movers of a chunk, which may be past the last.
pub(super) fn movers_in(chunk: usize, movers: usize) -> Range<usize> {
    movers.min(chunk * CHUNK)..movers.min((chunk + 1) * CHUNK)
}
