//! Gets a body past a corner that it barely caught.

use jostle_math::{Aabb, Axis, Length, Side, Vector};

use super::path::Path;
use crate::body::Properties;
use crate::kind::Kind;

/// A body passes at most this many corners in one go.
const MOST_CORNERS: usize = 64;

/// How far nudges can shift a body in all as it goes `by`: enough for stairs twice as steep as they are deep.
pub(crate) fn range(allowance: Vector, by: Vector) -> Vector {
    Vector::from_fn(|axis| {
        allowance[axis] + (by[axis.other()].abs() * 2).min(allowance[axis] * MOST_CORNERS as i64)
    })
}

/// A blocking body, where it is once everything has moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle<'a> {
    pub(crate) aabb: Aabb,
    pub(crate) properties: &'a Properties,
}

impl Obstacle<'_> {
    /// Whether it would stop a box that went on towards `side`.
    pub(crate) fn is_ahead(&self, at: Aabb, side: Side) -> bool {
        at.gap(side, self.aabb) >= Length::ZERO
            && at.shared(self.aabb, side.axis().other()) > Length::ZERO
            && self.properties.stops(side)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Nudge<'a> {
    pub(crate) path: Path,
    pub(crate) allowance: Vector,
    pub(crate) down: Option<Side>,
    /// It stays within this box, which `obstacles` covers.
    pub(crate) reach: Aabb,
    pub(crate) obstacles: &'a [Obstacle<'a>],
}

impl Nudge<'_> {
    /// The body's whole move if it gets past what stopped it along `axis`, and the side that was stopped.
    pub(crate) fn past(&self, axis: Axis) -> Option<(Vector, Side)> {
        let side = self.path.blocked(axis).filter(|&side| Some(side) != self.down)?;
        let goal = self.path.pace.along(side);
        let mut moved = self.path.moved;
        // What counts is how much it caught at the moment of the hit, and it has slid along since.
        let time = if moved.along(side) > Length::ZERO { moved.along(side).ratio(goal) } else { 0.0 };
        let mut slid = moved - self.path.progress(time);
        slid[axis] = Length::ZERO;
        for _ in 0..MOST_CORNERS {
            let at = self.path.start.shifted(moved);
            let ways = [false, true].map(|positive| Side::new(axis.other(), positive));
            let Some(shift) = ways.into_iter().find_map(|way| self.shift(at, slid, side, way)) else { break };
            let advance = self.free(at.shifted(shift), side).min(goal - moved.along(side));
            if advance <= Length::ZERO {
                break;
            }
            moved += shift + Vector::towards(side, advance);
            slid = Vector::ZERO;
        }
        (moved != self.path.moved).then_some((moved, side))
    }

    /// The shift towards `way` that clears all that `side` ran into, if that is allowed and there is room.
    fn shift(&self, at: Aabb, slid: Vector, side: Side, way: Side) -> Option<Vector> {
        let scraped = at.swept(-slid);
        let mut needed = None;
        for obstacle in
            self.ahead(scraped, side).filter(|obstacle| at.gap(side, obstacle.aabb) == Length::ZERO)
        {
            if obstacle.properties.kind == Kind::Dynamic {
                return None;
            }
            needed = needed.max(Some(-at.gap(way.opposite(), obstacle.aabb)));
        }
        let needed = needed?;
        let caught =
            [needed, needed + slid.along(way)].into_iter().filter(|&caught| caught > Length::ZERO).min()?;
        let allowed = caught <= self.allowance[way.axis()] && caught * 2 < at.size()[way.axis()];
        (allowed && needed <= self.free(at, way)).then(|| Vector::towards(way, needed.max(Length::ZERO)))
    }

    /// How far a box can go towards `side`.
    fn free(&self, at: Aabb, side: Side) -> Length {
        let within_reach = -self.reach.gap(side, at) - at.size()[side.axis()];
        self.ahead(at, side).map(|obstacle| at.gap(side, obstacle.aabb)).fold(within_reach, Length::min)
    }

    fn ahead(&self, at: Aabb, side: Side) -> impl Iterator<Item = &Obstacle<'_>> {
        self.obstacles.iter().filter(move |obstacle| obstacle.is_ahead(at, side))
    }
}
