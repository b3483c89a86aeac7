//! A stretch of ground that is known to be clear, so that a walk along it needs no look at any obstacle.

use jostle_math::{Length, Side, Vector};

use super::Trip;
use super::traveller::Traveller;
use crate::geometry::slant::Slant;

/// It ends so far short of what lies ahead. Nearer to that, rounding might have the box touch it.
const MARGIN: Length = Length::from_steps(1024);
/// Two faces that are flatter than this may touch a box at once over more than that.
const GENTLE: f64 = 1.0 / 256.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Runway {
    /// The `min` of the box at its start.
    origin: Vector,
    /// From there; `None` if it is level.
    slant: Option<Slant>,
    length: Length,
    ahead: Side,
    pub(crate) down: Side,
}

impl Trip<'_> {
    /// The runway that a box starts on, if it goes `by` so far. Every slope must be ground to it, and nothing one-way.
    pub(crate) fn runway(self, down: Side) -> Option<Runway> {
        let mut traveller = Traveller::new(self, &|_| false);
        let ahead = Side::new(down.axis().other(), self.by[down.axis().other()] > Length::ZERO);
        let ground = traveller.ground(down, ahead)?;
        let (own, slant) =
            (self.obstacles[ground.obstacle].shape, ground.touch.slant.map(|(slant, _)| slant));
        let is_doubtful = |(index, other)| {
            self.start.slant(other).is_some_and(|it| {
                let is_alike =
                    slant.is_some_and(|slant| slant.inward(ahead.axis()) == it.inward(ahead.axis()));
                it.steepness(down.axis()) < GENTLE
                    || (is_alike && index != ground.obstacle && own.boxed().overlaps(other.boxed()))
            })
        };
        if traveller.shapes().any(is_doubtful) {
            return None;
        }
        let steps = self.by.along(ahead).min(ground.run);
        let reached =
            traveller.advance((steps, 1.0), |step| ground.point(down, ahead, step), Traveller::blocked_at);
        let length = (reached - MARGIN).max(Length::ZERO);
        Some(Runway { origin: self.start.bounds().min, slant, length, ahead, down })
    }
}

impl Runway {
    /// The move of a box at `min` that goes so far `across` gravity, if it is on the runway and stays there.
    #[inline]
    pub(crate) fn follow(&self, min: Vector, across: Length) -> Option<Vector> {
        let (offset, by) = (min - self.origin, Vector::towards(Side::new(self.ahead.axis(), true), across));
        let [from, to] = [offset, offset + by].map(|it| it.along(self.ahead));
        let fall = |by| {
            self.slant.map_or(-Vector::along(by, self.down), |slant| {
                slant.shifted(by).gap_to_line(self.down.axis())
            })
        };
        let is_on = Length::ZERO <= from && from <= to && to <= self.length && fall(offset) == Length::ZERO;
        is_on.then(|| by + Vector::towards(self.down, fall(offset + by)))
    }
}
