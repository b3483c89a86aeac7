//! How two soft bodies lie: as discs as wide as their smaller sides.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Side, Vector};
use wide::{f32x4, i32x4};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    centre: Vector,
    width: Length,
}

impl Disc {
    #[inline]
    pub(crate) fn within(aabb: Aabb) -> Self {
        let size = aabb.size();
        Self { centre: aabb.min + size / 2, width: size[X].min(size[Y]) }
    }

    #[inline]
    pub(crate) fn width(self) -> Length {
        self.width
    }

    /// Wrapped to 32 bits, as [`Extents`](super::Extents) are, and so of no use if its box is vast.
    #[inline]
    pub(crate) fn packed(self) -> PackedDisc {
        PackedDisc(i32x4::from_array(
            [self.centre[X], self.centre[Y], self.width, Length::ZERO].map(|it| it.steps() as i32),
        ))
    }

    /// If the two overlap, the way from its centre to the other's.
    pub(crate) fn overlap(self, other: Self) -> Option<Vector> {
        (DiscPairs::of([[self, other]; 4]).overlapping() != 0).then_some(other.centre - self.centre)
    }
}

/// The side that a way mainly points to, y on a tie.
pub(crate) fn side_towards(way: Vector) -> Side {
    let axis = if way[X].abs() > way[Y].abs() { X } else { Y };
    Side::new(axis, way[axis] > Length::ZERO)
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PackedDisc(i32x4);

/// Four pairs of discs, a pair in each lane. Lengths are in steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DiscPairs {
    /// From the second's centre to the first's.
    pub(crate) offset: [f32x4; 2],
    /// The first's and the second's.
    pub(crate) widths: [f32x4; 2],
}

impl DiscPairs {
    pub(crate) fn of(pairs: [[Disc; 2]; 4]) -> Self {
        let lanes =
            |of: &dyn Fn([Disc; 2]) -> Length| f32x4::from_array(pairs.map(|pair| of(pair).steps() as f32));
        Self {
            offset: Axis::BOTH.map(|axis| lanes(&|[a, b]| (a.centre - b.centre)[axis])),
            widths: [0, 1].map(|end| lanes(&|pair| pair[end].width)),
        }
    }

    /// The same as [`of`](Self::of) gives.
    #[inline(always)]
    pub(crate) fn of_packed(pairs: [[PackedDisc; 2]; 4]) -> Self {
        let [ax, ay, a_width, _] =
            i32x4::transpose([pairs[0][0].0, pairs[1][0].0, pairs[2][0].0, pairs[3][0].0]);
        let [bx, by, b_width, _] =
            i32x4::transpose([pairs[0][1].0, pairs[1][1].0, pairs[2][1].0, pairs[3][1].0]);
        let float = f32x4::from_i32x4;
        Self { offset: [float(ax - bx), float(ay - by)], widths: [float(a_width), float(b_width)] }
    }

    /// How far apart the centres are when the discs just touch.
    #[inline(always)]
    pub(crate) fn touching_distance(&self) -> f32x4 {
        (self.widths[0] + self.widths[1]) * 0.5
    }

    #[inline(always)]
    pub(crate) fn squared_distance(&self) -> f32x4 {
        self.offset[X] * self.offset[X] + self.offset[Y] * self.offset[Y]
    }

    /// A bit for each pair that overlaps.
    #[inline(always)]
    pub(crate) fn overlapping(&self) -> u32 {
        self.squared_distance().simd_lt(self.touching_distance() * self.touching_distance()).to_bitmask()
    }
}
