//! A move in 32 bits on each axis.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Length, Vector};

use crate::limits::MAX_MOVE;

/// One tick's move. It is within the speed limit, so it takes half the room of a [`Vector`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Displacement([i32; 2]);

impl Displacement {
    pub(crate) const ZERO: Self = Self([0; 2]);

    /// Cuts `travel` to the speed limit.
    #[inline]
    pub(crate) fn new(travel: Vector) -> Self {
        let on = |axis| travel[axis].max(-MAX_MOVE).min(MAX_MOVE).steps() as i32;
        Self([on(X), on(Y)])
    }

    #[inline]
    pub(crate) fn from_steps(steps: [i32; 2]) -> Self {
        Self(steps)
    }

    #[inline]
    pub(crate) fn steps(self) -> [i32; 2] {
        self.0
    }

    #[inline]
    pub(crate) fn on(self, axis: Axis) -> Length {
        Length::from_steps(self.0[axis].into())
    }

    #[inline]
    pub(crate) fn get(self) -> Vector {
        Vector::from_fn(|axis| self.on(axis))
    }
}
