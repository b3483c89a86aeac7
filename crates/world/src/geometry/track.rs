//! Where a body is at each moment of a tick in which it may have turned several times.

use jostle_math::{Aabb, Axis, Impact, Vector};
use smallvec::SmallVec;

use super::path::Path;
use super::shape::Shape;
use crate::util::compact::CompactSort;

/// A body goes straight from one of these to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    /// A fraction of the tick.
    pub(crate) time: f64,
    /// From where the tick began.
    pub(crate) moved: Vector,
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    start: Shape,
    /// In order of time, the last at 1.
    waypoints: SmallVec<[Waypoint; 8]>,
}

impl Track {
    /// That of a body that leaves `start` by `waypoints`, of which the last is at the end of the tick.
    pub(crate) fn new(start: Shape, waypoints: impl IntoIterator<Item = Waypoint>) -> Self {
        Self {
            start,
            waypoints: [Waypoint { time: 0.0, moved: Vector::ZERO }].into_iter().chain(waypoints).collect(),
        }
    }

    pub(crate) fn of(path: Path) -> Self {
        let mut times = [0.0, path.stop(Axis::X), path.stop(Axis::Y), 1.0];
        times.order_by(f64::total_cmp);
        Self {
            start: path.start,
            waypoints: times.into_iter().map(|time| Waypoint { time, moved: path.progress(time) }).collect(),
        }
    }

    /// Leaves it at the first of `waypoints`, and takes those instead.
    pub(crate) fn divert(&mut self, waypoints: impl Iterator<Item = Waypoint>) {
        let mut waypoints = waypoints.peekable();
        let fork = waypoints.peek().map_or(f64::INFINITY, |first| first.time);
        self.waypoints.retain(|waypoint| waypoint.time < fork);
        self.waypoints.extend(waypoints);
    }

    /// A box around all of it.
    pub(crate) fn bounds(&self) -> Aabb {
        let start = self.start.bounds();
        self.waypoints.iter().fold(start, |bounds, waypoint| bounds.hull(start.shifted(waypoint.moved)))
    }

    /// The first impact that `test` finds between the two, from a fraction of the tick on.
    pub(crate) fn first(
        &self,
        other: &Self,
        from: f64,
        test: impl Fn(&Path, &Path) -> Option<Impact>,
    ) -> Option<Impact> {
        let turns = self.waypoints.iter().chain(&other.waypoints).map(|waypoint| waypoint.time);
        let mut start = from;
        while let Some(end) = turns.clone().filter(|&time| time > start).min_by(f64::total_cmp) {
            if let Some(mut impact) = test(&self.leg(start, end), &other.leg(start, end)) {
                impact.fraction = start + (end - start) * impact.fraction;
                return Some(impact);
            }
            start = end;
        }
        None
    }

    fn leg(&self, start: f64, end: f64) -> Path {
        let from = self.progress(start);
        Path::straight(self.start.shifted(from), self.progress(end) - from)
    }

    fn progress(&self, time: f64) -> Vector {
        let passed = self.waypoints.partition_point(|waypoint| waypoint.time <= time);
        let last = self.waypoints[passed - 1];
        self.waypoints.get(passed).map_or(last.moved, |next| {
            let (by, share) = (next.moved - last.moved, (time - last.time) / (next.time - last.time));
            last.moved + Path::straight(self.start, by).progress(share)
        })
    }
}
