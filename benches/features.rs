//! What sleepers, a large world, masks, events and routes add to the cost of the same work.

use std::f64::consts::TAU;
use std::time::Duration;

use jostle::{Body, Chase, DVec2, Filter, Kind, World};
use jostle_benches::{
    SEED, Table, Target, best_of_rounds, build, mean_step, nanos_each, run, sized, sleepless, time,
};
use jostle_scene::stress;

const RAY_LENGTH: f64 = 20.0;
const ENEMY: u32 = 2;

fn main() {
    let caption = "\
        resting: a step of 100 awake bodies, alone and beside 100,000 at rest.\n\
        ray: a ray among 1,000 bodies, and among 100,000 at the same density.\n\
        mask: a ray that sees only walls, alone and beside 5,000 enemies.\n\
        ghosts: a step of a horde of 5,000, solid and passing through each other.\n\
        events: a step of a horde of 10,000, with events off and on.\n\
        sensors: a step of a pile of 10,000, alone and under 10 sensors that each cover it.\n\
        around: a step of 10,000 soft chasers of a running target among pillars, less and with the `route` phase.";
    let mut table = Table::new("features", caption, ["base", "loaded", "ratio", "target"]);
    table.row("resting", || cells(resting(), Target::AtMost(3.0)));
    table.row("ray", || cells(ray(), Target::AtMost(2.0)));
    table.row("mask", || cells(mask(), Target::AtMost(1.2)));
    table.row("ghosts", || cells(ghosts(), Target::AtMost(1.0)));
    table.row("events", || cells(events(), Target::AtMost(1.5)));
    table.row("sensors", sensors);
    table.row("around", || cells(around(), Target::AtMost(1.5)));
}

fn cells([base, loaded]: [Duration; 2], target: Target) -> [String; 4] {
    let ratio = loaded.div_duration_f64(base);
    [format!("{base:.2?}"), format!("{loaded:.2?}"), format!("{ratio:.2}"), target.verdict(ratio)]
}

fn resting() -> [Duration; 2] {
    let mut worlds = [0, sized(100_000)].map(gas_beside_stacks);
    best_of_rounds(|| worlds.each_mut().map(|world| mean_step(world, sized(10_000))))
}

/// A room of 100 weightless boxes, and outside it `crates` more that have had time to fall asleep.
fn gas_beside_stacks(crates: u32) -> World {
    const STACK: u32 = 10;
    let mut scene = stress::gas(100, SEED);
    scene.gravity = DVec2::new(0.0, -10.0);
    scene.bodies.iter_mut().for_each(|body| body.gravity_scale = 0.0);
    scene.bodies.push(Body::fixed([100, -1], [crates + 1, 1]));
    let stacked = |index| Body::dynamic([100 + index / STACK * 2, index % STACK], [1, 1]);
    scene.bodies.extend((0..crates).map(stacked));
    let mut world = build(&scene, World::builder());
    run(&mut world, 60);
    world
}

fn ray() -> [Duration; 2] {
    let count = sized(100_000);
    let ranges = [1000, 100_000].map(|movers| shooting_range(sized(movers), count));
    best_of_rounds(|| ranges.each_ref().map(|(world, rays)| mean_ray(world, rays, Filter::default())))
}

fn mask() -> [Duration; 2] {
    let (gas, rays) = shooting_range(sized(5000), sized(100_000));
    let worlds = [0, usize::MAX].map(|enemies| {
        let mut scene = stress::gas(0, SEED);
        scene.bodies = pillars();
        let moving = gas.bodies().map(|body| body.to_body()).filter(|body| body.kind == Kind::Dynamic);
        scene.bodies.extend(moving.map(|body| body.layer(ENEMY)).take(enemies));
        let mut world = build(&scene, sleepless());
        run(&mut world, 10);
        world
    });
    best_of_rounds(|| worlds.each_ref().map(|world| mean_ray(world, &rays, Filter::default().mask(!ENEMY))))
}

