//! What two overlapping discs do to each other. It works on four pairs at a time.
//!
//! Each is pushed out, and each *queues* behind the other as far as that is in its way. Queueing is what bounds the
//! pressure in a crowd of any size: a body that is squeezed stops adding to the squeeze. Depths are in widths of the
//! smaller disc, so none of this has a unit.

use jostle_math::Axis::{X, Y};
use wide::{f32x4, i32x4};

use crate::geometry::{DiscPairs, Displacement};

/// The push acts as if the discs were this much wider, so that they do come apart.
const CLEARANCE: f32 = 0.001;
/// The most that a pair parts in one tick.
const MOST_PUSH: f32 = 0.25;
/// A neighbour is wholly in the way if the cosine of its bearing is 1 over this, which is 54°. A narrower cone gives
/// the crowd a grain, and it keeps the shape that it started in.
const CONE: f32 = 1.7;
/// A body stands still once it is this deep in one that is in its way.
const QUEUE_DEPTH: f32 = 0.22;
/// The same for one that comes the other way, which it would rather squeeze past.
const ONCOMING_DEPTH: f32 = 0.5;
/// Two come the other way if the cosine between their headings is below this.
const ONCOMING: f32 = -0.5;
/// A body does not queue behind one that comes the other way this many times as slowly. So a blast opens a crowd.
const OVERRUN: f32 = 1.1;
/// It steps round a neighbour that it gains on by more than this share of its own pace.
const OVERTAKING: f32 = 0.3;
/// It steps to its right unless the neighbour is that far to its right, as a sine. So two head on agree.
const KEEP_RIGHT: f32 = 0.3;
/// So great that no share of a push is left for it.
pub(super) const UNPUSHABLE_MASS: f32 = 1e30;
/// The whole number that stands for 1 in a [`Pressure`].
const ONE: f32 = (1 << 18) as f32;

/// Which way a soft body wants to go, how many steps in this tick, and its mass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait(f32x4);

impl Gait {
    #[inline]
    pub(super) fn new(wanted: Displacement, mass: f32) -> Self {
        let [x, y] = wanted.steps().map(|steps| steps as f32);
        let pace = (x * x + y * y).sqrt();
        // A pace that is not 0 is at least 1.
        let per_step = 1.0 / if pace > 0.0 { pace } else { 1.0 };
        Self(f32x4::from_array([x * per_step, y * per_step, pace, mass]))
    }
}

/// Four, one in each lane.
pub(super) struct Gaits {
    pub(super) heading: [f32x4; 2],
    pub(super) pace: f32x4,
    pub(super) mass: f32x4,
}

impl Gaits {
    #[inline(always)]
    pub(super) fn of([a, b, c, d]: [Gait; 4]) -> Self {
        let [x, y, pace, mass] = f32x4::transpose([a.0, b.0, c.0, d.0]);
        Self { heading: [x, y], pace, mass }
    }
}

/// What a body's neighbours do to it: a push on x and y, a step to its right, and how far it queues. They are whole
/// numbers, so they add up to the same in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pressure(i32x4);

impl Pressure {
    /// Of queues the longest counts, and the rest are summed.
    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        const QUEUE: i32x4 = i32x4::from_array([0, 0, 0, -1]);
        self.0 = self.0 + other.0 - (self.0.min(other.0) & QUEUE);
    }

    /// The share of its pace that it gives up.
    #[inline]
    pub(super) fn queue(self) -> f64 {
        f64::from(self.0.as_array()[3]) / f64::from(ONE)
    }
}

/// Four, one in each lane.
pub(super) struct Pressures {
    /// In the body's own widths.
    pub(super) push: [f32x4; 2],
    /// To its right, as a share of the most.
    pub(super) sidestep: f32x4,
    pub(super) queue: f32x4,
}

