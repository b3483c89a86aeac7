//! Scenes in which friction works, floors carry and walls push.

use jostle::{Body, Chase, Kind};

use super::Stress;
use super::layout::{Crowd, Dice, THICK, mover, walls};
use super::plain::horde;

/// A pile whose boxes slide on each other, so that friction works.
pub fn rubble(count: u32, seed: u64) -> Stress {
    thrown(count, seed, |body| body.friction(0.5))
}

/// A pile that bounces, and has no friction to calm it.
pub fn balls(count: u32, seed: u64) -> Stress {
    thrown(count, seed, |body| body.restitution(0.3))
}

/// Rubble on a floor that rises. It comes to the ceiling after about half a minute.
pub fn lift(count: u32, seed: u64) -> Stress {
    let mut stress = rubble(count, seed);
    let floor = &mut stress.bodies[0];
    (floor.kind, floor.velocity.y) = (Kind::Kinematic, f64::from(count).sqrt() / 50.0);
    stress
}

/// A horde with friction.
pub fn scrum(count: u32, seed: u64) -> Stress {
    let mut stress = horde(count, seed);
    stress.bodies.iter_mut().filter(|body| body.chase.is_some()).for_each(|body| body.friction = 0.5);
    stress
}

/// Ice, wood, rubber and stone, of masses from 1 to 40, fall through pegs into a bin.
pub fn quarry(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count + count / 49, 1.9, 0.05);
    let (pegs, movers) = crowd.among_obstacles(count, |index| {
        let body = mover(dice.pair(0.5, 1.5)).velocity([dice.between(-5.0, 5.0), 0.0]);
        match index % 4 {
            0 => body.friction(0.05),
            1 => body.friction(0.5).mass(3),
            2 => body.friction(0.9).restitution(0.6).mass(2),
            _ => body.friction(0.7).mass(40),
        }
    });
    dice.deal(-10.0, [walls(crowd.half, THICK), pegs].concat(), movers)
}

/// Runners, infantry and brutes with friction, who fight their way past pillars to four places.
pub fn melee(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count + count / 49, 1.8, 0.05);
    let (pillars, movers) = crowd.among_obstacles(count, |index| {
        let target = crowd.half * dice.pair(-1.0, 1.0).signum() / 3.0;
        let (size, mass, speed) = match index % 10 {
            0 => (1.5, 20, 2),
            1..4 => (0.6, 1, 6),
            _ => (1.0, 3, 4),
        };
        mover(dice.pair(0.8, 1.0) * size).mass(mass).friction(0.3).chase(Chase::point(target, speed))
    });
    dice.deal(0.0, [walls(crowd.half, THICK), pillars].concat(), movers)
}

/// A blade drives across a yard, seen from above, and heaps up crates of three masses before it.
pub fn dozer(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count, 1.7, 0.05);
    let movers = crowd.bodies(|index| {
        let body = mover(dice.pair(0.5, 1.5)).velocity(dice.pair(-1.0, 1.0));
        body.mass([1, 4, 16][index % 3]).friction(0.4)
    });
    let mut fixed = walls(crowd.half, THICK);
    // The wall on the left is the blade, and the one on the right is gone.
    (fixed[2].kind, fixed[2].velocity.x) = (Kind::Kinematic, crowd.half.x / 15.0);
    fixed.pop();
    dice.deal(0.0, fixed, movers)
}

/// Boxes of mixed sizes and one `material`, thrown sideways into a square bin.
fn thrown(count: u32, seed: u64, material: impl Fn(Body) -> Body) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count, 1.7, 0.05);
    let movers =
        crowd.bodies(|_| material(mover(dice.pair(0.5, 1.5)).velocity([dice.between(-5.0, 5.0), 0.0])));
    let bin = walls(crowd.half, THICK).into_iter().map(|wall| wall.friction(0.5)).collect();
    dice.deal(-10.0, bin, movers)
}
