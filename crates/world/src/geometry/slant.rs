//! The slanted face of a slope, as a box sees it. All tests are in whole numbers, so they are exact.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, DVec2, Length, Side, Slope, Vector};

use crate::util::float::{clamped, length, unit};

/// A body that slides along a face may be this far off it, once its move is rounded.
pub(super) const ROUNDING: Length = Length::from_steps(3);

/// It is measured from the slope's right angle, *outwards*: towards the two sides that the face looks to.
///
/// ```text
///           ┌─────┐
///  tip      │ box │
///   │╲      ●─────┘ corner
///   │  ╲
///   └────╲ toe
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slant {
    facing: Slope,
    size: Vector,
    /// That of the box which is nearest to the face.
    corner: Vector,
}

impl Slant {
    #[inline]
    pub(super) fn new(facing: Slope, slope: Aabb, other: Aabb) -> Self {
        let corner = Vector::from_fn(|axis| match facing.side(axis).is_positive() {
            true => other.min[axis] - slope.min[axis],
            false => slope.max[axis] - other.max[axis],
        });
        Self { facing, size: slope.size(), corner }
    }

    /// The same, for a slope that moves and a box that does not.
    #[inline]
    pub(super) fn reversed(self) -> Self {
        Self { facing: opposite(self.facing), ..self }
    }

    /// The same, where the box is itself a slope, of this `size` and `facing`, which may lack that corner.
    pub(super) fn seen_by_slope(self, facing: Slope, size: Vector) -> Self {
        let ends = Axis::BOTH.map(|axis| self.shifted(Vector::towards(self.facing.side(axis), size[axis])));
        let nearer = if ends[X].level() < ends[Y].level() { ends[X] } else { ends[Y] };
        if facing == opposite(self.facing) { nearer } else { self }
    }

    /// As the box sees it once it has moved.
    #[inline]
    pub(crate) fn shifted(self, by: Vector) -> Self {
        Self { corner: self.corner + self.outwards(by), ..self }
    }

    /// The side of the box, on `axis`, that is towards the face.
    #[inline]
    pub(crate) fn inward(self, axis: Axis) -> Side {
        self.facing.side(axis).opposite()
    }

    /// The inward side that the normal is nearer to; that on y if it is as near to both.
    pub(crate) fn main_side(self) -> Side {
        self.inward(if self.size[Y] > self.size[X] { X } else { Y })
    }

    /// How far the face goes along `axis` for each unit across it.
    #[inline]
    pub(crate) fn steepness(self, axis: Axis) -> f64 {
        self.size[axis].ratio(self.size[axis.other()])
    }

    /// How far that is in a `run` across it, if the face lasts so long.
    pub(super) fn rise(self, axis: Axis, run: Length) -> Length {
        scaled_up(self.size[axis], run.min(self.size[axis.other()]), self.size[axis.other()])
    }

    /// The shortest move towards `side` that is exactly along the face.
    pub(super) fn period(self, side: Side) -> Vector {
        let (mut divisor, mut rest) = (self.size[X].steps(), self.size[Y].steps());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let across = self.facing.side(side.axis().other());
        let sides = [side, if self.facing.faces(side) { across.opposite() } else { across }];
        let [first, second] =
            sides.map(|it| Vector::towards(it, Length::from_steps(self.size[it.axis()].steps() / divisor)));
        first + second
    }

    /// The unit vector from the face towards the box.
    pub(crate) fn normal(self) -> DVec2 {
        self.facing.normal(self.size.to_dvec2())
    }

    /// How far the corner can go towards `side` before it is level with an end of the face; negative once past that.
    #[inline]
    pub(super) fn run(self, side: Side) -> Length {
        let (corner, size) = (self.corner[side.axis()], self.size[side.axis()]);
        if self.facing.faces(side) { size - corner } else { corner }
    }

    /// Whether a move along `axis` would bring the corner to the face, and not a side of the box to the tip or the toe.
    #[inline]
    pub(super) fn is_ahead(self, axis: Axis) -> bool {
        (Length::ZERO..=self.size[axis.other()]).contains(&self.corner[axis.other()])
    }

    /// How far the box can go inwards along `axis`; negative if it is inside.
    #[inline]
    pub(super) fn gap(self, axis: Axis) -> Length {
        let mut within = self;
        within.corner[axis.other()] = self.corner[axis.other()].clamp(Length::ZERO, self.size[axis.other()]);
        within.gap_to_line(axis)
    }

    /// The same, if the face had no ends. The tiles of one slope agree on it.
    #[inline]
    pub(super) fn gap_to_line(self, axis: Axis) -> Length {
        let across = axis.other();
        self.corner[axis]
            - scaled_up(self.size[axis], self.size[across] - self.corner[across], self.size[across])
    }

    /// Whether the box is wholly on the open side.
    #[inline]
    pub(super) fn is_beyond(self) -> bool {
        self.level() >= 0
    }

    pub(super) fn is_on_line(self) -> bool {
        self.level() == 0
    }

    /// From the corner to the nearest part of the face, in units.
    pub(super) fn distance(self) -> f64 {
        let [tip, toe] = self.ends().map(Vector::to_dvec2);
        let along = toe - tip;
        length(tip + along * clamped(-tip.dot(along) / along.dot(along), 0.0, 1.0))
    }

    /// Whether the corner is as near to the face as the lattice lets it be on some axis.
    #[inline]
    pub(crate) fn is_touched(self) -> bool {
        self.is_ahead(X) && self.is_ahead(Y) && self.is_within(1) && self.is_beyond()
    }

    /// The same, but for rounding.
    #[inline]
    pub(super) fn is_beside(self) -> bool {
        self.is_ahead(X) && self.is_ahead(Y) && self.is_in_line() && self.is_beyond()
    }

