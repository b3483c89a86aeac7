//! What happens when two boxes overlap, or are about to. All of it reads the Minkowski difference.

use crate::{Aabb, Axis, Length, Side, Vector};

/// A move along one axis that ends an overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Push {
    /// Which way to move.
    pub towards: Side,
    /// How far; above zero.
    pub distance: Length,
}

impl Push {
    /// The push as a displacement.
    pub fn to_vector(self) -> Vector {
        Vector::towards(self.towards, self.distance)
    }
}

/// The part of a move during which two boxes' ranges overlap on one axis, as fractions of the move.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// When the ranges start to overlap; negative if they did from the start.
    pub enter: f64,
    /// When they stop.
    pub exit: f64,
    /// Whether the first box comes at the second with its positive side.
    pub positive: bool,
}

/// When and where one box hits another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The fraction of the move at which they meet.
    pub fraction: f64,
    /// The face of the moving box that hits.
    pub side: Side,
    /// Whether they meet exactly corner to corner, which counts as a hit on y.
    pub corner: bool,
    /// Whether the face is that of a slope. No test of two boxes gives that.
    #[doc(hidden)]
    pub slanted: bool,
}

// For the world's paths, which bend. No part of the API.
#[doc(hidden)]
impl Impact {
    /// A hit with `side` before anything has moved.
    pub const fn at_start(side: Side) -> Self {
        Self { fraction: 0.0, side, corner: false, slanted: false }
    }

    /// A hit on a slanted face.
    pub const fn on_slant(fraction: f64, side: Side) -> Self {
        Self { fraction, side, corner: false, slanted: true }
    }

    /// The hit that a crossing on x and one on y amount to, if they share any time.
    ///
    /// It is on the axis whose ranges are the later to overlap. [`Aabb::sweep`] applies this to a
    /// straight move.
    #[inline]
    pub fn of([x, y]: [Crossing; 2]) -> Option<Self> {
        let impact = Self::on_later_axis([x, y]);
        (impact.fraction < x.exit && impact.fraction < y.exit).then_some(impact)
    }

    #[inline]
    fn on_later_axis([x, y]: [Crossing; 2]) -> Self {
        let (axis, later) = if x.enter > y.enter { (Axis::X, x) } else { (Axis::Y, y) };
        let fraction = if later.enter > 0.0 { later.enter } else { 0.0 };
        Self { fraction, side: Side::new(axis, later.positive), corner: x.enter == y.enter, slanted: false }
    }

    /// A key that sorts hits in the order in which they count: by time, then faces before corners.
    #[inline]
    pub fn order(self) -> u64 {
        // The bits of a float that is not negative sort as the float does.
        (self.fraction.to_bits() << 1) | u64::from(self.corner)
    }
}

