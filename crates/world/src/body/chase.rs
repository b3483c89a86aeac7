//! Steering towards a point or a body.

use jostle_math::{DVec2, Xy};

use crate::id::BodyId;

/// What a [`Chase`] heads for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// A fixed point.
    Point(DVec2),
    /// The centre of a body. The chase ends if that body is removed.
    Body(BodyId),
}

/// Steering: each tick, the velocity turns to `speed` from the body's centre towards `target`.
///
/// ```
/// use jostle::{Body, Chase};
///
/// let moth = Body::dynamic([0, 0], [1, 1]).chase(Chase::point([10, 4], 3).acceleration(12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Chase {
    /// Where to go.
    pub target: Target,
    /// Units a second.
    pub speed: f64,
    /// The most that the velocity changes in a second. With `None` it turns at once.
    pub acceleration: Option<f64>,
    /// With a length, it goes round the static bodies that block it, by a field of cells of that size. With `None`
    /// it heads straight for the target.
    pub around: Option<f64>,
}

impl Chase {
    /// Heads for a fixed point.
    pub fn point(target: impl Xy, speed: impl Into<f64>) -> Self {
        Self {
            target: Target::Point(target.to_dvec2()),
            speed: speed.into(),
            acceleration: None,
            around: None,
        }
    }

    /// Follows a body.
    pub fn body(target: BodyId, speed: impl Into<f64>) -> Self {
        Self { target: Target::Body(target), speed: speed.into(), acceleration: None, around: None }
    }

    /// Turns gradually, so that a knock-back shows.
    pub fn acceleration(self, acceleration: impl Into<f64>) -> Self {
        Self { acceleration: Some(acceleration.into()), ..self }
    }

    /// Goes round walls, by a field of cells of this size, from 0.001 to 1e6. Chasers of about one size with the
    /// same target share a field. It reaches 256 cells or more from the target, and a chaser that it has no way
    /// for heads straight there.
    pub fn around(self, cell: impl Into<f64>) -> Self {
        Self { around: Some(cell.into()), ..self }
    }

    /// The body that it follows, if any.
    pub(crate) fn body_id(self) -> Option<BodyId> {
        match self.target {
            Target::Body(id) => Some(id),
            Target::Point(_) => None,
        }
    }
}
