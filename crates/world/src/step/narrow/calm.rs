//! Spots the bodies that the solver would leave alone: those in free flight, and those that only stand or
//! slide on static ground. An island of nothing else is not solved.
//!
//! These tests may call a body troubled that is not. They never do the opposite, so they decide no result.

use jostle_math::{Axis, DVec2, Side};

use crate::geometry::{Displacement, Extents, SideMask};
use crate::solver::View;
use crate::step::pair::NearWall;
use crate::store::Record;

/// How a mover stands to the static bodies near it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Support {
    pub(super) surroundings: Surroundings,
    /// Both sides of the axis along which the ground holds it up.
    held: SideMask,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Surroundings {
    #[default]
    Open,
    Walls,
    /// Its move is then among the strolls.
    Terrain,
}

impl Support {
    pub(super) fn on_terrain(ground: Option<Side>) -> Self {
        let held = ground.map_or(SideMask::NONE, |down| SideMask::of(down.axis()));
        Self { surroundings: Surroundings::Terrain, held }
    }

    #[inline]
    pub(crate) fn has_walls(self) -> bool {
        self.surroundings != Surroundings::Open
    }

    /// The move and velocity of a calm body that is not on terrain.
    #[inline]
    pub(crate) fn motion(self, record: &Record) -> (Displacement, DVec2) {
        const FREE: [[i64; 2]; 4] = [[-1, -1], [0, -1], [-1, 0], [0, 0]];
        let free = FREE[self.held.axes()];
        let (moved, velocity) = (record.free_move().steps(), record.velocity);
        (
            Displacement::from_steps(Axis::BOTH.map(|axis| moved[axis] & free[axis] as i32)),
            Axis::BOTH.map(|axis| f64::from_bits(velocity[axis].to_bits() & free[axis] as u64)).into(),
        )
    }
}

/// A mover's support, and whether it is calm among `walls`.
#[inline(always)]
pub(crate) fn among_walls(
    record: &Record,
    aabb: Extents,
    down: SideMask,
    walls: &[NearWall],
) -> (Support, bool) {
    match walls {
        // This copy has no loops.
        &[wall] => among(record, aabb, down, &[wall]),
        _ => among(record, aabb, down, walls),
    }
}

#[inline(always)]
fn among(record: &Record, aabb: Extents, down: SideMask, walls: &[NearWall]) -> (Support, bool) {
    let shift = Extents::shift(record.free_move());
    let leading_by_speed = SideMask::leading(record.velocity);
    let leading = shift.positive() | leading_by_speed;

    let holds = |wall: &NearWall| {
        let depths = aabb.depths(wall.part);
        (wall.flags.stops & down).when((depths.positive() == !down) & !depths.negative().any())
    };
    let floor = walls.iter().fold(SideMask::NONE, |floor, wall| floor | holds(wall));
    // A soft body's move may go one way and its velocity the other.
    let presses = (record.lent == Displacement::ZERO) & ((leading & down.with_opposites()) == down);
    let held = floor.when(presses).with_opposites();

    let swept = aabb + shift.without(held).highest(Extents::ZERO);
    let (leading, slides) = (leading & !held, (leading_by_speed & !held).any());
    let is_harmless = |wall: &NearWall| {
        let keeps_clear = (!aabb.depths(wall.part).positive() & !leading).any();
        !wall.flags.is_vast()
            & (!swept.meets(wall.part)
                | (keeps_clear & wall.flags.is_quiet() & !(wall.flags.is_rough() & slides)))
    };
    (
        Support { surroundings: Surroundings::Walls, held },
        walls.iter().fold(true, |calm, wall| calm & is_harmless(wall)),
    )
}

/// Every mover's support, and the moves of those on terrain.
#[derive(Clone, Copy)]
pub(super) struct Supports<'a> {
    pub(super) all: &'a [Support],
    pub(super) strolls: &'a [Displacement],
}

/// How two movers lie, and how much their moves add to that.
#[inline(always)]
fn approach(view: View, pair: [u32; 2], supports: Supports) -> (Extents, Extents) {
    let [a, b] = pair.map(|mover| mover as usize);
    // The island of a body that is being shoved has a kinematic body to trouble it anyway.
    let shift = |mover: usize| match supports.all[mover] {
        Support { surroundings: Surroundings::Terrain, .. } => Extents::shift(supports.strolls[mover]),
        Support { held, .. } => view.motions[mover].shift().without(held),
    };
    (view.motions[a].aabb.depths(view.motions[b].aabb), shift(a) - shift(b))
}

#[inline]
pub(super) fn stay_apart(view: View, pair: [u32; 2], supports: Supports) -> bool {
    let (depths, closing) = approach(view, pair, supports);
    (depths + closing.highest(Extents::ZERO)).negative().any()
}

/// Whether two movers only lie against each other.
#[inline]
pub(super) fn lie_together(view: View, pair: [u32; 2], supports: Supports) -> bool {
    let ([a, b], (depths, closing)) = (pair.map(|mover| mover as usize), approach(view, pair, supports));
    let (first, second) = (&view.bodies.movers[a], &view.bodies.movers[b]);
    let velocity = first.velocity - second.velocity;
    // One that stands on the other may be pressing on it until the ground holds it up, so that is not calm.
    // Across that axis, the ground changes neither velocity.
    let may_lean = |record: &Record| {
        let derived = view.bodies.properties.derived(record.property_key);
        (!derived.down(view.settings).with_opposites()).when(derived.may_lean)
    };
    let touching = (!depths.positive()).when(!depths.negative().any());
    let parting = !(closing.positive() | SideMask::leading(velocity));
    touching.is_one() & (touching & parting & may_lean(first) & may_lean(second)).any()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::{Body, Kind, Side, Slope, World};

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
                (4..10, 0) => body.slope = rng.choice(Slope::ALL),
                (19..21, 1) => body.snap = 1.0,
                (21, 1) => body.slides = true,
                (2, 1) => body.gravity_scale = rng.choice([-1.0, 0.0, 0.5]).unwrap(),
                (3, 1) => body.down = rng.choice(Side::ALL),
                (4, 1) => body.pushable = false,
                (18, 1) => body.time_scale = rng.choice([0.0, 0.5, 3.0]).unwrap(),
                (5..9, 1) => body.friction = 0.3,
                (9, 1) => body.kind = Kind::Kinematic,
                (10..18, 1) => body.soft = true,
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
            thorough.scratch.near.doubts_calm = true;
            for _ in 0..90 {
                quick.step();
                thorough.step();
                assert_eq!(quick.hash(), thorough.hash(), "seed {seed}, tick {}", quick.tick());
                assert_eq!(quick.events(), thorough.events(), "seed {seed}, tick {}", quick.tick());
            }
        }
    }
}
