//! Walkers and loose bodies on random hills.

use fastrand::Rng;
use jostle::{Body, BodyId, DVec2, Side, Slope, World};

use crate::geometry::{overlaps, survey};
use crate::random::{between, for_seeds, pick};

const GRAVITY: f64 = 30.0;

/// Unbroken ground from x = 0, with a wall at each end.
struct Hills {
    /// The points at which its gradient may change.
    outline: Vec<DVec2>,
    bodies: Vec<Body>,
}

impl Hills {
    fn new(rng: &mut Rng, steepest: f64) -> Self {
        let grain = pick(rng, &[0.25, 1e-6]);
        let rounded = |length: f64| (length / grain).trunc() * grain;
        let (mut outline, mut bodies) = (vec![DVec2::ZERO], Vec::new());
        while outline[outline.len() - 1].x < 30.0 {
            let width = rounded(between(rng, 0.3, 3.0));
            let rise =
                rounded(width * steepest * pick(rng, &[0.0, 1.0, -1.0]) * between(rng, 0.3, 1.3).min(1.0));
            // A run of tiles that are alike, each on a column.
            for _ in 0..rng.u32(1..4) {
                let from = outline[outline.len() - 1];
                let (to, foot) = (from + DVec2::new(width, rise), from.y + rise.min(0.0));
                bodies.push(Body::fixed([from.x, foot - 2.0], [width, 2.0]));
                let slope = if rise > 0.0 { Slope::NegXPosY } else { Slope::PosXPosY };
                bodies.extend(
                    (rise != 0.0).then(|| Body::fixed([from.x, foot], [width, rise.abs()]).slope(slope)),
                );
                outline.push(to);
            }
        }
        bodies.extend([-1.0, outline[outline.len() - 1].x].map(|x| Body::fixed([x, -500.0], [1, 1000])));
        Self { outline, bodies }
    }

    fn width(&self) -> f64 {
        self.outline[self.outline.len() - 1].x
    }

    /// The height at which a box stands, if it spans `from` to `to`.
    fn height(&self, from: f64, to: f64) -> f64 {
        let under = self.outline.windows(2).filter(|ends| ends[0].x < to && ends[1].x > from);
        let at = |ends: &[DVec2], x: f64| {
            ends[0].y + (ends[1].y - ends[0].y) * ((x - ends[0].x) / (ends[1].x - ends[0].x)).clamp(0.0, 1.0)
        };
        under.flat_map(|ends| [at(ends, from), at(ends, to)]).fold(f64::MIN, f64::max)
    }

    fn world(&self, friction: f64) -> World {
        let mut world = World::builder().gravity([0.0, -GRAVITY]).build().unwrap();
        self.bodies.iter().for_each(|body| _ = world.spawn(body.friction(friction)).unwrap());
        world
    }

    /// Drops a row of bodies from just above the ground, and lets them land.
    fn populate(
        &self,
        rng: &mut Rng,
        world: &mut World,
        count: u32,
        make: impl Fn(Body) -> Body,
    ) -> Vec<BodyId> {
        let pitch = self.width() / f64::from(count);
        let body = |index| {
            let (x, size) = (
                f64::from(index) * pitch,
                [between(rng, 0.2, pitch.min(1.5) - 0.01), between(rng, 0.5, 2.0)],
            );
            let body =
                Body::dynamic([x, self.height(x, x + size[0]) + 0.01], size).mass(between(rng, 0.5, 4.0));
            world.spawn(make(body)).unwrap()
        };
        let ids = (0..count).map(body).collect();
        (0..3).for_each(|_| world.step());
        ids
    }

    #[track_caller]
    fn assert_on_ground(&self, world: &World, id: BodyId) {
        let body = world.body(id).unwrap();
        let height = self.height(body.min().x, body.max().x);
        let is_there = (body.min().y - height).abs() < 1e-5 && body.is_grounded() && body.velocity().y == 0.0;
        assert!(is_there, "tick {}: {body:?} is not at {height}", world.tick());
    }
}

fn assert_solid(world: &World) {
    assert!(overlaps(&survey(world)).is_empty(), "tick {}: {:?}", world.tick(), overlaps(&survey(world)));
}

#[test]
fn a_walker_never_leaves_unbroken_ground_and_loses_no_speed() {
    for_seeds(150, |rng| {
        let steepest = pick(rng, &[0.5, 1.0, 3.0]);
        let (hills, nudge, listens) = (Hills::new(rng, steepest), pick(rng, &[0.0, 0.001, 0.2]), rng.bool());
        let mut world = hills.world(1.0);
        let make = |body: Body| Body::max_slope(body, steepest + 1e-4).nudge([nudge; 2]);
        let id = hills.populate(rng, &mut world, 1, make)[0];
        world.set(id, |body| body.events = listens).unwrap();
        for _ in 0..20 {
            let speed = pick(rng, &[0.1, 6.0, 40.0, 900.0]) * between(rng, -1.0, 1.0);
            for _ in 0..6 {
                let (from, width) = world.body(id).map(|body| (body.min().x, body.size().x)).unwrap();
                if rng.u8(..4) == 0 {
                    world.move_by(id, [speed / 60.0, 0.0]).unwrap();
                } else {
                    world.set_velocity_x(id, speed).unwrap();
                    world.step();
                }
                let (wanted, got) = (
                    (from + speed / 60.0).clamp(0.0, hills.width() - width),
                    world.body(id).unwrap().min().x,
                );
                assert!((got - wanted).abs() < 2e-6, "tick {}: at {got}, not {wanted}", world.tick());
                hills.assert_on_ground(&world, id);
                assert_solid(&world);
            }
        }
    });
}