    /// Whether the corner is on the line of the face, but for rounding to either side.
    #[inline]
    pub(super) fn is_in_line(self) -> bool {
        self.is_within(ROUNDING.steps().into())
    }

    #[inline]
    fn is_within(self, steps: i128) -> bool {
        self.level().abs() < steps * i128::from(self.size[X].max(self.size[Y]).steps())
    }

    /// Whether a box of this `size` shares area with the slope at any time as it moves. No axis may part them: x, y, the
    /// normal, or that across the move.
    #[inline]
    pub(super) fn is_crossed(self, size: Vector, by: Vector) -> bool {
        let (by_outwards, low, high) = (self.outwards(by), -self.corner - size, self.size - self.corner);
        let spans = |axis| {
            by_outwards[axis].max(Length::ZERO) > low[axis]
                && by_outwards[axis].min(Length::ZERO) < high[axis]
        };
        if !spans(X) || !spans(Y) || (self.is_beyond() && self.shifted(by).is_beyond()) {
            return false;
        }
        let [tip, toe] = self.ends();
        let sides =
            [tip, toe, low, pair(low[X], high[Y]), pair(high[X], low[Y])].map(|to| cross(by_outwards, to));
        by == Vector::ZERO || (sides.iter().any(|&side| side > 0) && sides.iter().any(|&side| side < 0))
    }

    /// Whether a point at the corner, whose move reaches the slope's box, reaches the slope itself, if only its edge.
    pub(super) fn is_reached(self, by: Vector) -> bool {
        let [tip, toe] = self.ends();
        let sides = [tip, toe, -self.corner].map(|to| cross(self.outwards(by), to));
        self.level().min(self.shifted(by).level()) <= 0
            && sides.iter().any(|&side| side >= 0)
            && sides.iter().any(|&side| side <= 0)
    }

    /// The fraction of a move at which the corner goes in through the face, if it does.
    pub(super) fn entry(self, by: Vector) -> Option<f64> {
        self.arrival(by).filter(|_| !self.shifted(by).is_beyond())
    }

    /// The same, be it only as far as the face.
    pub(super) fn arrival(self, by: Vector) -> Option<f64> {
        let (before, after, by) = (self.level(), self.shifted(by).level(), self.outwards(by));
        let [tip, toe] = self.ends().map(|to| (to, cross(by, to).signum()));
        if before < 0 || after > 0 || before == after || tip.1 * toe.1 > 0 {
            return None;
        }
        // At an end it must tie exactly with the boxes that have a corner there.
        let major = if by[X].abs() > by[Y].abs() { X } else { Y };
        let at_end =
            [tip, toe].into_iter().find(|end| end.1 == 0).map(|(to, _)| to[major].ratio(by[major]).abs());
        Some(at_end.unwrap_or(before as f64 / (before - after) as f64))
    }

    /// How far along `axis` what is left of a move goes, once it has lost its part across the face.
    pub(super) fn projected(self, by: Vector, axis: Axis) -> Length {
        let (normal, steps) = (self.normal(), DVec2::from(Axis::BOTH.map(|axis| by[axis].steps() as f64)));
        Length::nearest(steps[axis] - normal[axis] * steps.dot(normal))
    }

    /// From the corner to each end of the face.
    #[inline]
    fn ends(self) -> [Vector; 2] {
        [pair(Length::ZERO, self.size[Y]), pair(self.size[X], Length::ZERO)].map(|end| end - self.corner)
    }

    /// The corner's distance from the line of the face, times the length of that face.
    #[inline]
    fn level(self) -> i128 {
        product(self.corner[X], self.size[Y]) - product(self.size[Y] - self.corner[Y], self.size[X])
    }

    #[inline]
    fn outwards(self, by: Vector) -> Vector {
        Vector::from_fn(|axis| by.along(self.facing.side(axis)))
    }
}

/// How far a normal is turned from the side that it is filed under. It is the same from either body's view, and fits
/// in what an event has to spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tilt(u32);

impl Tilt {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn of(normal: DVec2, side: Side) -> Self {
        Self(((normal.dot(side.normal().perp()) / normal.dot(side.normal())) as f32).to_bits())
    }

    pub(crate) fn from_bits(bits: u32) -> Option<Self> {
        f32::from_bits(bits).is_finite().then_some(Self(bits))
    }

    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    /// The unit vector that points out of `side`.
    pub(crate) fn normal(self, side: Side) -> DVec2 {
        unit(side.normal() + side.normal().perp() * f64::from(f32::from_bits(self.0))) + DVec2::ZERO
    }
}

/// `length * numerator / denominator`, rounded up. The denominator is above zero.
#[inline]
pub(super) fn scaled_up(length: Length, numerator: Length, denominator: Length) -> Length {
    // A division of 128 bits takes several times as long.
    Length::from_steps(match length.steps().checked_mul(-numerator.steps()) {
        Some(negated) => -negated.div_euclid(denominator.steps()),
        None => {
            let quotient = -product(length, -numerator).div_euclid(denominator.steps().into());
            quotient.clamp(-(1 << 60), 1 << 60) as i64
        }
    })
}

fn opposite(slope: Slope) -> Slope {
    Slope::ALL[slope as usize ^ 3]
}

#[inline]
fn pair(x: Length, y: Length) -> Vector {
    Vector::from_fn(|axis| [x, y][axis])
}

#[inline]
fn cross(a: Vector, b: Vector) -> i128 {
    product(a[X], b[Y]) - product(a[Y], b[X])
}

#[inline]
fn product(a: Length, b: Length) -> i128 {
    i128::from(a.steps()) * i128::from(b.steps())
}
