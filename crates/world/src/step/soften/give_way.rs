//! Turns the pressure on a soft body into the move that it wants. It works on four bodies at a time.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, DVec2};
use wide::f32x4;

use super::pressure::{Gait, Gaits, Pressure, Pressures, UNPUSHABLE_MASS, dot};
use crate::geometry::{Disc, Displacement};
use crate::limits::MAX_MOVE;
use crate::settings::Settings;
use crate::store::{PropertyTable, Record};

/// The share of an overlap that is undone in a second, were ticks very short.
const STIFFNESS: f32 = 45.0;
/// Pushes from all round add up, so with more than this in one tick a dense crowd would ring.
const MOST_STIFFNESS: f32 = 0.5;
/// It steps aside at up to this share of its pace.
const SIDESTEP: f32 = 0.5;
/// One that is held up keeps this share of its last move sideways. Pushes alone widen a queue so slowly that a crowd
/// would trail behind its target, and not surround it.
const DRIFT: f32 = 0.97;
/// It drifts at up to this share of its pace.
const MOST_DRIFT: f32 = 0.4;
/// It is held up once it has given up this share of its pace. One that marches freely turns at once.
const HELD_UP: f32 = 0.2;
/// So much of its last move stays in this one. Without it, a crowd that is fast for its tick rate shivers.
const INERTIA: f32 = 0.3;
/// It stands still rather than creep at under this share of its pace, so a crowd comes to rest and can sleep.
const CREEP: f32 = 0.02;
/// The same for one that is idle, as a depth in its widths.
const IDLE_DEPTH: f32 = 0.0001;

/// The share of an overlap that one tick undoes.
pub(super) fn stiffness(settings: &Settings) -> f32 {
    (STIFFNESS / (STIFFNESS + settings.tick_rate as f32)).clamp(0.0, MOST_STIFFNESS)
}

/// A body's last move, less what a carrier lent it, and its width. They are in steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride(f32x4);

impl Stride {
    #[inline]
    pub(super) fn of(record: &Record) -> Self {
        let ([x, y], lent) = (record.moved.steps(), record.lent.steps());
        let width = Disc::within(record.aabb).width().steps();
        Self(f32x4::from_array([(x - lent[X]) as f32, (y - lent[Y]) as f32, width as f32, 0.0]))
    }
}

/// Their moves, less what carriers lend them.
#[inline(always)]
pub(super) fn give_way(
    gaits: [Gait; 4],
    strides: [Stride; 4],
    pressures: [Pressure; 4],
    stiffness: f32,
) -> [Displacement; 4] {
    let (Gaits { heading, pace, mass }, pressure) = (Gaits::of(gaits), Pressures::of(pressures));
    let [last_x, last_y, width, _] =
        f32x4::transpose([strides[0].0, strides[1].0, strides[2].0, strides[3].0]);
    let (last, left) = ([last_x, last_y], [-heading[Y], heading[X]]);

    let drift = within(dot(last, left), pace * MOST_DRIFT);
    let kept = (pressure.queue * (DRIFT / HELD_UP)).fast_min(f32x4::splat(DRIFT));
    let aside = drift * kept - within(pressure.sidestep, f32x4::ONE) * pace * SIDESTEP;
    let ahead = (f32x4::ONE - pressure.queue) * pace;
    let yielding = mass.simd_lt(f32x4::splat(UNPUSHABLE_MASS)) & width;
    let on = |axis: Axis| {
        let wanted = heading[axis] * ahead + left[axis] * aside + pressure.push[axis] * yielding;
        wanted + (last[axis] - wanted) * INERTIA
    };
    let wanted = [on(X), on(Y)];

    let least = (pace * CREEP).fast_max(width * (IDLE_DEPTH * stiffness));
    let moves = dot(wanted, wanted).simd_ge(least * least);
    let steps = |part: f32x4| {
        (within(part, f32x4::splat(MAX_MOVE.steps() as f32)) & moves).fast_trunc_int().to_array()
    };
    let (x, y) = (steps(wanted[X]), steps(wanted[Y]));
    std::array::from_fn(|lane| Displacement::from_steps([x[lane], y[lane]]))
}

/// Only a fall loses velocity by queueing, or it would grow for as long as the body stood on another. `down` has a
/// length of 1.
#[inline]
pub(super) fn break_fall(record: &mut Record, table: &PropertyTable, pressure: Pressure, down: DVec2) {
    let fall = record.velocity.dot(down);
    if fall * table.derived(record.property_key).gravity_scale > 0.0 {
        record.velocity -= down * (fall * pressure.queue());
    }
}

#[inline(always)]
fn within(value: f32x4, most: f32x4) -> f32x4 {
    value.fast_max(-most).fast_min(most)
}
