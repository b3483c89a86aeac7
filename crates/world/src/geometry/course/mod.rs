//! Takes one box through obstacles that stand still, some of which are slopes.
//!
//! A *trip* is what it sets out to do, and a *course* is how that goes: a run of straight legs, each from one point
//! of the lattice to another. Each leg is tested exactly before it is taken, so no rounding can end inside anything.

mod fly;
mod runway;
mod traveller;
mod walk;

use jostle_math::{Aabb, Axis, Length, Side, Vector};
use smallvec::SmallVec;

pub(crate) use self::runway::Runway;
use self::traveller::{Leg, Traveller};
use super::footing::{Footing, Touch};
use super::nudge::Obstacle;
use super::path::Path;
use super::shape::Shape;
use super::track::{Track, Waypoint};
use crate::limits::EVERYWHERE;

/// A course has at most so many legs for each obstacle, and for a few more. Only one that is going nowhere needs them.
const LEGS_EACH: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub(crate) start: Shape,
    pub(crate) by: Vector,
    pub(crate) footing: Footing,
    /// How far it may be nudged.
    pub(crate) allowance: Vector,
    /// The longest drop that it follows. It is zero unless it starts on the ground.
    pub(crate) snap: Length,
    /// A move that is no longer than this comes to rest in a valley, and does not swing to and fro for ever.
    pub(crate) settling: Length,
    /// How far it is made to go by something that never yields. A face may turn it, but not hold it back from that.
    pub(crate) forced: Vector,
    /// The least and most that it may move. This holds zero.
    pub(crate) room: Aabb,
    /// Of two that are hit at once, the earlier counts.
    pub(crate) obstacles: &'a [Obstacle],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    pub(crate) moved: Vector,
    /// In order. They include all the ground that it has walked on.
    pub(crate) hits: SmallVec<[CourseHit; 2]>,
    /// Where each leg ends.
    waypoints: SmallVec<[Waypoint; 4]>,
    pub(crate) ending: Ending,
    /// Whether it has followed the ground, be it only by standing there.
    pub(crate) has_walked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It has used its move up.
    #[default]
    Spent,
    /// What it has left is too short to reach the next point at which it fits.
    Rounded,
    /// The faces that it last hit leave it no way on.
    Wedged,
    /// The caller has ended it at its last hit.
    Interrupted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CourseHit {
    /// An index into the obstacles.
    pub(crate) obstacle: usize,
    pub(crate) touch: Touch,
    /// The side towards which it got no further; `None` if it was only turned along a face. A walker that meets a
    /// roof is stopped ahead.
    pub(crate) stop: Option<Side>,
    /// Whether it came there by walking.
    pub(crate) is_underfoot: bool,
    /// Its move up to the hit, and what it then had left.
    pub(crate) before: Vector,
    pub(crate) rest: Vector,
    /// Of the whole trip.
    pub(crate) fraction: f64,
}

impl<'a> Trip<'a> {
    /// One with all the room in the world, and with no nudge, snap or force.
    pub(crate) fn plain(start: Shape, by: Vector, footing: Footing, obstacles: &'a [Obstacle]) -> Self {
        let (allowance, snap, settling, forced) = Default::default();
        Self { start, by, footing, allowance, snap, settling, forced, room: EVERYWHERE, obstacles }
    }

    pub(crate) fn follow(self) -> Course {
        self.follow_until(&|_| false)
    }

    /// Goes no further than the first hit that `interrupts` it.
    pub(crate) fn follow_until(self, interrupts: &dyn Fn(&CourseHit) -> bool) -> Course {
        let mut traveller = Traveller::new(self, interrupts);
        let presses = |down: &Side| self.by.along(*down) >= Length::ZERO;
        let mut next = Some(self.footing.feet().filter(presses).map_or(Leg::Start, Leg::Walk));
        for _ in 0..LEGS_EACH * (self.obstacles.len() + 2) {
            next = match next {
                None => break,
                Some(Leg::Start) => traveller.set_off(),
                Some(Leg::Fly) => traveller.fly(),
                Some(Leg::Walk(down)) => traveller.walk(down),
                Some(Leg::Skid(slant, stance)) => traveller.skid(slant, stance),
            };
        }
        if let Some(down) = self.footing.down.filter(presses) {
            traveller.snap_at_end(down);
        }
        traveller.course
    }

    /// Whether nothing is in the way of a straight move.
    pub(crate) fn is_clear(self) -> bool {
        Traveller::new(self, &|_| false).is_clear(self.by)
    }
}

impl Course {
    /// Has it take a straight move instead, which [is clear](Trip::is_clear). What it would have hit still counts.
    pub(crate) fn straighten(&mut self, moved: Vector) {
        self.waypoints.clear();
        self.moved = moved;
    }

    /// Whether it turns, and takes a box of this `size` so far that the straight way might pass something.
    pub(crate) fn is_roundabout(&self, size: Vector) -> bool {
        self.waypoints.len() > 1 && Axis::BOTH.into_iter().any(|axis| self.moved[axis].abs() * 2 > size[axis])
    }

    pub(crate) fn legs(&self, start: Shape) -> impl Iterator<Item = Path> {
        let ends = self.waypoints.iter().map(|waypoint| waypoint.moved).chain([self.moved]);
        ends.scan(Vector::ZERO, move |from, to| {
            let from = std::mem::replace(from, to);
            Some(Path::straight(start.shifted(from), to - from))
        })
    }

    /// The way through the tick, if the obstacles have `drifted` in it, and the box with them.
    pub(crate) fn track(&self, start: Shape, drifted: Vector) -> Track {
        let (drift, end) = (Path::straight(start, drifted), Waypoint { time: 1.0, moved: self.moved });
        let in_world = |Waypoint { time, moved }| Waypoint { time, moved: moved + drift.progress(time) };
        Track::new(start, self.waypoints.iter().copied().chain([end]).map(in_world))
    }
}
