//! Hashes that are the same on every platform.

use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) fn digest<const N: usize>(words: [u64; N]) -> u64 {
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}

/// A box as words to [`digest`].
#[inline]
pub(crate) fn box_words(Aabb { min, max }: Aabb) -> [u64; 4] {
    [min[X], min[Y], max[X], max[Y]].map(|at| at.steps() as u64)
}
