//! A length for each side of a box, in one vector register.

use std::ops::{Add, BitAnd, BitOr, Not, Shr, Sub};

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};
use wide::{f64x2, i32x4, i64x2};

use super::displacement::Displacement;
use crate::limits::MAX_MOVE;

/// How far something extends towards each of [`Side::ALL`], in steps, wrapped to 32 bits.
///
/// Wrapping loses where a box is, but not how two boxes lie that are near each other. So every test here is
/// exact for boxes within two that meet, unless one of those [`is_vast`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extents(i32x4);

/// Whether it is too large for [`Extents`]. That is over 1,073 units.
#[inline]
pub(crate) fn is_vast(aabb: Aabb) -> bool {
    (i64x2::splat((1 << 30) - 1) - (lanes(aabb.max) - lanes(aabb.min))).to_bitmask() != 0
}

#[inline(always)]
fn lanes(vector: Vector) -> i64x2 {
    i64x2::from_array([vector[X].steps(), vector[Y].steps()])
}

impl Extents {
    pub(crate) const ZERO: Self = Self(i32x4::splat(0));
    pub(crate) const MAX_MOVE: Self = Self(i32x4::splat(MAX_MOVE.steps() as i32));

    #[inline]
    pub(crate) fn from_steps(steps: [i32; 4]) -> Self {
        Self(i32x4::from_array(steps))
    }

    /// A box, from the origin.
    #[inline]
    pub(crate) fn of(Aabb { min, max }: Aabb) -> Self {
        let corners = Self(i32x4::from_array([min[X], min[Y], max[X], max[Y]].map(|at| at.steps() as i32)));
        corners.shuffled([0, 2, 1, 3]).outwards()
    }

    /// What moving `by` adds to a box.
    #[inline]
    pub(crate) fn shift(by: Displacement) -> Self {
        Self::margin(by).outwards()
    }

    /// What growing `by` adds to a box.
    #[inline]
    pub(crate) fn margin(by: Displacement) -> Self {
        let [x, y] = by.steps();
        Self(i32x4::from_array([x, x, y, y]))
    }

    /// How far `outer` extends beyond `inner`, up to the longest move.
    pub(crate) fn between(inner: Aabb, outer: Aabb) -> Self {
        let (below, above) =
            (Displacement::new(inner.min - outer.min), Displacement::new(outer.max - inner.max));
        Self(i32x4::from_array([below.steps()[X], above.steps()[X], below.steps()[Y], above.steps()[Y]]))
    }

    /// The box that extends so far beyond `aabb`.
    #[inline]
    pub(crate) fn around(self, aabb: Aabb) -> Aabb {
        let end = |positive| Vector::from_fn(|axis| self.on(Side::new(axis, positive)));
        Aabb { min: aabb.min - end(false), max: aabb.max + end(true) }
    }

    #[inline]
    pub(crate) fn on(self, side: Side) -> Length {
        Length::from_steps(self.0.as_array()[side as usize].into())
    }

    /// The same with opposite sides exchanged.
    #[inline]
    pub(crate) fn flipped(self) -> Self {
        self.shuffled([1, 0, 3, 2])
    }

    /// The same with the axes exchanged.
    #[inline]
    pub(crate) fn transposed(self) -> Self {
        self.shuffled([2, 3, 0, 1])
    }

