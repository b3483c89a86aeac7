//! Spots the bodies that the solver would leave alone: those in free flight, and those that only stand or
//! slide on static ground. An island of nothing else is not solved.
//!
//! These tests may call a body troubled that is not. They never do the opposite, so they decide no result.

use jostle_math::{DVec2, Length, Side, Vector};

use super::pair::NearWall;
use crate::solver::Context;
use crate::store::{Record, Stride, Traits};

/// What a calm body does in this step.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) moved: Vector,
    pub(super) velocity: DVec2,
}

impl Motion {
    /// `footing` is its side that static ground holds up.
    #[inline]
    pub(super) fn of(record: &Record, footing: Option<Side>) -> Self {
        let mut motion = Self { moved: record.free_move().get(), velocity: record.velocity };
        if let Some(axis) = footing.map(Side::axis) {
            (motion.moved[axis], motion.velocity[axis]) = (Length::ZERO, 0.0);
        }
        motion
    }

    #[inline]
    fn approaches(&self, side: Side) -> bool {
        self.moved.along(side) > Length::ZERO || self.velocity.dot(side.normal()) > 0.0
    }
}

/// The body's footing if none of `walls` troubles it.
#[inline]
pub(super) fn among_walls(context: Context, record: &Record, walls: &[NearWall]) -> Option<Option<Side>> {
    let table = &context.bodies.traits;
    let (aabb, traits) = (record.aabb, &table[record.traits]);
    let footing = traits.down(context.settings).filter(|&down| {
        let holds = |wall: &NearWall| {
            aabb.gap(down, wall.aabb) == Length::ZERO
                && aabb.shared(wall.aabb, down.axis().other()) > Length::ZERO
                && table[wall.traits].stops(down)
        };
        record.lent == Stride::ZERO && Motion::of(record, None).approaches(down) && walls.iter().any(holds)
    });
    let motion = Motion::of(record, footing);
    let swept = aabb.swept(motion.moved);
    let is_harmless = |wall: &NearWall| {
        let keeps_clear = |side: Side| aabb.gap(side, wall.aabb) >= Length::ZERO && !motion.approaches(side);
        let wall_traits = &table[wall.traits];
        let may_rub = traits.friction * wall_traits.friction > 0.0 && motion.velocity != DVec2::ZERO;
        !swept.meets(wall.aabb)
            || (is_quiet(traits)
                && is_quiet(wall_traits)
                && !may_rub
                && footing.into_iter().chain(Side::ALL).any(keeps_clear))
    };
    walls.iter().all(is_harmless).then_some(footing)
}

/// Whether two movers stay apart, or only lie against each other.
#[inline]
pub(super) fn together(
    context: Context,
    (a, a_motion): (&Record, Motion),
    (b, b_motion): (&Record, Motion),
) -> bool {
    let relative =
        Motion { moved: a_motion.moved - b_motion.moved, velocity: a_motion.velocity - b_motion.velocity };
    let listens = |record: &Record| context.bodies.traits[record.traits].events;
    !a.aabb.swept(relative.moved).meets(b.aabb)
        || (a
            .aabb
            .touching(b.aabb)
            .is_some_and(|side| !relative.approaches(side) && side_by_side(context, [a, b], side))
            && !listens(a)
            && !listens(b))
}

/// One that stands on the other may be pressing on it until the ground holds it up, so that is not calm.
fn side_by_side(context: Context, pair: [&Record; 2], side: Side) -> bool {
    let down = |record: &Record| context.bodies.traits[record.traits].down(context.settings);
    pair.into_iter().all(|record| down(record).is_none_or(|down| down.axis() != side.axis()))
}

/// Whether touching it has no consequence but to be stopped.
#[inline]
fn is_quiet(traits: &Traits) -> bool {
    !traits.events && traits.restitution == 0.0 && !traits.is_carrier()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::{Body, Side, World};

    /// Walkers and crates on ledges, on a coarse grid so that many touch.
    fn random_world(rng: &mut Rng) -> World {
        let mut world = World::builder().gravity([rng.choice([0, 0, 3]).unwrap(), -30]).build().unwrap();
        for index in 0..120 {
            let min = [f64::from(rng.i32(0..60)) / 2.0, f64::from(rng.i32(0..12))];
            let mut body = match index % 2 {
                0 => Body::fixed([min[0], (min[1] / 4.0).floor() * 4.0], [rng.i32(1..5), 1]),
                _ => Body::dynamic(min, [1, 1]).velocity([rng.i32(-2..3) * 3, 0]),
            };
            match (rng.u8(0..24), index % 2) {
                (0, _) => body.events = true,
                (1, _) => body.restitution = 0.5,
                (2, 0) => body.one_way = rng.choice(Side::ALL),
                (3, 0) => body.surface_velocity.x = 2.0,
                (2, 1) => body.gravity_scale = rng.choice([-1.0, 0.0, 0.5]).unwrap(),
                (3, 1) => body.down = rng.choice(Side::ALL),
                (4, 1) => body.pushable = false,
                (5..9, 1) => body.friction = 0.3,
                _ => {}
            }
            world.spawn(body).unwrap();
        }
        world
    }

    #[test]
    fn solving_a_calm_island_changes_nothing() {
        for seed in 0..150 {
            let mut quick = random_world(&mut Rng::with_seed(seed));
            let mut thorough = quick.clone();
            thorough.scratch.near.marks.doubts_calm = true;
            for _ in 0..90 {
                quick.step();
                thorough.step();
                assert_eq!(quick.hash(), thorough.hash(), "seed {seed}, tick {}", quick.tick());
                assert_eq!(quick.events(), thorough.events(), "seed {seed}, tick {}", quick.tick());
            }
        }
    }
}
