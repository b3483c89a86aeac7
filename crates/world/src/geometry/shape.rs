//! The space that a body takes up, and the exact tests between two bodies.
//!
//! Elsewhere a box is only a bound, which may show that two bodies are far apart and no more.
//! `clippy.toml` holds the rest of the crate to that. Three fast paths, which it cannot see, take a body for its
//! box, and another shape must keep out of them: `Motion::separation`, `NearWall::absorb`, and `step/narrow/calm.rs`.

use jostle_math::{Aabb, Axis, Impact, Length, Push, Side, Vector};

use super::extents::SideMask;
use crate::util::float::length;

/// A box, of which all faces block or only one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    bounds: Aabb,
    one_way: Option<Side>,
}

#[expect(clippy::disallowed_methods, reason = "this is the one place that tests boxes")]
impl Shape {
    #[inline]
    pub(crate) fn new(bounds: Aabb, one_way: Option<Side>) -> Self {
        Self { bounds, one_way }
    }

    /// A whole box, as every dynamic body is.
    #[inline]
    pub(crate) fn solid(bounds: Aabb) -> Self {
        Self::new(bounds, None)
    }

    #[inline]
    pub(crate) fn bounds(self) -> Aabb {
        self.bounds
    }

    #[inline]
    pub(crate) fn shifted(self, by: Vector) -> Self {
        Self { bounds: self.bounds.shifted(by), ..self }
    }

    /// Whether it blocks on every side, so that nothing may be inside it.
    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.one_way.is_none()
    }

    /// Whether it would block a body that comes at it with `side`.
    #[inline]
    pub(crate) fn stops(self, side: Side) -> bool {
        self.one_way.is_none_or(|face| face == side.opposite())
    }

    /// Each side that it [`stops`](Self::stops).
    #[inline]
    pub(crate) fn stopped_sides(self) -> SideMask {
        self.one_way.map_or(SideMask::ALL, |face| SideMask::only(face.opposite()))
    }

    /// Whether its `side` and the face of `other` that looks at it block each other.
    #[inline]
    pub(crate) fn is_stopped_by(self, other: Self, side: Side) -> bool {
        other.stops(side) && self.stops(side.opposite())
    }

    /// Whether the two share area.
    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.bounds.overlaps(other.bounds)
    }

    /// Whether the two share area and may not. Being inside a one-way body is allowed.
    #[inline]
    pub(crate) fn penetrates(self, other: Self) -> bool {
        self.overlaps(other) && self.is_solid() && other.is_solid()
    }

    /// Whether, by becoming `grown`, it gets into `other` by a face that blocks it.
    pub(crate) fn grows_into(self, grown: Self, other: Self) -> bool {
        let crosses = |side| self.gap(side, other) >= Length::ZERO && self.is_stopped_by(other, side);
        grown.overlaps(other) && Side::ALL.into_iter().any(crosses)
    }

    /// Whether a point is in it or on it.
    #[inline]
    pub(crate) fn holds(self, point: Vector) -> bool {
        self.bounds.meets(Aabb::at(point))
    }

    /// Whether all of `area` is in it.
    #[inline]
    pub(crate) fn covers(self, area: Aabb) -> bool {
        self.bounds.contains(area)
    }

    /// From a point to the nearest part of it, in units.
    #[inline]
    pub(crate) fn distance(self, point: Vector) -> f64 {
        let away = (point - point.highest(self.bounds.min).lowest(self.bounds.max)).to_dvec2();
        length(away)
    }

    /// Its side that lies against `other` along some length, be that face one that blocks or not.
    #[inline]
    pub(crate) fn touching(self, other: Self) -> Option<Side> {
        self.bounds.touching(other.bounds)
    }

    /// Its side that lies against a face of `other` which blocks it.
    #[inline]
    pub(crate) fn contact(self, other: Self) -> Option<Side> {
        self.touching(other).filter(|&side| self.is_stopped_by(other, side))
    }

    /// How far its `side` is from the face of `other` that looks at it; negative once past it.
    #[inline]
    pub(crate) fn gap(self, side: Side, other: Self) -> Length {
        self.bounds.gap(side, other.bounds)
    }

    /// The move along the axis of `side` that makes that [`gap`](Self::gap) zero. It takes no branch.
    #[inline(always)]
    pub(crate) fn move_to_touch(self, side: Side, other: Self) -> Length {
        let (own, other, axis) = (&self.bounds, &other.bounds, side.axis());
        [other.max[axis] - own.min[axis], other.min[axis] - own.max[axis]][usize::from(side.is_positive())]
    }

    /// How far it can go towards `side`, if `other` would stop it there.
    #[inline]
    pub(crate) fn clearance(self, side: Side, other: Self) -> Option<Length> {
        let gap = self.gap(side, other);
        let is_ahead = gap >= Length::ZERO && self.shared(other, side.axis().other()) > Length::ZERO;
        (is_ahead && other.stops(side)).then_some(gap)
    }

    /// The length that the two share on `axis`, or minus the distance between them there.
    #[inline]
    pub(crate) fn shared(self, other: Self, axis: Axis) -> Length {
        self.bounds.shared(other.bounds, axis)
    }

    /// The shorter of the two moves along `axis` that would part them there.
    #[inline]
    pub(crate) fn depth(self, other: Self, axis: Axis) -> Length {
        let difference = self.bounds.minkowski_difference(other.bounds);
        difference.max[axis].min(-difference.min[axis])
    }

    /// The shortest move along one axis that takes it out of `other`; `None` if they do not overlap.
    pub(crate) fn shortest_push(self, other: Self) -> Option<Push> {
        self.bounds.shortest_push(other.bounds)
    }

    /// The first overlap with `other`, as this moves `by` in a straight line.
    #[inline]
    pub(crate) fn sweep(self, other: Self, by: Vector) -> Option<Impact> {
        self.bounds.sweep(other.bounds, by)
    }

    /// Where the segment from `from` to `from + by` first reaches it.
    #[inline]
    pub(crate) fn ray(self, from: Vector, by: Vector) -> Option<Impact> {
        self.bounds.ray(from, by)
    }
}
