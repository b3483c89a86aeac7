//! Random worlds with every kind of body. A tick's edits follow from a seed and the world as it is, so a copy
//! that is true to its original gets the same ones.

use fastrand::Rng;
use jostle::{Body, BodyId, Cell, Chase, Command, DVec2, GridId, Kind, Side, Slope, World, WorldBuilder};

pub(crate) const SIDE: f64 = 24.0;

/// Runs `test` on `count` seeds, or `JOSTLE_SEEDS` times as many. A failure prints its seed last.
pub(crate) fn for_seeds(count: u64, mut test: impl FnMut(u64, &mut Rng)) {
    let times = std::env::var("JOSTLE_SEEDS").map_or(1, |times| times.parse().unwrap());
    for seed in 0..count * times {
        println!("seed {seed}");
        test(seed, &mut Rng::with_seed(!seed));
    }
}

/// Every other seed gives a calm world, much of which falls asleep between edits.
fn is_calm(seed: u64) -> bool {
    seed.is_multiple_of(2)
}

pub(crate) fn world(seed: u64, builder: WorldBuilder) -> World {
    let rng = &mut Rng::with_seed(seed);
    let builder = builder.gravity([0, -40]).tick_rate(pick(rng, &[30, 60]));
    let mut world = if rng.bool() { builder.bounds([-5, -5], [40, 60]) } else { builder }.build().unwrap();
    for tile in 0..SIDE as i32 / 2 {
        world.spawn(Body::fixed([tile * 2, -1], [2, 1])).unwrap();
    }
    for _ in 0..rng.usize(10..40) {
        world.spawn(body(rng, is_calm(seed))).unwrap();
    }
    if !is_calm(seed) {
        start_a_drop(rng, &mut world);
    }
    if seed % 4 >= 2 {
        add_ground(rng, &mut world, is_calm(seed));
    }
    world
}

/// A grid with a floor, and a few kinds to build with.
fn add_ground(rng: &mut Rng, world: &mut World, is_calm: bool) {
    let grid = world.add_grid([16.0, -0.5], [1, 1]).unwrap();
    (0..4).for_each(|_| _ = world.add_cell_kind(grid, cell_kind(rng, is_calm)).unwrap());
    world.set_cells(grid, [-12, -1], [24, 2], Some(0)).unwrap();
}

fn cell_kind(rng: &mut Rng, is_calm: bool) -> Body {
    let mut kinds = std::iter::repeat_with(|| body(rng, is_calm)).filter(|body| body.kind == Kind::Static);
    let kind = kinds.next().unwrap();
    kind.min([0, 0]).size(kind.size.min(DVec2::ONE))
}

fn grid_command(rng: &mut Rng, grid: GridId, is_calm: bool) -> Command {
    let (min, size) = (pair(rng, -2.0, SIDE) * DVec2::new(1.0, 0.3), pair(rng, 1.0, 9.0));
    let (at, count) = ([rng.i32(-18..10), rng.i32(-1..5)], [rng.u32(..5), rng.u32(..3)]);
    match rng.u8(..30) {
        0 => Command::AddGrid { min, cell: DVec2::ONE },
        1 => Command::RemoveGrid { grid },
        2 | 3 => Command::AddCellKind { grid, kind: cell_kind(rng, is_calm) },
        4..7 => Command::SuspendRegion { min, size },
        7..11 => Command::ResumeRegion { min, size: size * 2.0 },
        _ => Command::SetCells { grid, at, count, kind: rng.bool().then(|| rng.u16(..5)) },
    }
}

/// Chance would seldom drop a body through a sinking ledge. This one is slow about it, so that it is caught midway.
fn start_a_drop(rng: &mut Rng, world: &mut World) {
    let min = DVec2::new(SIDE + 2.0, 30.0);
    let ledge = Body::kinematic(min, [4, 1]).one_way(Side::PosY).velocity(pair(rng, -3.0, -0.5));
    world.spawn(ledge).unwrap();
    let mut diver = Body::dynamic(min + 1.0, [1, 2]).gravity_scale(pick(rng, &[0.01, 0.1, 1.0]));
    diver.inherit = rng.bool();
    let diver = world.spawn(diver).unwrap();
    assert_eq!(world.drop_through(diver), Ok(true));
}

/// Makes some edits, of which a few are refused. Another `seed` makes others.
pub(crate) fn edit(world: &mut World, seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed << 32 | world.tick().0);
    let count = if is_calm(seed) { usize::from(rng.u8(..6) == 0) } else { rng.usize(..4) };
    let mut once = || {
        let command = command(rng, world, is_calm(seed));
        format!("{:?}", world.apply(command))
    };
    (0..count).map(|_| once()).collect()
}

pub(crate) fn play(world: &mut World, seed: u64, ticks: u32) {
    for _ in 0..ticks {
        edit(world, seed);
        world.step();
    }
}

/// Plays both, and holds them to the same answers, ids, hashes, events and bodies.
pub(crate) fn assert_same_future(a: &mut World, b: &mut World, seed: u64, ticks: u32) {
    assert_alike(a, b);
    for _ in 0..ticks {
        assert_eq!(edit(a, seed), edit(b, seed));
        a.step();
        b.step();
        assert_alike(a, b);
    }
}