#[test]
fn walkers_that_push_each_other_keep_to_the_ground_and_to_their_order() {
    for_seeds(60, |rng| {
        let (hills, count) = (Hills::new(rng, 0.4), pick(rng, &[4, 20, 80]));
        let mut world = hills.world(1.0);
        // They are too tall to get on top of each other.
        let ids = hills.populate(rng, &mut world, count, |body| body.size([body.size.x, 30.0]));
        let fastest = pick(rng, &[6.0, 6.0, 200.0]);
        let speeds = Vec::from_iter(ids.iter().map(|_| fastest * between(rng, -1.0, 1.0)));
        for _ in 0..90 {
            ids.iter().zip(&speeds).for_each(|(&id, &speed)| world.set_velocity_x(id, speed).unwrap());
            world.step();
            ids.iter().for_each(|&id| hills.assert_on_ground(&world, id));
            assert!(ids.is_sorted_by_key(|&id| world.body(id).unwrap().min().x));
            assert_solid(&world);
        }
    });
}

#[test]
fn loose_bodies_gain_no_energy_and_stay_above_the_ground() {
    for_seeds(80, |rng| {
        let steepest = pick(rng, &[0.5, 1.0, 3.0]);
        let (hills, count) = (Hills::new(rng, steepest), pick(rng, &[1, 1, 6, 30, 90]));
        let (friction, restitution) = (pick(rng, &[0.0, 0.0, 0.3]), pick(rng, &[0.0, 0.0, 0.5]));
        let mut world = hills.world(friction);
        let ids = hills.populate(rng, &mut world, count, |body| {
            body.slides().friction(friction).restitution(restitution)
        });
        for &id in &ids {
            world.set_velocity(id, [between(rng, -8.0, 8.0), between(rng, -8.0, 8.0)]).unwrap();
        }
        // A stored velocity is half a tick behind the true one, which free flight keeps this for.
        let energy = |world: &World| -> f64 {
            let of = |body: jostle::BodyRef| {
                let velocity = body.velocity() - DVec2::new(0.0, GRAVITY / 120.0);
                body.to_body().mass * (velocity.length_squared() / 2.0 + GRAVITY * body.min().y)
            };
            ids.iter().map(|&id| of(world.body(id).unwrap())).sum()
        };
        let mass: f64 = ids.iter().map(|&id| world.body(id).unwrap().to_body().mass).sum();
        let mut least = energy(&world);
        for _ in 0..300 {
            world.step();
            assert_solid(&world);
            // A hit partway through a tick may keep the speed of the whole of that tick's fall.
            let fastest =
                ids.iter().map(|&id| world.body(id).unwrap().velocity().length()).fold(1.0, f64::max);
            let slack = mass * GRAVITY * fastest / 60.0;
            assert!(
                energy(&world) <= least + slack,
                "tick {}: from {least} to {}",
                world.tick(),
                energy(&world)
            );
            least = least.min(energy(&world));
            for body in ids.iter().map(|&id| world.body(id).unwrap()) {
                assert!(body.min().y > hills.height(body.min().x, body.max().x) - 1e-5, "{body:?}");
            }
        }
    });
}

#[test]
fn nothing_gets_out_of_a_ring_of_slopes_that_meet_only_at_their_corners() {
    for_seeds(100, |rng| {
        let gravity = pick(rng, &[0.0, -GRAVITY]);
        let mut world = World::builder().gravity([0.0, gravity]).build().unwrap();
        let tile = DVec2::from([(); 2].map(|()| (between(rng, 0.4, 1.0) * 1e6).round() / 1e6));
        for (slope, index) in
            Slope::ALL.into_iter().flat_map(|slope| (0..10).map(move |index| (slope, index)))
        {
            let outwards = -slope.sides().map(Side::normal).iter().sum::<DVec2>();
            let middle = DVec2::new(f64::from(index) + 0.5, 9.5 - f64::from(index)) * outwards;
            let mut wall = Body::fixed((middle - 0.5) * tile, tile).slope(slope);
            wall.one_way = pick(rng, &[None, Some(slope.sides()[1])]);
            world.spawn(wall).unwrap();
        }
        let body = |index: u32| {
            let mut body = Body::dynamic(
                [f64::from(index % 4) / 2.0 - 1.0, f64::from(index / 4) / 2.0 - 1.0],
                [between(rng, 0.01, 0.5); 2],
            );
            (body.slides, body.soft, body.restitution) =
                (rng.bool(), rng.u8(..4) == 0, pick(rng, &[0.0, 0.5, 1.0]));
            world.spawn(body).unwrap()
        };
        let ids = Vec::from_iter((0..16).map(body));
        for _ in 0..100 {
            let kick = DVec2::new(between(rng, -1.0, 1.0), between(rng, -1.0, 1.0))
                * pick(rng, &[10.0, 300.0, 50_000.0]);
            world.set_velocity(pick(rng, &ids), kick).unwrap();
            world.step();
            assert_solid(&world);
            for body in ids.iter().map(|&id| world.body(id).unwrap()) {
                let furthest = body.min().abs().max(body.max().abs()) / tile;
                assert!(furthest.element_sum() <= 10.0 + 1e-9, "tick {}: {body:?} is outside", world.tick());
            }
        }
    });
}
