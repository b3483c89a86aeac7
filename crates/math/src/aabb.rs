//! The box, and how two boxes lie.

use glam::DVec2;

use crate::Axis::{X, Y};
use crate::{Axis, Length, RangeError, Side, Vector, Xy};

/// An axis-aligned box on the lattice. Boxes are ordered by `min`, then `max`.
///
/// ```
/// use jostle_math::{Aabb, Side};
///
/// let floor = Aabb::from_min([0.0, 0.1], [9.0, 0.2])?;
/// let hero = Aabb::from_min([2.0, 0.3], [1.0, 2.0])?;
/// assert!(!hero.overlaps(floor));
/// assert_eq!(hero.touching(floor), Some(Side::NegY));
/// # Ok::<(), jostle_math::RangeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Aabb {
    /// The corner with the smallest coordinates.
    pub min: Vector,
    /// The corner with the largest coordinates.
    pub max: Vector,
}

impl Aabb {
    /// The box with its smallest corner at `min`.
    ///
    /// # Errors
    /// If a number is out of range, or the size is negative.
    pub fn from_min(min: impl Xy, size: impl Xy) -> Result<Self, RangeError> {
        let (min, size) = (Vector::new(min)?, Vector::new(size)?);
        match size[X].min(size[Y]) {
            least if least < Length::ZERO => Err(RangeError::NegativeSize(least.to_f64())),
            _ => Ok(Self { min, max: min + size }),
        }
    }

    /// The box centred on `center`, to within half a step.
    ///
    /// # Errors
    /// If a number is out of range, or the size is negative.
    pub fn from_center(center: impl Xy, size: impl Xy) -> Result<Self, RangeError> {
        let aabb = Self::from_min(center, size)?;
        Ok(aabb.shifted(-aabb.size() / 2))
    }

    /// The box of no size at `point`.
    #[inline]
    pub const fn at(point: Vector) -> Self {
        Self { min: point, max: point }
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vector {
        self.max - self.min
    }

    /// The middle, in units: it may lie between two points of the lattice.
    #[inline]
    pub fn center(self) -> DVec2 {
        (self.min + self.max).to_dvec2() / 2.0
    }

    /// The same box, moved.
    #[inline]
    #[must_use]
    pub fn shifted(self, by: Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The box with `margin` added at both ends of each axis.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: Vector) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest box that holds this one before and after a move.
    #[inline]
    #[must_use]
    pub fn swept(self, by: Vector) -> Self {
        self.hull(self.shifted(by))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self { min: self.min.lowest(other.min), max: self.max.highest(other.max) }
    }

    /// Whether the two share area. Boxes that only touch do not.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let on = |axis| (self.min[axis] < other.max[axis]) & (other.min[axis] < self.max[axis]);
        on(X) & on(Y)
    }

    /// Whether the two share any point, if only on an edge or a corner.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        none_negative(other.max - self.min, self.max - other.min)
    }

    /// Whether no part of `other` is outside this box.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        none_negative(other.min - self.min, self.max - other.max)
    }

    /// The length that the two share on `axis`, or minus the distance between them there.
    #[inline]
    pub fn shared(self, other: Self, axis: Axis) -> Length {
        self.max[axis].min(other.max[axis]) - self.min[axis].max(other.min[axis])
    }

    /// How far this box's `side` is from the face of `other` that looks at it; negative once past it.
    #[inline]
    pub fn gap(self, side: Side, other: Self) -> Length {
        let axis = side.axis();
        if side.is_positive() { other.min[axis] - self.max[axis] } else { self.min[axis] - other.max[axis] }
    }

    /// The side of this box that lies against `other` along some length.
    #[inline]
    pub fn touching(self, other: Self) -> Option<Side> {
        Side::ALL.into_iter().find(|&side| {
            self.gap(side, other) == Length::ZERO && self.shared(other, side.axis().other()) > Length::ZERO
        })
    }
}

/// One test of four sign bits, which compiles to a few vector instructions and no branch.
#[inline]
fn none_negative(a: Vector, b: Vector) -> bool {
    (a[X].steps() | b[X].steps()) | (a[Y].steps() | b[Y].steps()) >= 0
}
