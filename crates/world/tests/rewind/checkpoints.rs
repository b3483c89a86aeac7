use jostle::{Body, Checkpoint, DVec2, Filter, Kind, World};

use crate::random::{self, assert_same_future, edit, for_seeds, play};

#[test]
fn a_restored_world_has_the_same_future() {
    for_seeds(40, |seed, rng| {
        let (mut world, mut checkpoint) = (random::world(seed, World::builder()), Checkpoint::default());
        for _ in 0..4 {
            play(&mut world, seed, rng.u32(..50));
            edit(&mut world, seed + 1);
            let mut kept = world.clone();
            world.checkpoint_into(&mut checkpoint);
            play(&mut world, seed + rng.u64(1..3), rng.u32(..40));
            world.restore(&checkpoint);
            assert_same_future(&mut world, &mut kept, seed + rng.u64(..2), 20);
        }
    });
}

#[test]
fn a_checkpoint_fits_any_world_at_any_tick() {
    for_seeds(10, |seed, rng| {
        let mut worlds =
            [0, 1, 2].map(|other| random::world(seed + other, World::builder().sleep(other > 0)));
        let mut kept = vec![(Checkpoint::default(), World::builder().build().unwrap())];
        for _ in 0..20 {
            let world = &mut worlds[rng.usize(..3)];
            play(world, seed, rng.u32(..40));
            kept.push((world.checkpoint(), world.clone()));
            let (checkpoint, clone) = &kept[rng.usize(..kept.len())];
            world.restore(checkpoint);
            let world = if rng.bool() { world } else { &mut world.clone() };
            assert_same_future(world, &mut clone.clone(), seed + 1, rng.u32(..5));
        }
    });
}

#[test]
fn a_world_that_does_not_sleep_wakes_what_it_is_given() {
    let mut world = World::builder().build().unwrap();
    world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    (0..20).for_each(|_| world.step());
    let checkpoint = world.checkpoint();
    assert_eq!(world.awake(), 0);
    world.set_sleep(false);
    world.restore(&checkpoint);
    assert_eq!(world.awake(), 1);
}

/// Enough movers for the step to renumber them and to share out its work.
fn crowd() -> World {
    let (mut world, mut rng) = (World::builder().history(4).build().unwrap(), fastrand::Rng::with_seed(1));
    for index in 0..1500 {
        let body = Body::dynamic([index * 7 % 40 * 2, index / 40 * 2], [1, 1]).events();
        world.spawn(body.velocity(random::pair(&mut rng, -9.0, 9.0))).unwrap();
    }
    world
}

#[test]
fn a_crowd_comes_back_from_before_it_was_sorted() {
    let mut world = crowd();
    let (checkpoint, mut kept) = (world.checkpoint(), world.clone());
    play(&mut world, 1, 20);
    world.restore(&checkpoint);
    let look = |world: &World| world.ray_all([0, 0], [80, 70], Filter::default()).unwrap();
    assert_eq!(look(&world), look(&kept));
    assert_same_future(&mut world, &mut kept, 3, 10);
}

#[test]
fn rolling_back_allocates_nothing_once_warm() {
    let (mut world, mut checkpoint) = (crowd(), Checkpoint::default());
    play(&mut world, 1, 20);
    let start = world.checkpoint();
    let mut allocations = || {
        let mut count = 0;
        world.restore(&start);
        for _ in 0..10 {
            count += allocation_counter::measure(|| world.checkpoint_into(&mut checkpoint)).count_total;
            play(&mut world, 3, 3);
            count += allocation_counter::measure(|| world.restore(&checkpoint)).count_total;
            play(&mut world, 5, 1);
        }
        count
    };
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}

#[test]
fn static_and_sleeping_bodies_are_shared() {
    let mut world = World::builder().history(30).build().unwrap();
    for index in 0..2000 {
        world.spawn(Body::fixed([index * 2, 0], [1, 1])).unwrap();
        world.spawn(Body::dynamic([index * 2, 5], [1, 1])).unwrap();
    }
    (0..20).for_each(|_| world.step());
    assert!(allocation_counter::measure(|| drop(world.checkpoint())).bytes_total < 4000);

    // Nor does the history copy them when one changes.
    let tile = world.bodies().next().unwrap().id();
    let change = allocation_counter::measure(|| {
        world.teleport(tile, [0, -9]).unwrap();
        world.step();
    });
    assert!(change.bytes_total < 50_000, "{change:?}");
}

#[test]
fn short_rollbacks_over_edits_of_walls_and_cells_leave_nothing_stale() {
    for_seeds(24, |seed, rng| {
        let (mut world, mut checkpoint) = (random::world(seed, World::builder()), Checkpoint::default());
        for _ in 0..40 {
            world.checkpoint_into(&mut checkpoint);
            let mut kept = world.clone();
            // These leave the movers as they are numbered, so a restore keeps what is cached for them.
            for _ in 0..rng.u8(1..4) {
                let min = random::pair(rng, 0.0, random::SIDE) * DVec2::new(1.0, 0.2);
                let walls =
                    Vec::from_iter(world.bodies().filter(|it| it.kind() == Kind::Static).map(|it| it.id()));
                match (rng.u8(..4), world.grids().first().map(|grid| (grid.id(), grid.cell_at(min).unwrap())))
                {
                    (0, _) => drop(world.spawn(Body::fixed(min, [2, 1]).friction(rng.f64()))),
                    (1, _) if !walls.is_empty() => drop(world.remove(random::pick(rng, &walls))),
                    (_, Some((grid, at))) => drop(world.set_cells(grid, at, [3, 2], rng.bool().then_some(0))),
                    _ => {}
                }
                world.step();
            }
            let later = world.checkpoint();
            world.restore(&checkpoint);
            if rng.u8(..4) == 0 {
                world.restore(&later);
                kept = World::from_snapshot(&later.snapshot()).unwrap();
            }
            assert_same_future(&mut world, &mut kept, seed, rng.u32(1..5));
        }
    });
}

#[test]
fn an_edit_after_a_checkpoint_copies_little_of_a_large_level() {
    let mut world = World::default();
    let walls = Vec::from_iter((0..20_000).map(|x| world.spawn(Body::fixed([x, 2000], [1, 1])).unwrap()));
    let grid = world.add_grid([0, 0], [1, 1]).unwrap();
    let rock = world.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).ok();
    world.set_cells(grid, [0, 0], [2000, 1000], rock).unwrap();
    world.step();
    let (checkpoint, hash) = (world.checkpoint(), world.hash());
    let change = allocation_counter::measure(|| {
        world.remove(walls[5]).unwrap();
        world.teleport(walls[9], [0, 3000]).unwrap();
        world.set_cell(grid, [700, 700], None).unwrap();
        world.step();
    });
    assert!(change.bytes_total < 20_000, "{change:?}");
    world.restore(&checkpoint);
    assert_eq!((world.hash(), world.len()), (hash, walls.len()));
}
