//! Scenes that each try one thing: sparse flight, a crowd, a pile, tiles, or a spread of sizes or speeds.

use jostle::{Body, Chase, DVec2, Slope};

use super::Stress;
use super::layout::{Crowd, Dice, THICK, mover, walls};

/// Sparse elastic boxes in a room: the broadphase's share is largest.
pub fn gas(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count, 3.0, 0.7);
    let movers = crowd.bodies(|_| molecule(&mut dice, 1.0));
    dice.deal(0.0, walls(crowd.half, THICK), movers)
}

/// Every box is steered at the centre on every tick: one crowd under pressure.
pub fn horde(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count, 1.5, 0.1);
    let movers = crowd.bodies(|_| mover(dice.pair(0.8, 1.2)).chase(Chase::point(DVec2::ZERO, 4)));
    dice.deal(0.0, walls(crowd.half, THICK), movers)
}

/// The horde, soft: one crowd of discs that queue.
pub fn swarm(count: u32, seed: u64) -> Stress {
    let mut stress = horde(count, seed);
    for body in stress.bodies.iter_mut().filter(|body| body.chase.is_some()) {
        *body = body.size(DVec2::splat(body.size.x)).soft();
    }
    stress
}

/// Boxes fall into a bin, 100 rows deep: one island of deep stacks.
pub fn pile(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::new(&mut dice, count, count.div_ceil(100), 1.5, 0.1);
    let movers = crowd.bodies(|_| mover(dice.pair(0.8, 1.2)).friction(0.5));
    let bin = walls(crowd.half, THICK).into_iter().map(|wall| wall.friction(0.5)).collect();
    dice.deal(-10.0, bin, movers)
}

/// Walkers on floors of single tiles with holes in them, about five tiles to a walker.
pub fn level(count: u32, seed: u64) -> Stress {
    storeys(count, seed, |_, min, tiles| {
        tiles.extend([0.0, 1.0, 2.0].map(|along| Body::fixed([min.x + along, min.y], [1, 1])));
    })
}

/// The same, where every slab of three tiles has a hill on it: up one, level or on up for one, and down the last.
pub fn hills(count: u32, seed: u64) -> Stress {
    storeys(count, seed, |dice, min, tiles| {
        let rise = if dice.between(0.0, 1.0) < 0.5 { 0.5 } else { 0.25 };
        let at = |along: f64, height: f64| min + DVec2::new(along, 1.0 + height);
        let (middle, top) =
            (Body::fixed(at(1.0, 0.0), [1.0, rise]), rise * (1.0 + dice.between(0.0, 1.5).floor()));
        tiles.extend([0.0, 1.0, 2.0].map(|along| Body::fixed(at(along, -1.0), [1, 1])));
        tiles.extend([middle.min(at(0.0, 0.0)).slope(Slope::NegXPosY), middle]);
        tiles.extend((top > rise).then(|| middle.min(at(1.0, rise)).slope(Slope::NegXPosY)));
        tiles.push(Body::fixed(at(2.0, 0.0), [1.0, top]).slope(Slope::PosXPosY));
    })
}

/// Walkers on floors of slabs, each 3 wide, which `lay` makes from its `min`.
fn storeys(count: u32, seed: u64, lay: impl Fn(&mut Dice, DVec2, &mut Vec<Body>)) -> Stress {
    let mut dice = Dice::new(seed);
    let floors = ((f64::from(count).sqrt() + 0.5).floor() as u32).max(1);
    let per_floor = count.div_ceil(floors);
    let half = DVec2::new(f64::from(per_floor), f64::from(floors + 1)) * 3.0;
    let (mut statics, mut movers) = (walls(half, THICK), Vec::new());
    for floor in 0..floors {
        let y = f64::from(floor * 6 + 3) - half.y;
        for slab in 0..2 * per_floor {
            if dice.between(0.0, 1.0) < 0.85 {
                lay(&mut dice, DVec2::new(f64::from(slab * 3) - half.x, y), &mut statics);
            }
        }
        for walker in 0..per_floor.min(count - movers.len() as u32) {
            let body = mover(DVec2::new(0.8, 1.6)).velocity([dice.between(-6.0, 6.0), 0.0]);
            movers.push(body.center([f64::from(walker * 6 + 3) - half.x, y + 3.0]));
        }
    }
    dice.deal(-30.0, statics, movers)
}

/// A uniform grid's worst case: rooms far apart, each with boxes 4 times the size of the last one's.
pub fn mixed(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let shares = [count - count / 10 - count / 100 - count / 1000, count / 10, count / 100, count / 1000];
    let spacing = (1300.0 * (f64::from(count.max(100_000)) / 100_000.0).sqrt()).floor();
    let (mut statics, mut movers, mut origin) = (Vec::new(), Vec::new(), -2000.0);
    for (share, scale) in shares.into_iter().zip([0.25, 1.0, 4.0, 16.0]).filter(|&(share, _)| share > 0) {
        let shift = |mut body: Body| {
            body.min += origin;
            body
        };
        let crowd = Crowd::square(&mut dice, share, 3.0 * scale, 0.7 * scale);
        statics.extend(walls(crowd.half, THICK).into_iter().map(shift));
        movers.extend(crowd.bodies(|_| molecule(&mut dice, scale)).into_iter().map(shift));
        origin += spacing;
    }
    dice.deal(0.0, statics, movers)
}

/// Gas behind walls 0.1 thick, where one box in fifty crosses up to 5 units a tick.
pub fn bullets(count: u32, seed: u64) -> Stress {
    let mut dice = Dice::new(seed);
    let crowd = Crowd::square(&mut dice, count, 3.0, 0.7);
    let movers = crowd.bodies(|index| match index % 50 {
        0 => mover(DVec2::splat(0.2)).velocity(dice.pair(-300.0, 300.0)).restitution(1),
        _ => molecule(&mut dice, 1.0),
    });
    dice.deal(0.0, walls(crowd.half, 0.1), movers)
}

/// An elastic box about `scale` across, which covers up to five times that in a second.
fn molecule(dice: &mut Dice, scale: f64) -> Body {
    mover(dice.pair(0.6 * scale, 1.4 * scale)).velocity(dice.pair(-5.0 * scale, 5.0 * scale)).restitution(1)
}