fn mean_ray(world: &World, rays: &[[DVec2; 2]], filter: Filter) -> Duration {
    let cast = |&[from, to]: &[DVec2; 2]| world.ray(from, to, filter).expect("in range");
    time(|| rays.iter().filter_map(cast).count()) / rays.len() as u32
}

/// Walls 4 wide and 12 apart, over 240 by 240 units.
fn pillars() -> Vec<Body> {
    Vec::from_iter((0..400).map(|index| Body::fixed([index % 20 * 12 - 116, index / 20 * 12 - 116], [4, 4])))
}

/// A gas, and rays from all over it, so that a large world pays for its cache misses.
fn shooting_range(movers: u32, rays: u32) -> (World, Vec<[DVec2; 2]>) {
    let mut world = build(&stress::gas(movers, SEED), sleepless());
    world.step();
    // The gas has a body in every 3 by 3 units. No ray reaches the walls.
    let width = (3.0 * f64::from(movers).sqrt() - 2.0 * RAY_LENGTH).max(0.0);
    let mut rng = fastrand::Rng::with_seed(SEED);
    let ray = |_| {
        let from = (DVec2::new(rng.f64(), rng.f64()) - 0.5) * width;
        [from, from + DVec2::from_angle(rng.f64() * TAU) * RAY_LENGTH]
    };
    (world, (0..rays).map(ray).collect())
}

fn events() -> [Duration; 2] {
    let quiet = stress::horde(sized(10_000), SEED);
    let mut reporting = quiet.clone();
    reporting.bodies.iter_mut().for_each(|body| body.events = true);
    best_of_rounds(|| [&quiet, &reporting].map(|scene| mean_step(&mut build(scene, sleepless()), sized(600))))
}

/// The ratio is nanoseconds an event.
fn sensors() -> [String; 4] {
    let alone = stress::pile(sized(10_000), SEED);
    let mut covered = alone.clone();
    covered.bodies.extend([Body::fixed([-200, -200], [400, 400]).sensor(); 10]);
    let mut worlds = [alone, covered].map(|scene| build(&scene, sleepless()));
    worlds.iter_mut().for_each(|world| run(world, sized(300)));
    let [base, loaded] = best_of_rounds(|| worlds.each_mut().map(|world| mean_step(world, sized(100))));
    let each = nanos_each(loaded.saturating_sub(base), worlds[1].events().len() as u32);
    [
        format!("{base:.2?}"),
        format!("{loaded:.2?}"),
        format!("{each:.0} ns"),
        Target::AtMost(30.0).verdict(each),
    ]
}

/// It is timed once the ghosts have all come to the one point.
fn ghosts() -> [Duration; 2] {
    let solid = stress::horde(sized(5000), SEED);
    let mut masked = solid.clone();
    masked.bodies.iter_mut().for_each(|body| (body.layer, body.mask) = (ENEMY, !ENEMY));
    let mut worlds = [solid, masked].map(|scene| build(&scene, sleepless()));
    worlds.iter_mut().for_each(|world| run(world, sized(2400)));
    best_of_rounds(|| worlds.each_mut().map(|world| mean_step(world, sized(200))))
}

fn around() -> [Duration; 2] {
    let ticks = sized(1200);
    best_of_rounds(|| {
        let mut world = sleepless().build().expect("it is valid");
        let target = world.spawn(Body::kinematic([0, 0], [1, 1]).mask(0)).expect("it is valid");
        let chase = Chase::body(target, 4).around(1);
        let chasers = stress::swarm(sized(10_000), SEED).bodies.into_iter().map(|body| body.chase(chase));
        pillars().into_iter().chain(chasers).for_each(|body| _ = world.spawn(body).expect("it is valid"));
        let [mut routing, mut whole] = [Duration::ZERO; 2];
        for tick in 0..ticks {
            world.set_velocity(target, DVec2::from_angle(f64::from(tick) / 200.0) * 6.0).expect("in range");
            world.step();
            routing += world.profile().phases().find(|&(name, _)| name == "route").expect("a phase").1;
            whole += world.profile().total();
        }
        [(whole - routing) / ticks, whole / ticks]
    })
}
