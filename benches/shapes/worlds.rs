//! The shapes themselves.

use std::iter::repeat_n;

use fastrand::Rng;
use jostle::{Body, DVec2, Kind, World};
use jostle_benches::{SEED, build, sleepless};
use jostle_scene::stress;

/// Plays one tick of a world.
pub(crate) type Shape = Box<dyn FnMut()>;
type Recipe = fn(size: u32) -> Shape;

/// Each shape, with its name and its full size.
pub(crate) const ALL: [(&str, u32, Recipe); 7] = [
    ("row", 100_000, row),
    ("tower", 10_000, tower),
    ("fast", 100_000, fast),
    ("thin", 100_000, thin),
    ("spot", 10_000, spot),
    ("churn", 100_000, churn),
    ("tiles", 1_000_000, tiles),
];

/// One row of touching boxes, which a piston pushes from its end.
fn row(count: u32) -> Shape {
    let piston = Body::kinematic([-1, 0], [1, 1]).velocity([2, 0]);
    stepping(world_of(0.0, (0..count).map(|x| Body::dynamic([x, 0], [1, 1])).chain([piston])))
}

/// One stack on a floor.
fn tower(count: u32) -> Shape {
    let floor = Body::fixed([-5, -1], [11, 1]);
    stepping(world_of(-10.0, (0..count).map(|y| Body::dynamic([0, y], [1, 1])).chain([floor])))
}

/// A gas in which every box moves 5 times its size a tick.
fn fast(count: u32) -> Shape {
    let mut scene = stress::gas(count, SEED);
    for body in scene.bodies.iter_mut().filter(|body| body.kind == Kind::Dynamic) {
        body.velocity = body.velocity.normalize_or(DVec2::X) * body.size.max_element() * 5.0 * 60.0;
    }
    stepping(build(&scene, sleepless()))
}

/// Elastic needles 400 times as long as they are wide, laid like a parquet floor so that no cell fits all.
fn thin(count: u32) -> Shape {
    const IN_BLOCK: u32 = 20;
    let columns = count.div_ceil(IN_BLOCK).isqrt();
    let mut rng = Rng::with_seed(SEED);
    let needle = |index: u32| {
        let (column, row) = (index / IN_BLOCK % columns, index / IN_BLOCK / columns);
        let (along, across) =
            if (column + row) % 2 == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
        let min = DVec2::new(column.into(), row.into()) * 42.0 + across * f64::from(index % IN_BLOCK * 2);
        let velocity = (DVec2::new(rng.f64(), rng.f64()) - 0.5) * 10.0;
        Body::dynamic(min, along * 40.0 + across * 0.1).velocity(velocity).restitution(1)
    };
    stepping(world_of(0.0, (0..count).map(needle)))
}

/// Boxes spawned on one spot, each inside all the others.
fn spot(count: u32) -> Shape {
    stepping(world_of(0.0, repeat_n(Body::dynamic([0, 0], [1, 1]), count as usize)))
}

/// A gas in which 1% of the boxes are replaced on each tick. The edits are timed too.
fn churn(count: u32) -> Shape {
    let mut world = build(&stress::gas(count, SEED), sleepless());
    let movers = world.bodies().filter(|body| body.kind() == Kind::Dynamic);
    let mut ids: Vec<_> = movers.map(|body| body.id()).collect();
    let mut rng = Rng::with_seed(SEED);
    Box::new(move || {
        for _ in 0..count.div_ceil(100) {
            let id = &mut ids[rng.u32(..count) as usize];
            let body = world.body(*id).expect("the walls keep it in").to_body();
            world.remove(*id).expect("it was just read");
            *id = world.spawn(body).expect("it was valid before");
        }
        world.step();
    })
}

/// A level of about `count` tiles, with a walker to every five.
fn tiles(count: u32) -> Shape {
    stepping(build(&stress::level(count / 5, SEED), sleepless()))
}

fn world_of(gravity: f64, bodies: impl Iterator<Item = Body>) -> World {
    let mut world = sleepless().gravity([0.0, gravity]).build().expect("the gravity is finite");
    for body in bodies {
        world.spawn(body).expect("the shapes are valid");
    }
    world
}

fn stepping(mut world: World) -> Shape {
    Box::new(move || world.step())
}
