//! Gets a body past a corner that it barely caught.

use jostle_math::{Aabb, Axis, Length, Side, Vector};

use super::path::Path;
use super::shape::Shape;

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
pub(crate) struct Obstacle {
    pub(crate) shape: Shape,
    /// Nothing is nudged past the corner of a dynamic body.
    pub(crate) is_dynamic: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Nudge<'a> {
    pub(crate) path: Path,
    pub(crate) allowance: Vector,
    pub(crate) down: Option<Side>,
    /// It stays within this box, which `obstacles` covers.
    pub(crate) reach: Aabb,
    pub(crate) obstacles: &'a [Obstacle],
}

impl Nudge<'_> {
    /// The body's whole move if it gets past what stopped it, and the side that was stopped.
    pub(crate) fn find(&self) -> Option<(Vector, Side)> {
        self.trace(|_| {})
    }

    /// As [`find`](Self::find), and visits each straight leg of the way on from where it was stopped.
    pub(crate) fn trace(&self, mut visit: impl FnMut(Vector)) -> Option<(Vector, Side)> {
        Axis::BOTH.into_iter().find_map(|axis| self.past(axis, &mut visit))
    }

    /// The way that it can be shifted to clear all the `corners` at its `side`, if there is one.
    pub(crate) fn escape(&self, side: Side, corners: impl Iterator<Item = Shape> + Clone) -> Option<Side> {
        let at = self.path.end();
        [false, true].map(|positive| Side::new(side.axis().other(), positive)).into_iter().find(|&way| {
            let needed = corners.clone().map(|corner| -at.gap(way.opposite(), corner)).max();
            needed.is_some_and(|needed| self.allows(needed, way.axis()) && needed <= self.free(at, way))
        })
    }

    /// Whether it walks in at the end of a one-way ledge, whose face is low enough to be climbed. The ledge goes from
    /// `start` to `end`.
    pub(crate) fn steps_onto(&self, start: Shape, end: Shape) -> bool {
        let (Some(down), from, to) = (self.down, self.path.start, self.path.end()) else { return false };
        let enters = |positive| {
            let side = Side::new(down.axis().other(), positive);
            from.gap(side, start) >= Length::ZERO && to.gap(side, end) < Length::ZERO
        };
        let rise = -to.gap(down, end);
        end.stops(down)
            && rise > Length::ZERO
            && self.allows(rise, down.axis())
            && (enters(false) || enters(true))
    }

    /// The shift that clears the corners which are against its `side` as it starts, if there is one.
    pub(super) fn sidestep(&self, side: Side) -> Option<Vector> {
        let ways = [false, true].map(|positive| Side::new(side.axis().other(), positive));
        let shift = ways.into_iter().find_map(|way| self.shift(self.path.start, Vector::ZERO, side, way))?;
        (!self.would_be_undone(side, shift, self.path.pace.along(side))).then_some(shift)
    }

    fn past(&self, axis: Axis, visit: &mut impl FnMut(Vector)) -> Option<(Vector, Side)> {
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
            if advance <= Length::ZERO || self.would_be_undone(side, shift, advance) {
                break;
            }
            [shift, Vector::towards(side, advance)].into_iter().for_each(&mut *visit);
            moved += shift + Vector::towards(side, advance);
            slid = Vector::ZERO;
        }
        (moved != self.path.moved).then_some((moved, side))
    }

    /// A body that heads for a corner diagonally can be nudged to either side of it, each time against its pace,
    /// and then back. So if both are allowed, only the axis with the greater pace is freed, and y on a tie.
    fn would_be_undone(&self, side: Side, shift: Vector, advance: Length) -> bool {
        let (axis, across, pace) = (side.axis(), side.axis().other(), self.path.pace);
        let onwards = Side::new(across, pace[across] > Length::ZERO);
        let is_lesser = (pace[axis].abs(), axis) < (pace[across].abs(), across);
        is_lesser
            && shift.along(onwards) < Length::ZERO
            && Some(onwards) != self.down
            && self.allows(advance, axis)
    }

    /// Whether it may be shifted along `axis` past a corner that it has `caught` by so much.
    pub(super) fn allows(&self, caught: Length, axis: Axis) -> bool {
        caught <= self.allowance[axis] && caught * 2 < self.path.start.bounds().size()[axis]
    }

    /// The shift towards `way` that clears all that `side` ran into, if that is allowed and there is room.
    fn shift(&self, at: Shape, slid: Vector, side: Side, way: Side) -> Option<Vector> {
        let scraped = Shape::solid(at.bounds().swept(-slid));
        let mut needed = None;
        for obstacle in
            self.ahead(scraped, side).filter(|obstacle| at.gap(side, obstacle.shape) == Length::ZERO)
        {
            if obstacle.is_dynamic {
                return None;
            }
            needed = needed.max(Some(-at.gap(way.opposite(), obstacle.shape)));
        }
        let needed = needed?;
        let caught =
            [needed, needed + slid.along(way)].into_iter().filter(|&caught| caught > Length::ZERO).min()?;
        let allowed = self.allows(caught, way.axis());
        (allowed && needed <= self.free(at, way)).then(|| Vector::towards(way, needed.max(Length::ZERO)))
    }

    /// How far a box can go towards `side`.
    fn free(&self, at: Shape, side: Side) -> Length {
        let within_reach = -Shape::solid(self.reach).gap(side, at) - at.bounds().size()[side.axis()];
        self.ahead(at, side).map(|obstacle| at.gap(side, obstacle.shape)).fold(within_reach, Length::min)
    }

    fn ahead(&self, at: Shape, side: Side) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(move |obstacle| at.clearance(side, obstacle.shape).is_some())
    }
}
