//! The ranges that numbers must lie in, checked once on the way in.

use jostle_math::{Aabb, Axis, DVec2, Length, Vector};

use crate::error::Error;
use crate::util::float::lesser;

/// No part of a body is further from the origin.
pub(crate) const RANGE: Length = Length::from_steps(1_000_000_000 * Length::UNIT.steps());
/// All the space there is.
pub(crate) const EVERYWHERE: Aabb =
    Aabb { min: Vector::splat(Length::from_steps(-RANGE.steps())), max: Vector::splat(RANGE) };
/// The furthest that a body moves on one axis in one tick.
pub(crate) const MAX_MOVE: Length = Length::from_steps(1000 * Length::UNIT.steps());
/// Caps the numbers that have no limit of their own, so that no product of them overflows.
pub(crate) const HUGE: f64 = 1e18;
const MIN_SIZE: f64 = 0.001;

/// Also turns `-0.0` into `0.0`, so that equal values have equal bits.
pub(crate) fn number(name: &'static str, value: f64, least: f64, most: f64) -> Result<f64, Error> {
    if (least..=most).contains(&value) {
        Ok(value + 0.0)
    } else {
        Err(Error::OutOfRange { name, value, least, most })
    }
}

pub(crate) fn pair(name: &'static str, value: DVec2, least: f64, most: f64) -> Result<DVec2, Error> {
    Ok(DVec2::new(number(name, value.x, least, most)?, number(name, value.y, least, most)?))
}

pub(crate) fn vector(name: &'static str, value: DVec2, least: f64, most: f64) -> Result<Vector, Error> {
    let steps = pair(name, value, least, most)? * Length::UNIT.steps() as f64;
    Ok(Vector::from_fn(|axis| Length::nearest(steps[axis])))
}

/// A length from zero to the longest move.
pub(crate) fn distance(name: &'static str, value: f64) -> Result<Length, Error> {
    Ok(Length::nearest(number(name, value, 0.0, MAX_MOVE.to_f64())? * Length::UNIT.steps() as f64))
}

pub(crate) fn point(name: &'static str, value: DVec2) -> Result<Vector, Error> {
    vector(name, value, -RANGE.to_f64(), RANGE.to_f64())
}

/// A displacement that may span the whole range.
pub(crate) fn offset(name: &'static str, value: DVec2) -> Result<Vector, Error> {
    vector(name, value, -Length::MAX.to_f64(), Length::MAX.to_f64())
}

/// One that is longer than any distance in the range, even infinite, is cut to such a length.
pub(crate) fn radius(value: f64) -> Result<Length, Error> {
    let value = lesser(number("radius", value, 0.0, f64::INFINITY)?, 3.0 * RANGE.to_f64());
    Ok(Length::from_steps((value * Length::UNIT.steps() as f64 + 0.5) as i64))
}

pub(crate) fn mass(value: f64) -> Result<f64, Error> {
    number("mass", value, 1e-6, 1e12)
}

/// It is rounded to 0.000001, so that a mass can be divided by any but zero.
pub(crate) fn time_scale(value: f64) -> Result<f64, Error> {
    Ok((number("time_scale", value, 0.0, 16.0)? * 1e6 + 0.5).floor() / 1e6)
}

pub(crate) fn size(value: DVec2) -> Result<Vector, Error> {
    // As an `f32`, or as a difference, the smallest size can fall a hair short of itself.
    let forgiven =
        value.map(|size| if (MIN_SIZE - 4e-7..MIN_SIZE).contains(&size) { MIN_SIZE } else { size });
    vector("size", forgiven, MIN_SIZE, Length::MAX.to_f64())
}

/// A box of `size` at `min`, all of it within the range.
pub(crate) fn placed(min: DVec2, size: Vector) -> Result<Aabb, Error> {
    let min = point("the position (min)", min)?;
    in_range(Aabb { min, max: min + size })
}

pub(crate) fn in_range(aabb: Aabb) -> Result<Aabb, Error> {
    for axis in Axis::BOTH {
        let most = RANGE - aabb.size()[axis];
        number("the position (min)", aabb.min[axis].to_f64(), -RANGE.to_f64(), most.to_f64())?;
    }
    Ok(aabb)
}

pub(crate) fn count(what: &'static str, count: usize, most: usize) -> Result<(), Error> {
    if count <= most { Ok(()) } else { Err(Error::TooMany { what, most }) }
}
