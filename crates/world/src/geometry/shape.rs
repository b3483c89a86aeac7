//! The space that a body takes up, and the exact tests between two bodies.
//!
//! Elsewhere a box is only a bound, which may show that two bodies are far apart and no more.
//! `clippy.toml` holds the rest of the crate to that. Three fast paths, which it cannot see, take a body for its
//! box, and slopes keep out of them: `Motion::separation`, `NearWall::absorb`, and `step/narrow/calm.rs`.

use jostle_math::{Aabb, Axis, Impact, Length, Push, Side, Slope, Vector};

use super::extents::SideMask;
use super::footing::{Footing, Touch};
use super::slant::{Slant, Tilt};
use crate::util::float::{greater, length, lesser};

/// A surface is unbroken by a gap of up to this. It forgives coordinates computed in `f32`.
pub(super) const CRACK: Length = Length::from_steps(1000);

/// A box or a slope, of which all faces block or only one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    bounds: Aabb,
    one_way: Option<Side>,
    slope: Option<Slope>,
    /// Whether it is a one-way slope that another carries on, so that the end of its face blocks nothing.
    is_continued: bool,
}

#[expect(clippy::disallowed_methods, reason = "this is the one place that tests boxes")]
impl Shape {
    #[inline]
    pub(crate) fn new(bounds: Aabb, one_way: Option<Side>, slope: Option<Slope>) -> Self {
        Self { bounds, one_way, slope, is_continued: false }
    }

    /// A whole box, as every dynamic body is.
    #[inline]
    pub(crate) fn solid(bounds: Aabb) -> Self {
        Self::new(bounds, None, None)
    }

    #[inline]
    pub(crate) fn bounds(self) -> Aabb {
        self.bounds
    }

    /// Its box, with the same faces that block.
    #[inline]
    pub(crate) fn boxed(self) -> Self {
        Self { slope: None, ..self }
    }

    #[inline]
    pub(crate) fn shifted(self, by: Vector) -> Self {
        Self { bounds: self.bounds.shifted(by), ..self }
    }

    #[inline]
    pub(crate) fn is_slope(self) -> bool {
        self.slope.is_some()
    }

