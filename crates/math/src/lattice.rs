//! Lengths and vectors in whole millionths of a unit.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use glam::DVec2;

use crate::{Axis, Side, Xy};

/// A number that the lattice cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// Not a number, or further from zero than [`Length::MAX`].
    #[error("{0:?} is not a number within ±2e9")]
    Length(f64),
    /// A box's size is below zero.
    #[error("a size cannot be {0:?}")]
    NegativeSize(f64),
}

/// A coordinate or a distance: a whole number of *steps*, each a millionth of a unit.
///
/// Its arithmetic is that of `i64`, overflow included, and division rounds towards zero.
///
/// ```
/// use jostle_math::Length;
///
/// assert_eq!(Length::new(0.1)? + Length::new(0.2)?, Length::new(0.3)?);
/// # Ok::<(), jostle_math::RangeError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Length(i64);

impl Length {
    /// No distance.
    pub const ZERO: Self = Self(0);
    /// The shortest distance, 0.000001.
    pub const STEP: Self = Self(1);
    /// One unit.
    pub const UNIT: Self = Self(1_000_000);
    /// The longest length that [`Length::new`] takes, 2e9: sums of a few still fit an `f64` exactly.
    pub const MAX: Self = Self(2_000_000_000 * Self::UNIT.0);

    /// Rounds `units` to the lattice.
    ///
    /// # Errors
    /// If it is not a number within ±[`Length::MAX`].
    #[inline]
    pub fn new(units: f64) -> Result<Self, RangeError> {
        if units.abs() <= Self::MAX.to_f64() {
            Ok(Self::nearest(units * Self::UNIT.0 as f64))
        } else {
            Err(RangeError::Length(units))
        }
    }

    /// Exactly this many steps.
    #[inline]
    pub const fn from_steps(steps: i64) -> Self {
        Self(steps)
    }

    /// Rounds a number of steps that is within ±[`Length::MAX`]. Halves go to the even step, so a mirror
    /// image rounds alike.
    #[doc(hidden)] // It checks nothing, so it is no part of the API.
    #[inline]
    pub fn nearest(steps: f64) -> Self {
        // Adding this leaves no bits for a fraction, so the sum's low bits are the rounded number. It is several
        // times as quick as a cast, which saturates.
        const SHIFT: f64 = (3_u64 << 51) as f64;
        Self(((steps + SHIFT).to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64))
    }

    /// The length in steps.
    #[inline]
    pub const fn steps(self) -> i64 {
        self.0
    }

    /// The length in units.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / Self::UNIT.0 as f64
    }

    /// The length without its sign.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// This length over another. Equal ratios give equal results.
    #[inline]
    pub const fn ratio(self, whole: Self) -> f64 {
        self.0 as f64 / whole.0 as f64
    }
}

impl fmt::Debug for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f64(), f)
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f64(), f)
    }
}

/// A point or a displacement on the lattice. It is ordered by x, then y.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vector([Length; 2]);

impl Vector {
    /// The origin.
    pub const ZERO: Self = Self::splat(Length::ZERO);

    /// Rounds `units` to the lattice.
    ///
    /// # Errors
    /// If a coordinate is not a number within ±[`Length::MAX`].
    #[inline]
    pub fn new(units: impl Xy) -> Result<Self, RangeError> {
        let units = units.to_dvec2();
        Ok(Self([Length::new(units.x)?, Length::new(units.y)?]))
    }

    /// The same length on both axes.
    #[inline]
    pub const fn splat(length: Length) -> Self {
        Self([length; 2])
    }

    /// Builds a vector one axis at a time.
    #[inline]
    pub fn from_fn(mut on: impl FnMut(Axis) -> Length) -> Self {
        Self([on(Axis::X), on(Axis::Y)])
    }

    /// A displacement of `distance` towards `side`.
    #[inline]
    pub fn towards(side: Side, distance: Length) -> Self {
        let mut vector = Self::ZERO;
        vector[side.axis()] = if side.is_positive() { distance } else { -distance };
        vector
    }

    /// How far this displacement goes towards `side`; negative if it goes the other way.
    #[inline]
    pub fn along(self, side: Side) -> Length {
        if side.is_positive() { self[side.axis()] } else { -self[side.axis()] }
    }

    /// The smaller coordinate on each axis.
    #[inline]
    #[must_use]
    pub fn lowest(self, other: Self) -> Self {
        Self::from_fn(|axis| self[axis].min(other[axis]))
    }

    /// The larger coordinate on each axis.
    #[inline]
    #[must_use]
    pub fn highest(self, other: Self) -> Self {
        Self::from_fn(|axis| self[axis].max(other[axis]))
    }

    /// The vector in units.
    #[inline]
    pub const fn to_dvec2(self) -> DVec2 {
        DVec2::new(self.0[0].to_f64(), self.0[1].to_f64())
    }
}

impl fmt::Debug for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl Index<Axis> for Vector {
    type Output = Length;

    #[inline]
    fn index(&self, axis: Axis) -> &Length {
        &self.0[axis]
    }
}

impl IndexMut<Axis> for Vector {
    #[inline]
    fn index_mut(&mut self, axis: Axis) -> &mut Length {
        &mut self.0[axis]
    }
}

/// Implements a binary operator for both types. Division rounds towards zero.
macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident) => {
        impl $trait for Length {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        impl $trait for Vector {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|axis| self[axis].$method(other[axis]))
            }
        }
        impl $assign_trait for Length {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
        impl $assign_trait for Vector {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
    ($trait:ident $method:ident) => {
        impl $trait<i64> for Length {
            type Output = Self;
            #[inline]
            fn $method(self, factor: i64) -> Self {
                Self(self.0.$method(factor))
            }
        }
        impl $trait<i64> for Vector {
            type Output = Self;
            #[inline]
            fn $method(self, factor: i64) -> Self {
                Self::from_fn(|axis| self[axis].$method(factor))
            }
        }
    };
}

operator!(Add add, AddAssign add_assign);
operator!(Sub sub, SubAssign sub_assign);
operator!(Mul mul);
operator!(Div div);

impl Neg for Length {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