impl Pressures {
    #[inline(always)]
    pub(super) fn of([a, b, c, d]: [Pressure; 4]) -> Self {
        let [x, y, sidestep, queue] = i32x4::transpose([a.0, b.0, c.0, d.0]);
        let float = |whole| f32x4::from_i32x4(whole) * (1.0 / ONE);
        Self { push: [float(x), float(y)], sidestep: float(sidestep), queue: float(queue) }
    }
}

/// How the discs of four pairs lie, a pair in each lane.
#[derive(Debug)]
pub(super) struct Overlaps {
    /// The way that the first is pushed.
    normal: [f32x4; 2],
    depth: f32x4,
    /// How far they part in this tick, in widths of the first, and of the second.
    parting: [f32x4; 2],
}

impl Overlaps {
    /// `stiffness` is the share of an overlap that one tick undoes.
    #[inline(always)]
    pub(super) fn new(discs: &DiscPairs, (normal, distance): ([f32x4; 2], f32x4), stiffness: f32) -> Self {
        let [first, second] = discs.widths;
        let (per_first, per_second) = (f32x4::ONE / first, f32x4::ONE / second);
        let depth = (discs.touching_distance() - distance) * per_first.fast_max(per_second);
        let parting =
            ((depth + CLEARANCE) * stiffness).fast_min(f32x4::splat(MOST_PUSH)) * first.fast_min(second);
        Self { normal, depth, parting: [parting * per_first, parting * per_second] }
    }

    /// The pressures on the first body of each pair, and on the second.
    #[inline(always)]
    pub(super) fn press(&self, gaits: [[Gait; 2]; 4]) -> [[Pressure; 4]; 2] {
        let of = |end: usize| Gaits::of([gaits[0][end], gaits[1][end], gaits[2][end], gaits[3][end]]);
        let (first, second, [x, y]) = (of(0), of(1), self.normal);
        [
            self.on(&first, &second, [x, y], self.parting[0]),
            self.on(&second, &first, [-x, -y], self.parting[1]),
        ]
    }

    #[inline(always)]
    fn on(&self, own: &Gaits, other: &Gaits, normal: [f32x4; 2], parting: f32x4) -> [Pressure; 4] {
        let (splat, share) = (f32x4::splat, other.mass / (own.mass + other.mass));
        let (push, alike) = (parting * share, dot(own.heading, other.heading));

        // A heavy body hardly minds a light one.
        let sunk = fraction(dot(normal, own.heading) * -CONE) * self.depth * fraction(share + share);
        let blocked = fraction(sunk * (1.0 / QUEUE_DEPTH));
        let overruns = own.pace.simd_gt(other.pace * OVERRUN);
        let oncoming = overruns.select(f32x4::ZERO, fraction(sunk * (1.0 / ONCOMING_DEPTH)));
        let queue = alike.simd_lt(splat(ONCOMING)).select(oncoming, blocked);

        let gain = f32x4::ONE - alike * other.pace / own.pace.fast_max(f32x4::ONE);
        let step = blocked * fraction((gain - OVERTAKING) * (1.0 / (1.0 - OVERTAKING)));
        let to_right = normal[X] * own.heading[Y] - normal[Y] * own.heading[X];
        let sidestep = to_right.simd_gt(splat(-KEEP_RIGHT)).select(step, -step);

        let whole = |part: f32x4| (part * ONE).fast_trunc_int();
        let [a, b, c, d] = i32x4::transpose([
            whole(normal[X] * push),
            whole(normal[Y] * push),
            whole(sidestep),
            whole(queue),
        ]);
        [Pressure(a), Pressure(b), Pressure(c), Pressure(d)]
    }
}

#[inline(always)]
pub(super) fn dot(a: [f32x4; 2], b: [f32x4; 2]) -> f32x4 {
    a[X] * b[X] + a[Y] * b[Y]
}

/// Cut to the range from 0 to 1. Targets may differ in the sign of a zero, which the whole numbers lose.
#[inline(always)]
fn fraction(value: f32x4) -> f32x4 {
    value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE)
}
