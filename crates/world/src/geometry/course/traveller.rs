//! A box partway along its course: what is in its way, and how far it can get.

use jostle_math::{Aabb, Axis, Impact, Length, Side, Vector};

use super::{Course, CourseHit, Ending, Trip};
use crate::geometry::footing::{Stance, Touch};
use crate::geometry::nudge::Nudge;
use crate::geometry::path::Path;
use crate::geometry::shape::Shape;
use crate::geometry::slant::Slant;
use crate::geometry::track::Waypoint;
use crate::util::float::lesser;

/// What it does next.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Start,
    /// Straight on.
    Fly,
    /// Over the ground at this side.
    Walk(Side),
    /// Along a face that is not ground.
    Skid(Slant, Stance),
}

pub(super) struct Traveller<'a> {
    pub(super) trip: Trip<'a>,
    pub(super) course: Course,
    /// What is left of its move.
    pub(super) rest: Vector,
    /// The fraction of the trip that it has used.
    time: f64,
    /// Whether it has come to the end of its room.
    pub(super) is_cramped: bool,
    interrupts: &'a dyn Fn(&CourseHit) -> bool,
}

impl<'a> Traveller<'a> {
    #[inline]
    pub(super) fn new(trip: Trip<'a>, interrupts: &'a dyn Fn(&CourseHit) -> bool) -> Self {
        Self { trip, course: Course::default(), rest: trip.by, time: 0.0, is_cramped: false, interrupts }
    }

    #[inline]
    pub(super) fn at(&self) -> Shape {
        self.trip.start.shifted(self.course.moved)
    }

    #[inline]
    pub(super) fn shapes(&self) -> impl Iterator<Item = (usize, Shape)> + use<'a> {
        self.trip.obstacles.iter().map(|obstacle| obstacle.shape).enumerate()
    }

    /// What it would hit if it went straight on `by` so much.
    #[inline]
    pub(super) fn impacts(&self, by: Vector) -> impl Iterator<Item = (usize, Impact)> + use<'a> {
        let (at, swept) = (self.at(), Shape::solid(self.at().bounds().swept(by)));
        let near = self.shapes().filter(move |(_, other)| swept.overlaps(other.boxed()));
        near.filter_map(move |(index, other)| Some((index, impact(at, by, other)?)))
    }

    #[inline]
    pub(super) fn has_room(&self, by: Vector) -> bool {
        self.trip.room.contains(Aabb::at(self.course.moved + by))
    }

    #[inline]
    pub(super) fn is_clear(&self, by: Vector) -> bool {
        self.has_room(by) && self.impacts(by).next().is_none()
    }

    /// The fraction of a straight move at which it is blocked, if it is.
    #[inline]
    pub(super) fn blocked_at(&self, by: Vector) -> Option<f64> {
        let (from, room) = (self.course.moved, self.trip.room);
        let within = (from + by).highest(room.min).lowest(room.max) - from;
        let cramped = Axis::BOTH.into_iter().filter(|&axis| within[axis] != by[axis]);
        let hits = self.impacts(by).map(|(_, impact)| impact.fraction);
        hits.chain(cramped.map(|axis| within[axis].ratio(by[axis]))).reduce(lesser)
    }

    /// Goes along a leg for as many of its `steps` as it can, and returns how many that is. `point` gives the move after
    /// each, and the whole leg takes a `share` of the time that is left.
    ///
    /// Where it is `blocked_at` is only a guess to go by. It ends on the lattice, at a step that has been tried and failed.
    #[inline]
    pub(super) fn advance(
        &mut self,
        (steps, share): (Length, f64),
        point: impl Fn(Length) -> Vector,
        blocked_at: impl Fn(&Self, Vector) -> Option<f64>,
    ) -> Length {
        let (origin, mut reached, mut blocked) = (self.course.moved, Length::ZERO, steps + Length::STEP);
        let (mut guess, mut stride) = (steps, Length::STEP);
        while blocked - reached > Length::STEP {
            let next = guess.clamp(reached + Length::STEP, blocked - Length::STEP);
            let to = origin + point(next);
            (guess, stride) = match blocked_at(self, to - self.course.moved) {
                None => {
                    (self.course.moved, reached) = (to, next);
                    (next + stride, stride * 2)
                }
                Some(fraction) => {
                    blocked = next;
                    (reached + Length::nearest((next - reached).steps() as f64 * fraction), Length::STEP)
                }
            };
        }
        if reached > Length::ZERO {
            self.time += (1.0 - self.time) * share * reached.ratio(steps);
            self.shift(Vector::ZERO);
        }
        reached
    }

    /// In a corridor of exactly its size, only the points that are exactly on the `slant` are free. Goes on by those, for the
    /// whole periods that there are in what is `left`, and returns how far that is; `None` if it is in no such corridor.
    pub(super) fn thread(&mut self, slant: Slant, along: Side, left: Length, share: f64) -> Option<Length> {
        let period = (left > Length::ZERO).then(|| slant.period(along)).filter(|&it| self.is_clear(it))?;
        let count = Length::from_steps(left.steps() / period.along(along).steps());
        let point = |count: Length| Vector::from_fn(|axis| period[axis] * count.steps());
        Some(point(self.advance((count, share), point, Self::blocked_at)).along(along))
    }

    /// Moves in no time, by a way that is known to be clear.
    #[inline]
    pub(super) fn shift(&mut self, by: Vector) {
        self.course.moved += by;
        self.course.waypoints.push(Waypoint { time: self.time, moved: self.course.moved });
    }

    /// How it lies against an obstacle, just before an `impact` on it.
    pub(super) fn touch(&self, obstacle: usize, impact: Impact) -> Touch {
        let slant = self.at().slant(self.trip.obstacles[obstacle].shape).filter(|_| impact.slanted);
        slant.map_or(Touch::flat(impact.side), |slant| self.trip.footing.on(slant))
    }

    /// Notes a hit. Returns `None` if that ends the course.
    #[inline]
    pub(super) fn note(
        &mut self,
        obstacle: usize,
        touch: Touch,
        stop: Option<Side>,
        is_underfoot: bool,
    ) -> Option<()> {
        let (before, rest, fraction) = (self.course.moved, self.rest, self.time);
        let hit = CourseHit { obstacle, touch, stop, is_underfoot, before, rest, fraction };
        self.course.hits.push(hit);
        if (self.interrupts)(&hit) {
            self.course.ending = Ending::Interrupted;
            return None;
        }
        Some(())
    }

    /// The rules of the nudge, from where it is.
    pub(super) fn nudge(&self) -> Nudge<'a> {
        let (Trip { footing, allowance, room, obstacles, .. }, start) = (self.trip, self.trip.start.bounds());
        let reach = Aabb { min: start.min + room.min, max: start.max + room.max };
        Nudge { path: Path::straight(self.at(), self.rest), allowance, down: footing.down, reach, obstacles }
    }
}

/// A shape that is inside another may leave it or slide along it, but goes no deeper.
#[inline]
fn impact(at: Shape, by: Vector, other: Shape) -> Option<Impact> {
    let impact = at.sweep(other, by)?;
    if impact.fraction > 0.0 || !at.overlaps(other) {
        return at.is_stopped_in(other, impact).then_some(impact);
    }
    let inwards = at.shortest_push(other)?.towards.opposite();
    (at.penetrates(other) && by.along(inwards) > Length::ZERO).then_some(Impact::at_start(inwards))
}
