//! What a query found.

use jostle_math::{Aabb, DVec2, Impact, Side};

use crate::geometry::Tilt;
use crate::id::BodyId;
use crate::store::Collider;

/// A body that a ray, a cast or a move ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyId,
    /// Its `user`.
    pub user: u64,
    /// Its face that was hit.
    pub side: Side,
    /// How far along the way, from 0 to 1.
    pub fraction: f64,
    /// Where the tip of the ray, or the `min` of the box, was then.
    pub point: DVec2,
    tilt: Tilt,
}

impl Hit {
    /// Takes the `side` of what hit it.
    pub(crate) fn new(body: Collider, (side, tilt): (Side, Tilt), fraction: f64, point: DVec2) -> Self {
        Self { body: body.id, user: body.user, side: side.opposite(), fraction, point, tilt }
    }

    /// The unit vector that points out of the face that was hit. It is that of [`side`](Self::side), unless the face is
    /// slanted.
    pub fn normal(&self) -> DVec2 {
        self.tilt.normal(self.side)
    }
}

/// A body that is [near](crate::World::nearest) a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearby {
    /// The body.
    pub body: BodyId,
    /// Its `user`.
    pub user: u64,
    /// From the point to the nearest part of it; 0 if the point is in it.
    pub distance: f64,
}

/// Hits count by time, faces before corners, and then by place, so that spawn order does not decide.
pub(super) fn hit_order(&(impact, body): &(Impact, Collider)) -> (u64, Aabb, BodyId) {
    (impact.order(), body.aabb, body.id)
}
