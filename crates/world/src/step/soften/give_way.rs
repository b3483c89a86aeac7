//! Turns the pressure on a soft body into the move that it wants.

use jostle_math::Axis::{X, Y};
use jostle_math::{DVec2, Length, Vector};

use super::pressure::{Gait, Pressure};
use crate::body::Derived;
use crate::geometry::Disc;
use crate::limits::MAX_MOVE;
use crate::settings::Settings;
use crate::store::Record;
use crate::util::float::{clamped, greater, lesser};

/// The share of an overlap that is undone in a second, were ticks very short.
const STIFFNESS: f64 = 45.0;
/// Pushes from all round add up, so with more than this in one tick a dense crowd would ring.
const MOST_STIFFNESS: f64 = 0.5;
/// It steps aside at up to this share of its pace.
const SIDESTEP: f64 = 0.5;
/// One that is held up keeps this share of its last move sideways. Pushes alone widen a queue so slowly that a crowd
/// would trail behind its target, and not surround it.
const DRIFT: f64 = 0.97;
/// It drifts at up to this share of its pace.
const MOST_DRIFT: f64 = 0.4;
/// It is held up once it has given up this share of its pace. One that marches freely turns at once.
const HELD_UP: f64 = 0.2;
/// So much of its last move stays in this one. Without it, a crowd that is fast for its tick rate shivers.
const INERTIA: f64 = 0.3;
/// It stands still rather than creep at under this share of its pace, so a crowd comes to rest and can sleep.
const CREEP: f64 = 0.02;
/// The same for one that is idle, as a depth in its widths.
const IDLE_DEPTH: f64 = 0.0001;

/// The share of an overlap that one tick undoes.
pub(super) fn stiffness(settings: &Settings) -> f64 {
    lesser(STIFFNESS / (STIFFNESS + settings.tick_rate), MOST_STIFFNESS)
}

/// Its move, less what a carrier lends it. Only a fall loses velocity by queueing, or it would grow for as long as
/// the body stood on another.
#[inline]
pub(super) fn give_way(
    record: &mut Record,
    derived: &Derived,
    (gait, pressure): (Gait, Pressure),
    gravity: DVec2,
    stiffness: f64,
) -> Vector {
    let fall = record.velocity.dot(gravity);
    if fall * derived.gravity_scale > 0.0 {
        record.velocity -= gravity * (fall * pressure.queue());
    }

    let (heading, width) = (gait.heading(), Disc::within(record.aabb).width().steps() as f64);
    let last = record.moved.get() - record.lent.get();
    let last = DVec2::new(last[X].steps() as f64, last[Y].steps() as f64);
    let drift = clamped(last.dot(heading.perp()), -MOST_DRIFT * gait.pace(), MOST_DRIFT * gait.pace());
    let aside = drift * lesser(pressure.queue() * (DRIFT / HELD_UP), DRIFT)
        - pressure.sidestep() * SIDESTEP * gait.pace();
    let own = heading * ((1.0 - pressure.queue()) * gait.pace()) + heading.perp() * aside;
    let wanted = own + pressure.push() * if derived.pushable { width } else { 0.0 };
    let wanted = wanted + (last - wanted) * INERTIA;

    let least = greater(CREEP * gait.pace(), IDLE_DEPTH * stiffness * width);
    let most = MAX_MOVE.steps() as f64;
    let moves = f64::from(wanted.dot(wanted) >= least * least);
    Vector::from_fn(|axis| Length::nearest(clamped(wanted[axis], -most, most) * moves))
}