#[track_caller]
pub(crate) fn assert_alike(a: &World, b: &World) {
    assert_eq!(a.hash(), b.hash(), "at tick {}: {:#?}", a.tick(), a.diff(b));
    assert_eq!(a.events(), b.events());
    let [a, b] = [a, b].map(|world| {
        let bodies = world.bodies();
        let seen = bodies
            .map(|it| (it.to_body(), it.push(), it.previous_min(), it.carrier_velocity(), it.contacts()));
        (seen.collect::<Vec<_>>(), world.moved().map(|body| body.id()).collect::<Vec<_>>())
    });
    assert_eq!(a, b);
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Half of them are round, so that faces line up.
pub(crate) fn pair(rng: &mut Rng, least: f64, most: f64) -> DVec2 {
    let pair = DVec2::new(rng.f64(), rng.f64()) * (most - least) + least;
    if rng.bool() { (pair * 2.0).round() / 2.0 } else { pair }
}

fn body(rng: &mut Rng, is_calm: bool) -> Body {
    let kind = pick(rng, &[Kind::Dynamic, Kind::Dynamic, Kind::Dynamic, Kind::Static, Kind::Kinematic]);
    let min = pair(rng, 0.0, SIDE) * DVec2::new(1.0, 0.3);
    let mut body = Body::new(kind, min, pair(rng, 0.5, 2.0)).user(rng.u64(..) >> rng.u32(..64)).friction(0.6);
    (body.events, body.soft) = (rng.bool(), kind == Kind::Dynamic && rng.bool());
    if kind != Kind::Static && !is_calm {
        body.velocity = pair(rng, -8.0, 8.0);
    }
    for _ in 0..rng.u8(..3) {
        body = match rng.u8(..if is_calm { 9 } else { 15 }) {
            0 => body.sensor().gravity_scale(0),
            1 => body.layer(2).mask(1).detect(2),
            2 => body.mass(pick(rng, &[1e-6, 0.3, 1e12])),
            3 if kind != Kind::Dynamic => body.one_way(Side::PosY),
            4 => body.nudge(pair(rng, 0.0, 0.5)),
            5 => body.pushable(false).carry(false),
            6 => body.damping(rng.f64()).max_speed(pair(rng, 5.0, 20.0)),
            7 => body.down(pick(rng, &Side::ALL)),
            9 => body.restitution(rng.f64()),
            10 if kind != Kind::Dynamic => body.surface_velocity(pair(rng, -3.0, 3.0)),
            11 => body.chase(Chase::point(pair(rng, 0.0, SIDE), 5).acceleration(20)),
            12 => body.gravity_scale(1e6),
            13 => body.friction(0),
            _ => body,
        };
    }
    match rng.u8(..16) {
        0 | 1 if kind == Kind::Dynamic => body.inherit(),
        2 if kind == Kind::Dynamic && !is_calm => body.rideable(),
        3 if kind == Kind::Dynamic => body.max_eject(rng.f64()),
        0..=3 if kind != Kind::Dynamic && !is_calm => body.restitution(rng.f64() * 4.0),
        4 => body.time_scale(time_scale(rng)),
        5..12 if kind != Kind::Dynamic => body.slope(pick(rng, &Slope::ALL)),
        5 => body.slides(),
        6 => body.max_slope(rng.f64() * 3.0).snap(rng.f64()),
        _ => body,
    }
}

fn time_scale(rng: &mut Rng) -> f64 {
    pick(rng, &[0.0, 1e-6, 0.3, 1.0, 2.0, 16.0])
}

fn command(rng: &mut Rng, world: &World, is_calm: bool) -> Command {
    let mut ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
    ids.extend(BodyId::new(1));
    if !world.grids().is_empty() {
        let grid = world.grids()[rng.usize(..world.grids().len())].id();
        if rng.bool() {
            return grid_command(rng, grid, is_calm);
        }
        ids.extend((0..4).filter_map(|_| Cell { grid, at: [rng.i32(-12..8), 0] }.id()));
    }
    let (id, other, fresh) = (pick(rng, &ids), pick(rng, &ids), body(rng, is_calm));
    let now = world.body(id).map_or(fresh, |body| body.to_body());
    let (body, by) = (id, pair(rng, -3.0, 3.0));
    match rng.u8(..19) {
        0 | 1 => Command::Spawn { body: fresh },
        2 => Command::Remove { body },
        3 => Command::Set { body, to: fresh.center(now.min) },
        4 => Command::Set { body, to: now.ignore(other) },
        5 if rng.bool() => Command::Set { body, to: now.chase(Chase::body(other, 3).around(1)) },
        5 => Command::Set { body, to: now.chase(Chase::body(other, 3)) },
        6 => Command::SetVelocity { body, velocity: [Some(by.x), rng.bool().then_some(by.y)] },
        7 => Command::Impulse { body, impulse: by },
        8 => Command::Teleport { body, min: fresh.min },
        9 => Command::MoveTo { body, min: now.min + by },
        10..=12 => Command::Move { body, by },
        13 => Command::Resize { body, size: fresh.size, anchor: pick(rng, &Side::ALL) },
        14 => Command::DropThrough { body },
        15 => Command::Set { body, to: now.time_scale(time_scale(rng)) },
        16 => Command::Set { body, to: now.attach(other) },
        17 => {
            let mut follower = Body::kinematic(now.min + by, fresh.size).attach(id);
            (follower.sensor, follower.events) = (rng.bool(), true);
            Command::Spawn { body: follower }
        }
        _ => Command::SetGravity { gravity: DVec2::new(0.0, by.y - 40.0) },
    }
}
