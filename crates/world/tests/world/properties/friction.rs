//! Friction holds up to Coulomb's limit and no further, in a group of any size.

use fastrand::Rng;
use jostle::{Axis, DVec2};

use crate::random::{between, for_seeds, pick};
use crate::support::*;

const WEIGHT: f64 = 30.0;

/// Courses of bricks on a floor, under a wind.
struct Wall {
    scene: Scene,
    /// The axis that the courses run along.
    axis: Axis,
    wind: f64,
    /// From the lowest: its bricks, and the friction on what is under it.
    courses: Vec<(Vec<BodyId>, f64)>,
}

impl Wall {
    /// The wind is `strain` times what the weakest joint can hold, and the bricks start at up to `speed`.
    fn new(rng: &mut Rng, strain: f64, speed: f64) -> Self {
        let axis = pick(rng, &Axis::BOTH);
        let turned = |x: f64, y: f64| if axis == Axis::X { DVec2::new(x, y) } else { DVec2::new(y, x) };
        let (length, spread) = (f64::from(rng.u32(8..40)), pick(rng, &[0.0, 1.0, 2.0]));
        let frictions = Vec::from_iter((0..rng.u32(5..25)).map(|_| between(rng, 0.02, 0.8)));
        let joints = Vec::from_iter(frictions.windows(2).map(|pair| (pair[0] * pair[1]).sqrt()));
        let wind = strain * WEIGHT * joints.iter().copied().fold(f64::MAX, f64::min);

        let mut scene = Scene::new(World::builder().gravity(turned(wind, -WEIGHT)));
        scene.add(Body::fixed(turned(-50.0, -1.0), turned(200.0, 1.0)).friction(frictions[0]));
        let mut courses = Vec::new();
        for ((height, &friction), joint) in (0..).zip(&frictions[1..]).zip(joints) {
            let (mut bricks, mut at) = (Vec::new(), 0.0);
            while at < length {
                let width = pick(rng, &[1.0_f64, 1.5, 2.5]).min(length - at);
                let brick =
                    Body::dynamic(turned(at, f64::from(height)), turned(width, 1.0)).friction(friction);
                let brick = brick.mass(10_f64.powf(between(rng, -spread, spread)));
                bricks.push(scene.add(brick.velocity(turned(between(rng, -speed, speed), 0.0))));
                at += width;
            }
            courses.push((bricks, joint));
        }
        Self { scene, axis, wind, courses }
    }

    /// The mean velocity, by mass, of a course and all above it.
    fn drift(&self, course: usize) -> f64 {
        let bricks =
            || self.courses[course..].iter().flat_map(|it| &it.0).map(|&id| self.scene.at(id).to_body());
        let momentum: f64 = bricks().map(|brick| brick.mass * brick.velocity[self.axis]).sum();
        momentum / bricks().map(|brick| brick.mass).sum::<f64>()
    }
}

#[test]
fn no_joint_of_a_wall_holds_more_than_its_limit() {
    for_seeds(60, |rng| {
        let (strain, speed) = (pick(rng, &[0.0, 1.02, 1.5, 3.0]), pick(rng, &[0.0, 0.05, 1.0]));
        let mut wall = Wall::new(rng, strain, speed);
        for tick in 1..=6 {
            let before = Vec::from_iter((0..wall.courses.len()).map(|course| wall.drift(course)));
            wall.scene.run(1);
            for (course, (_, joint)) in wall.courses.iter().enumerate() {
                let held = (wall.wind - (wall.drift(course) - before[course]) * 60.0).abs();
                let limit = joint * WEIGHT;
                assert!(held <= limit * (1.0 + 1e-6), "tick {tick}: course {course} holds {held} of {limit}");
            }
        }
    });
}

#[test]
fn a_wall_within_its_limit_does_not_creep() {
    for_seeds(40, |rng| {
        let strain = pick(rng, &[0.5, 0.9, 0.999]);
        Wall::new(rng, strain, 0.0).scene.assert_still(3);
    });
}