    /// How far each side of this box is past the face of `other` that looks at it: minus the gap.
    #[inline]
    pub(crate) fn depths(self, other: Self) -> Self {
        self + other.flipped()
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.depths(other).negative() == SideMask::NONE
    }

    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        (self - other).negative() == SideMask::NONE
    }

    #[inline]
    pub(crate) fn highest(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline]
    pub(crate) fn lowest(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The same, with nothing on whole `axes`.
    #[inline]
    pub(crate) fn without(self, axes: SideMask) -> Self {
        const KEPT: [i32x4; 4] = [
            i32x4::splat(-1),
            i32x4::from_array([0, 0, -1, -1]),
            i32x4::from_array([-1, -1, 0, 0]),
            i32x4::splat(0),
        ];
        Self(self.0 & KEPT[axes.axes()])
    }

    #[inline]
    pub(crate) fn negative(self) -> SideMask {
        SideMask(self.0.to_bitmask() as u8)
    }

    #[inline]
    pub(crate) fn none_negative([a, b]: [Self; 2]) -> bool {
        !Self(a.0 | b.0).negative().any()
    }

    #[inline]
    pub(crate) fn positive(self) -> SideMask {
        SideMask(self.0.simd_gt(i32x4::splat(0)).to_bitmask() as u8)
    }

    /// Each side of four, in a register of its own.
    #[inline]
    pub(crate) fn by_side(four: [Self; 4]) -> [i32x4; 4] {
        i32x4::transpose(four.map(|each| each.0))
    }

    /// Not `shuffle_consts`: that is SSE assembly, which is ten times as slow amid the AVX of a native build.
    #[inline(always)]
    fn shuffled(self, [a, b, c, d]: [usize; 4]) -> Self {
        let lanes = self.0.to_array();
        Self(i32x4::from_array([lanes[a], lanes[b], lanes[c], lanes[d]]))
    }

    /// Negates the negative sides.
    #[inline]
    fn outwards(self) -> Self {
        const NEGATIVE: i32x4 = i32x4::from_array([-1, 0, -1, 0]);
        Self((self.0 ^ NEGATIVE) - NEGATIVE)
    }
}

impl Add for Extents {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Extents {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Shr<u32> for Extents {
    type Output = Self;

    #[inline]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}

/// A set of sides, as a test of an [`Extents`] gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SideMask(u8);

impl SideMask {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(0b1111);

    #[inline]
    pub(crate) fn only(side: Side) -> Self {
        Self(1 << side as u8)
    }

    #[inline]
    pub(crate) fn of(axis: Axis) -> Self {
        Self(0b11 << (axis as u8 * 2))
    }

    /// The whole of each axis that it has a side of.
    #[inline]
    pub(crate) fn with_opposites(self) -> Self {
        Self(((self.0 | (self.0 >> 1)) & 0b101) * 0b11)
    }

    /// Those that lead, at this velocity.
    #[inline]
    pub(crate) fn leading(velocity: DVec2) -> Self {
        let ahead =
            |speed: f64| f64x2::from_array([-speed, speed]).simd_gt(f64x2::splat(0.0)).to_bitmask() as u8;
        Self(ahead(velocity.x) | (ahead(velocity.y) << 2))
    }

    #[inline]
    pub(crate) fn any(self) -> bool {
        self != Self::NONE
    }

    /// For a set of whole axes: 1 for x, plus 2 for y.
    #[inline]
    pub(crate) fn axes(self) -> usize {
        usize::from(self.0 >> 1) & 0b11
    }

    /// The first of its sides.
    #[inline]
    pub(crate) fn side(self) -> Option<Side> {
        Side::ALL.get(self.0.trailing_zeros() as usize).copied()
    }

    #[inline]
    pub(crate) fn is_one(self) -> bool {
        self.0.is_power_of_two()
    }

    /// Itself, or none. It takes no branch.
    #[inline]
    pub(crate) fn when(self, condition: bool) -> Self {
        Self(self.0 * u8::from(condition))
    }
}

impl BitAnd for SideMask {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SideMask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for SideMask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::Shape;

    #[test]
    fn depths_are_exact_anywhere_for_boxes_that_are_not_vast() {
        let mut rng = Rng::with_seed(1);
        let mut vector =
            |least: i64, most: i64| Vector::from_fn(|_| Length::from_steps(rng.i64(least..=most)));
        for _ in 0..10_000 {
            let (shared, most) = (vector(-1 << 49, 1 << 49), (1 << 30) - 1);
            // Two boxes at the far ends of two of the largest that meet.
            let a = Aabb::at(shared + vector(most - 9, most)).swept(-vector(0, most - 9));
            let b = Aabb::at(shared - vector(most - 9, most)).swept(vector(0, most - 9));
            assert!(!is_vast(a.hull(Aabb::at(shared))));
            for side in Side::ALL {
                assert_eq!(
                    Extents::of(a).depths(Extents::of(b)).on(side),
                    -Shape::solid(a).gap(side, Shape::solid(b))
                );
            }
        }
        assert!(is_vast(Aabb::default().swept(Vector::towards(Side::PosY, Length::from_steps(1 << 30)))));
    }
}
