//! Where a body is during a tick, and when two such paths meet.

use jostle_math::{Aabb, Axis, Crossing, Impact, Length, Side, Vector};

use super::shape::Shape;
use crate::util::compact::CompactSort;
use crate::util::float::lesser;

/// A body that lands and then slides does not travel the straight line between its ends. On each axis it
/// goes at its `pace` until it has `moved` as far as it gets. If it was pushed further than that, or the
/// other way, it goes evenly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub(crate) start: Shape,
    pub(crate) pace: Vector,
    pub(crate) moved: Vector,
}

/// A path on one axis.
#[derive(Clone, Copy)]
struct Leg {
    pace: Length,
    moved: Length,
}

impl Path {
    #[inline]
    pub(crate) fn straight(start: Shape, moved: Vector) -> Self {
        Self { start, pace: moved, moved }
    }

    #[inline]
    pub(crate) fn end(&self) -> Shape {
        self.start.shifted(self.moved)
    }

    /// That of a body that stays where it is.
    #[inline]
    pub(crate) fn still(shape: Shape) -> Self {
        Self::straight(shape, Vector::ZERO)
    }

    /// A box around all of it.
    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        self.start.bounds().swept(self.moved)
    }

    /// How far it has come at a fraction of the tick.
    pub(crate) fn progress(&self, time: f64) -> Vector {
        Vector::from_fn(|axis| {
            let leg = self.leg(axis);
            if time < leg.stop() { Length::nearest(leg.pace.steps() as f64 * time) } else { leg.moved }
        })
    }

    /// When and where this runs into `other`. Two that began apart and end overlapping always hit.
    pub(crate) fn sweep(&self, other: &Self) -> Option<Impact> {
        if self.start.overlaps(other.start) {
            return self.start.sweep(other.start, self.moved - other.moved);
        }
        if self.start.is_slope() || other.start.is_slope() {
            return self.sweep_in_legs(other);
        }
        let gap = |axis, positive| self.start.gap(Side::new(axis, positive), other.start);
        let on = |axis| crossing(gap(axis, false), -gap(axis, true), self.leg(axis), other.leg(axis));
        Impact::of([on(Axis::X)?, on(Axis::Y)?])
    }

    /// A slanted face joins the two axes, so each straight part is swept by itself.
    #[cold]
    fn sweep_in_legs(&self, other: &Self) -> Option<Impact> {
        let [[a, b], [c, d]] = [self, other].map(|path| Axis::BOTH.map(|axis| path.stop(axis)));
        let mut times = [0.0, a, b, c, d, 1.0];
        times.order_by(f64::total_cmp);
        times.windows(2).find_map(|leg| {
            let [from, to] = [leg[0], leg[1]].map(|time| self.progress(time) - other.progress(time));
            let mut impact = self.start.shifted(from).sweep(other.start, to - from)?;
            impact.fraction = leg[0] + (leg[1] - leg[0]) * impact.fraction;
            Some(impact)
        })
    }

    /// As [`sweep`](Self::sweep), if the faces that meet block each other.
    #[inline]
    pub(crate) fn collide(&self, other: &Self) -> Option<Impact> {
        self.sweep(other).filter(|&impact| self.start.is_stopped_in(other.start, impact))
    }

    /// The side on which it was stopped short, or pushed back, along `axis`.
    pub(crate) fn blocked(&self, axis: Axis) -> Option<Side> {
        let (pace, moved) = (self.pace[axis], self.moved[axis]);
        (pace != moved).then_some(Side::new(axis, pace > moved))
    }

    /// The fraction of the tick at which it has gone as far as it gets along `axis`.
    pub(crate) fn stop(&self, axis: Axis) -> f64 {
        self.leg(axis).stop()
    }

    fn leg(&self, axis: Axis) -> Leg {
        let (pace, moved) = (self.pace[axis], self.moved[axis]);
        let cut_short = (pace.min(Length::ZERO)..=pace.max(Length::ZERO)).contains(&moved);
        Leg { pace: if cut_short { pace } else { moved }, moved }
    }
}

impl Leg {
    fn stop(self) -> f64 {
        if self.pace == self.moved { 1.0 } else { self.moved.ratio(self.pace) }
    }

    fn mirrored(self) -> Self {
        Self { pace: -self.pace, moved: -self.moved }
    }
}

/// When two ranges overlap, given their Minkowski difference; `None` if they end on the side where they began.
fn crossing(min: Length, max: Length, a: Leg, b: Leg) -> Option<Crossing> {
    let positive = a.moved >= b.moved;
    let (near, far, a, b) =
        if positive { (-max, -min, a, b) } else { (min, max, a.mirrored(), b.mirrored()) };
    let gained = a.moved - b.moved;
    if gained <= near || far <= Length::ZERO {
        return None;
    }
    Some(Crossing {
        enter: if near < Length::ZERO { f64::NEG_INFINITY } else { time_to_gain(near, a, b) },
        exit: if gained < far { f64::INFINITY } else { time_to_gain(far, a, b) },
        positive,
    })
}

/// When `a` first gains `distance` on `b`, as it does by the end. Each answer is one ratio of whole
/// numbers, so moments that are the same compare equal.
fn time_to_gain(distance: Length, a: Leg, b: Leg) -> f64 {
    let while_both_move = distance.ratio(a.pace - b.pace);
    if a.pace > b.pace && while_both_move <= lesser(a.stop(), b.stop()) {
        while_both_move
    } else if a.stop() < b.stop() {
        (a.moved - distance).ratio(b.pace)
    } else {
        (distance + b.moved).ratio(a.pace)
    }
}
