//! Hashes that are the same on every platform.

use xxhash_rust::xxh3::xxh3_64;

pub(crate) fn digest<const N: usize>(words: [u64; N]) -> u64 {
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}
