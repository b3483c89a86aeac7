//! Touching bodies take the nearest velocities, in energy, at which no contact closes.

use fastrand::Rng;
use jostle::{Axis, DVec2, Side};

use crate::geometry::{Seen, survey};
use crate::random::{between, for_seeds, pick};
use crate::support::*;

/// Turns what was laid out along x onto `axis`.
fn along(axis: Axis, [x, y]: [f64; 2]) -> DVec2 {
    if axis == Axis::X { DVec2::new(x, y) } else { DVec2::new(y, x) }
}

fn mover(rng: &mut Rng, axis: Axis, min: [f64; 2], size: [f64; 2], spread: f64) -> Body {
    let velocity = along(axis, [between(rng, -5.0, 5.0), 0.0]);
    let mass = 10_f64.powf(between(rng, -spread, spread));
    Body::dynamic(along(axis, min), along(axis, size)).velocity(velocity).mass(mass)
}

/// Up to `most` bodies and 2 walls, in columns that lie against each other.
fn group(rng: &mut Rng, axis: Axis, most: u32) -> Scene {
    let (mut scene, spread) = (space(), pick(rng, &[0.0, 1.0, 5.0]));
    let (mut movers, mut walls, mut x, mut y) = (rng.u32(most / 2..=most), rng.u32(..=2), 0.0, 0.0);
    while movers + walls > 0 {
        let height = f64::from(rng.u32(1..=4));
        if rng.u32(..movers + walls) < walls {
            scene.add(Body::fixed(along(axis, [x, y]), along(axis, [1.0, height])));
            walls -= 1;
        } else {
            scene.add(mover(rng, axis, [x, y], [1.0, height], spread));
            movers -= 1;
        }
        y += height;
        if y >= 5.0 {
            (x, y) = (x + 1.0, f64::from(rng.u32(..2)));
        }
    }
    scene
}

/// Isotonic regression by its textbook formula: a body's speed is the greatest, over the sets around it that
/// hold all that they push, of the least mean that such a set shares with one that holds all that push it.
fn exact_speeds(bodies: &[Seen], axis: Axis) -> Vec<f64> {
    let indices = 0..bodies.len();
    let pushes = |&(a, b): &(usize, usize)| bodies[a].contact(&bodies[b]) == Some(Side::new(axis, true));
    let contacts: Vec<_> =
        indices.clone().flat_map(|a| indices.clone().map(move |b| (a, b))).filter(pushes).collect();
    let has = |set: usize, body: usize| set >> body & 1 == 1;
    let all = (1 << bodies.len()) - 1;
    let mean = |set| {
        let members = || indices.clone().filter(|&body| has(set, body)).map(|body| bodies[body].body);
        let momentum: f64 = members().map(|body| body.mass * body.velocity[axis]).sum();
        let has_wall = members().any(|body| body.kind == Kind::Static);
        if has_wall { 0.0 } else { momentum / members().map(|body| body.mass).sum::<f64>() }
    };
    let means: Vec<_> = (0..=all).map(mean).collect();
    let uppers: Vec<_> =
        (0..=all).filter(|&set| contacts.iter().all(|&(a, b)| !has(set, a) || has(set, b))).collect();
    let speed = |body| {
        let lowers = || uppers.iter().map(|upper| all ^ upper).filter(|&lower| has(lower, body));
        let least = |upper| lowers().map(|lower| means[upper & lower]).fold(f64::MAX, f64::min);
        uppers.iter().filter(|&&upper| has(upper, body)).map(least).fold(f64::MIN, f64::max)
    };
    indices.clone().map(speed).collect()
}

/// The same for a row, by pooling any two neighbours that close until none do.
fn exact_row_speeds(bodies: &[Seen], axis: Axis) -> Vec<f64> {
    let mass = |body: Body| if body.kind == Kind::Static { 1e100 } else { body.mass };
    let mut pools: Vec<_> =
        bodies.iter().map(|seen| (seen.body.velocity[axis], mass(seen.body), 1)).collect();
    while let Some(at) = pools.windows(2).position(|pair| pair[0].0 > pair[1].0) {
        let (a, b) = (pools[at], pools.remove(at + 1));
        pools[at] = ((a.0 * a.1 + b.0 * b.1) / (a.1 + b.1), a.1 + b.1, a.2 + b.2);
    }
    pools.into_iter().flat_map(|(speed, _, count)| std::iter::repeat_n(speed, count)).collect()
}

fn assert_exact(mut scene: Scene, axis: Axis, exact: fn(&[Seen], Axis) -> Vec<f64>) {
    let before = survey(&scene);
    scene.run(1);
    for (seen, speed) in before.iter().zip(exact(&before, axis)) {
        let body = scene.at(seen.id);
        assert!((body.velocity()[axis] - speed).abs() < 1e-8, "{body:?} should go at {speed}");
    }
}

#[test]
fn groups_of_up_to_twelve_share_momentum_exactly() {
    for (seeds, most) in [(500, 4), (1500, 8), (400, 12)] {
        for_seeds(seeds, |rng| {
            let axis = pick(rng, &Axis::BOTH);
            assert_exact(group(rng, axis, most), axis, exact_speeds);
        });
    }
}

#[test]
fn rows_of_any_length_share_momentum_exactly() {
    for_seeds(300, |rng| {
        let (axis, length, spread) = (pick(rng, &Axis::BOTH), rng.i32(2..400), pick(rng, &[0.0, 1.0, 5.0]));
        let mut scene = space();
        scene.add_each(length, |i| {
            let is_wall = (i == 0.0 || i == f64::from(length - 1)) && rng.u32(..3) == 0;
            let wall = Body::fixed(along(axis, [i, 0.0]), [1, 1]);
            if is_wall { wall } else { mover(rng, axis, [i, 0.0], [1.0, 1.0], spread) }
        });
        assert_exact(scene, axis, exact_row_speeds);
    });
}