impl Aabb {
    /// The box centred on the difference of the two centres, with the two sizes added.
    ///
    /// The two overlap exactly when the origin is strictly inside it.
    ///
    /// ```
    /// # use jostle_math::Aabb;
    /// let a = Aabb::from_center([5, 1], [2, 2])?;
    /// let b = Aabb::from_center([2, 1], [4, 6])?;
    /// assert_eq!(a.minkowski_difference(b), Aabb::from_center([3, 0], [6, 8])?);
    /// # Ok::<(), jostle_math::RangeError>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn minkowski_difference(self, other: Self) -> Self {
        Self { min: self.min - other.max, max: self.max - other.min }
    }

    /// The shortest move of this box, along one axis, that takes it out of `other`; `None` if they do
    /// not overlap. Ties go `-x`, `+x`, `-y`, `+y`.
    ///
    /// ```
    /// # use jostle_math::{Aabb, Vector};
    /// let wall = Aabb::from_min([0, 0], [10, 10])?;
    /// let push = Aabb::from_min([9.4, 8.5], [1, 1])?.shortest_push(wall).unwrap();
    /// assert_eq!(push.to_vector(), Vector::new([0.6, 0.0])?);
    /// # Ok::<(), jostle_math::RangeError>(())
    /// ```
    pub fn shortest_push(self, other: Self) -> Option<Push> {
        let Self { min, max } = self.minkowski_difference(other);
        let out = |towards: Side| {
            let distance = if towards.is_positive() { -min[towards.axis()] } else { max[towards.axis()] };
            Push { towards, distance }
        };
        let shortest = Side::ALL.into_iter().map(out).min_by_key(|push| push.distance);
        shortest.filter(|push| push.distance > Length::ZERO)
    }

    /// The face with which this box ran into `other`, given that they overlap now; `None` if they do not.
    ///
    /// `relative_velocity` is this box's velocity less the other's. On each axis, the depth from the side
    /// of approach over the speed tells how long the ranges have overlapped, and the axis with the shorter
    /// time was hit. Equal times go to y. With no speed at all, the [shortest push](Self::shortest_push)
    /// decides.
    ///
    /// ```
    /// # use jostle_math::{Aabb, Side, Vector};
    /// let ledge = Aabb::from_min([2.0, -5.0], [5.0, 5.1])?;
    /// let runner = Aabb::from_min([1.5, 0.0], [1, 1])?;
    /// // The shortest way out is up, but it came from the left.
    /// assert_eq!(runner.hit_side(ledge, Vector::new([1.5, 0.0])?), Some(Side::PosX));
    /// # Ok::<(), jostle_math::RangeError>(())
    /// ```
    pub fn hit_side(self, other: Self, relative_velocity: Vector) -> Option<Side> {
        let push = self.shortest_push(other)?;
        if relative_velocity == Vector::ZERO {
            return Some(push.towards.opposite());
        }
        Some(Impact::on_later_axis(self.crossings(other, relative_velocity, false)?).side)
    }

    /// The first overlap with `other` as this box moves `by` relative to it.
    ///
    /// Sliding along a face, or arriving at one as the move ends, is no hit. Boxes that overlap from the
    /// start hit at once, on their [`hit_side`](Self::hit_side).
    pub fn sweep(self, other: Self, by: Vector) -> Option<Impact> {
        if let Some(side) = self.hit_side(other, by) {
            return Some(Impact::at_start(side));
        }
        Impact::of(self.crossings(other, by, false)?).filter(|impact| impact.fraction < 1.0)
    }

    /// Where the segment from `from` to `from + by` first reaches this box, edges and ends included.
    ///
    /// The side is that of the segment's tip, so the face of the box is its opposite. A segment that starts
    /// inside, or leaves from an edge, hits the nearest face at once.
    pub fn ray(self, from: Vector, by: Vector) -> Option<Impact> {
        let crossings = Self::at(from).crossings(self, by, true)?;
        let mut impact = Impact::on_later_axis(crossings);
        if crossings.iter().all(|on| on.enter < 0.0) {
            let nearest = Side::ALL.into_iter().max_by_key(|&side| Self::at(from).gap(side, self));
            impact = nearest.map_or(impact, Impact::at_start);
        }
        (impact.fraction <= 1.0 && crossings.iter().all(|on| impact.fraction <= on.exit)).then_some(impact)
    }

    /// `None` if the boxes stay apart on an axis along which nothing moves.
    fn crossings(self, other: Self, by: Vector, edges_count: bool) -> Option<[Crossing; 2]> {
        let Self { min, max } = self.minkowski_difference(other);
        let on = |axis| {
            let (min, max, by): (Length, Length, Length) = (min[axis], max[axis], by[axis]);
            if by == Length::ZERO {
                let depth = max.min(-min);
                let always =
                    Crossing { enter: f64::NEG_INFINITY, exit: f64::INFINITY, positive: max <= -min };
                return (depth > Length::ZERO || (edges_count && depth == Length::ZERO)).then_some(always);
            }
            let positive = by > Length::ZERO;
            let (near, far) = if positive { (max, min) } else { (min, max) };
            Some(Crossing { enter: (-near).ratio(by), exit: (-far).ratio(by), positive })
        };
        Some([on(Axis::X)?, on(Axis::Y)?])
    }
}
