//! Arithmetic that gives the same bits on every target. `f64::min` and its kin may pick either zero.

use jostle_math::DVec2;

#[inline]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline]
pub(crate) fn clamped(value: f64, least: f64, most: f64) -> f64 {
    lesser(greater(value, least), most)
}

/// The mean of two values by weight, the heavier first. It is exactly their value if they are equal.
#[inline]
pub(crate) fn weighted_mean((a, a_weight): (f64, f64), (b, b_weight): (f64, f64)) -> f64 {
    // Starting from the heavier keeps the error small in momentum too, and treats a mirror image alike.
    if a_weight == b_weight { (a + b) / 2.0 } else { a + (b - a) * (b_weight / (a_weight + b_weight)) }
}

#[inline]
pub(crate) fn length(vector: DVec2) -> f64 {
    (vector.x * vector.x + vector.y * vector.y).sqrt()
}

/// Its bits with the bytes reversed. A round number ends in zeros, so that makes it a small word.
#[inline]
pub(crate) fn to_word(value: f64) -> u64 {
    value.to_bits().swap_bytes()
}

#[inline]
pub(crate) fn from_word(word: u64) -> f64 {
    f64::from_bits(word.swap_bytes())
}

/// The same direction at a length of 1, or zero.
#[inline]
pub(crate) fn unit(vector: DVec2) -> DVec2 {
    if vector == DVec2::ZERO { vector } else { vector / length(vector) }
}