    /// Whether it blocks on every side, so that nothing may be inside it.
    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.one_way.is_none()
    }

    /// Whether it would block a body that comes at it with `side`, and not at a slanted face.
    #[inline]
    pub(crate) fn stops(self, side: Side) -> bool {
        self.one_way.is_none_or(|face| face == side.opposite() && !self.is_continued)
    }

    /// Whether it is one-way, for a body that comes at it with `side`.
    #[inline]
    pub(super) fn is_ledge_for(self, side: Side) -> bool {
        self.one_way == Some(side.opposite())
    }

    /// Stairs of tiles act as one slope: a `body` that is under their surface is not caught by the tip of each tile.
    #[inline]
    pub(crate) fn join_stairs<T>(body: Self, all: &mut [T], shape: impl Fn(&mut T) -> &mut Self) {
        for index in 0..all.len() {
            let own = *shape(&mut all[index]);
            let Some((face, slope)) = own.one_way.zip(own.slope).filter(|_| !body.is_beyond(own)) else {
                continue;
            };
            let across = slope.side(face.axis().other());
            let end = |of: Self, side: Side| {
                let is_max = |axis| slope.side(axis).is_positive() == (axis == side.axis());
                Vector::from_fn(|axis| if is_max(axis) { of.bounds.max[axis] } else { of.bounds.min[axis] })
            };
            let continues = |next: &mut Self| {
                let apart = end(*next, across) - end(own, face);
                let crack = apart[Axis::X].abs().max(apart[Axis::Y].abs());
                // One that only stands in the crack needs that tip.
                let is_under = || !body.shifted(Vector::towards(face, crack * 4)).is_beyond(own);
                next.slope == own.slope && !next.is_solid() && crack <= CRACK && is_under()
            };
            shape(&mut all[index]).is_continued = all.iter_mut().map(&shape).any(continues);
        }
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

    /// Whether the faces that met in an `impact` on `other` block each other.
    #[inline]
    pub(crate) fn is_stopped_in(self, other: Self, impact: Impact) -> bool {
        if impact.slanted { self.is_stopped_by_slant(other) } else { self.is_stopped_by(other, impact.side) }
    }

    #[inline]
    pub(super) fn is_stopped_by_slant(self, other: Self) -> bool {
        let blocks = |it: Self| it.one_way.zip(it.slope).is_none_or(|(face, slope)| slope.faces(face));
        blocks(self) && blocks(other)
    }

    /// The slanted face between it and `other`, if either has one. Of two slopes, this one counts as its box.
    #[inline]
    pub(crate) fn slant(self, other: Self) -> Option<Slant> {
        match other.slope {
            Some(facing) => Some(Slant::new(facing, other.bounds, self.bounds)),
            None => Some(Slant::new(self.slope?, self.bounds, other.bounds).reversed()),
        }
    }

    /// The slanted face of `other` that it lies against but for rounding, if that blocks it.
    #[inline]
    pub(crate) fn slant_beside(self, other: Self) -> Option<Slant> {
        self.slant(other).filter(|slant| slant.is_beside() && self.is_stopped_by_slant(other))
    }

    /// That of the faces which met in an `impact` on `other`.
    pub(crate) fn tilt(self, other: Self, impact: Impact) -> Tilt {
        let slant = self.slant(other).filter(|_| impact.slanted);
        slant.map_or(Tilt::NONE, |slant| Tilt::of(slant.normal(), impact.side))
    }

    /// Whether the two share area.
    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.bounds.overlaps(other.bounds) && !self.is_beyond(other) && !other.is_beyond(self)
    }

    /// Whether it is wholly on the open side of a slanted face of `other`.
    #[inline]
    fn is_beyond(self, other: Self) -> bool {
        other.slope.is_some_and(|facing| {
            let slant = Slant::new(facing, other.bounds, self.bounds);
            self.slope.map_or(slant, |own| slant.seen_by_slope(own, self.bounds.size())).is_beyond()
        })
    }

    /// Whether the two share area and may not. Being inside a one-way body is allowed.
    #[inline]
    pub(crate) fn penetrates(self, other: Self) -> bool {
        self.overlaps(other) && self.is_solid() && other.is_solid()
    }

    /// Whether, by becoming `grown`, it gets into `other` by a face that blocks it.
    pub(crate) fn grows_into(self, grown: Self, other: Self) -> bool {
        let crosses = |side| self.gap(side, other) >= Length::ZERO && self.is_stopped_along(side, other);
        grown.overlaps(other) && Side::ALL.into_iter().any(crosses)
    }

    /// Whether a point is in it or on it.
    #[inline]
    pub(crate) fn holds(self, point: Vector) -> bool {
        let is_behind = |slant: Slant| !slant.is_beyond() || slant.is_on_line();
        self.bounds.meets(Aabb::at(point)) && Self::solid(Aabb::at(point)).slant(self).is_none_or(is_behind)
    }

    /// Whether all of `area` is in it.
    #[inline]
    pub(crate) fn covers(self, area: Aabb) -> bool {
        let outermost = |facing: Slope| {
            Vector::from_fn(
                |axis| if facing.side(axis).is_positive() { area.max[axis] } else { area.min[axis] },
            )
        };
        self.bounds.contains(area) && self.slope.is_none_or(|facing| self.holds(outermost(facing)))
    }

    /// From a point to the nearest part of it, in units.
    #[inline]
    pub(crate) fn distance(self, point: Vector) -> f64 {
        match Self::solid(Aabb::at(point)).slant(self).filter(|slant| slant.is_beyond()) {
            Some(slant) => slant.distance(),
            None => length((point - point.highest(self.bounds.min).lowest(self.bounds.max)).to_dvec2()),
        }
    }

    /// Its side that lies against `other` along some length, or against a slanted face, be that face one that blocks
    /// or not.
    #[inline]
    pub(crate) fn touching(self, other: Self) -> Option<Side> {
        match self.slant(other) {
            None => self.bounds.touching(other.bounds),
            Some(slant) if slant.is_touched() => Some(slant.main_side()),
            Some(_) => {
                self.bounds.touching(other.bounds).filter(|&side| self.gap(side, other) == Length::ZERO)
            }
        }
    }

    /// Its side that lies against a face of `other` which blocks it.
    #[inline]
    pub(crate) fn contact(self, other: Self) -> Option<Side> {
        self.touch(other, Footing::NONE).map(|touch| touch.side)
    }

    /// That [`contact`](Self::contact), for a body of this `footing`.
    #[inline]
    pub(crate) fn touch(self, other: Self, footing: Footing) -> Option<Touch> {
        match self.slant(other).filter(|slant| slant.is_touched()) {
            Some(slant) => self.is_stopped_by_slant(other).then(|| footing.on(slant)),
            None => self.touching(other).filter(|&side| self.is_stopped_by(other, side)).map(Touch::flat),
        }
    }

    /// How far its `side` is from the face of `other` that looks at it; negative once past it.
    #[inline]
    pub(crate) fn gap(self, side: Side, other: Self) -> Length {
        match self.slant(other).filter(|slant| slant.inward(side.axis()) == side) {
            Some(slant) => slant.gap(side.axis()),
            None => self.bounds.gap(side, other.bounds),
        }
    }

    /// The move along the axis of `side` that makes the gap between their boxes zero. It takes no branch.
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
        (is_ahead && Self { one_way: None, ..self }.is_stopped_along(side, other)).then_some(gap)
    }

    /// The slanted face that a move towards `side` would bring it to, if it is not another face.
    #[inline]
    pub(crate) fn slant_ahead(self, side: Side, other: Self) -> Option<Slant> {
        self.slant(other).filter(|slant| slant.inward(side.axis()) == side && slant.is_ahead(side.axis()))
    }

    /// Whether the faces that a move towards `side` would bring together block each other.
    #[inline]
    fn is_stopped_along(self, side: Side, other: Self) -> bool {
        match self.slant_ahead(side, other) {
            Some(_) => self.is_stopped_by_slant(other),
            None => self.is_stopped_by(other, side),
        }
    }

    /// The length that their boxes share on `axis`, or minus the distance between them there.
    #[inline]
    pub(crate) fn shared(self, other: Self, axis: Axis) -> Length {
        self.bounds.shared(other.bounds, axis)
    }

    /// The shorter of the two moves along `axis` that would part them there.
    #[inline]
    pub(crate) fn depth(self, other: Self, axis: Axis) -> Length {
        -self.gap(Side::new(axis, false), other).max(self.gap(Side::new(axis, true), other))
    }

    /// The shortest move along one axis that takes it out of `other`; `None` if they do not overlap.
    pub(crate) fn shortest_push(self, other: Self) -> Option<Push> {
        let mut push = self.bounds.shortest_push(other.bounds).filter(|_| self.overlaps(other))?;
        if self.is_slope() || other.is_slope() {
            let ways = Side::ALL.map(|towards| (-self.gap(towards.opposite(), other), towards));
            (push.distance, push.towards) = ways.into_iter().min()?;
        }
        Some(push)
    }

    /// The first overlap with `other`, as this moves `by` in a straight line.
    #[inline]
    pub(crate) fn sweep(self, other: Self, by: Vector) -> Option<Impact> {
        match self.slant(other) {
            None => self.bounds.sweep(other.bounds, by),
            Some(slant) => self.sweep_slope(other, slant, by),
        }
    }

    fn sweep_slope(self, other: Self, slant: Slant, by: Vector) -> Option<Impact> {
        let size = if other.is_slope() { self.bounds.size() } else { other.bounds.size() };
        let end = self.shifted(by);
        let stays_apart = || {
            (self.is_beyond(other) && end.is_beyond(other)) || (other.is_beyond(self) && other.is_beyond(end))
        };
        if !slant.is_crossed(size, by) || (self.is_slope() && other.is_slope() && stays_apart()) {
            return None;
        }
        if let Some(push) = self.shortest_push(other) {
            return Some(Impact::at_start(push.towards.opposite()));
        }
        match slant.entry(by) {
            Some(fraction) => Some(Impact::on_slant(lesser(fraction, 1.0), slant.main_side())),
            None => self.bounds.sweep(other.bounds, by),
        }
    }

    /// Where the segment from `from` to `from + by` first reaches it.
    #[inline]
    pub(crate) fn ray(self, from: Vector, by: Vector) -> Option<Impact> {
        let impact = self.bounds.ray(from, by)?;
        let Some(slant) = Self::solid(Aabb::at(from)).slant(self) else { return Some(impact) };
        if !slant.is_reached(by) {
            return None;
        }
        let is_nearest = |side| slant.distance() <= -Aabb::at(from).gap(side, self.bounds).to_f64();
        let on_face = match self.holds(from) {
            true => Side::ALL.into_iter().all(is_nearest).then_some(0.0),
            false => slant.arrival(by),
        };
        Some(on_face.map_or(impact, |fraction| {
            Impact::on_slant(greater(fraction, impact.fraction), slant.main_side())
        }))
    }
}
