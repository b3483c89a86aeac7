use jostle::{Body, Side, World};

use crate::random::{self, assert_same_future, edit, for_seeds, play};

#[test]
fn a_loaded_world_has_the_same_future() {
    for_seeds(60, |seed, rng| {
        let mut world = random::world(seed, World::builder());
        play(&mut world, seed, rng.u32(..120));
        edit(&mut world, seed + 1);
        let snapshot = world.snapshot();
        let mut loaded = World::builder().sleep(rng.bool()).load(&snapshot).unwrap();
        assert_eq!(loaded.snapshot(), snapshot);
        assert_same_future(&mut world, &mut loaded, seed, 50);
    });
}

#[test]
fn a_drop_through_a_sinking_ledge_goes_on_after_a_load_or_a_restore() {
    let mut world = World::builder().gravity([0, -30]).build().unwrap();
    let ledge = Body::kinematic([0, -1], [4, 1]).one_way(Side::PosY).velocity([0, -20]);
    let [ledge, hero] = [ledge, Body::dynamic([1, 0], [1, 1])].map(|body| world.spawn(body).unwrap());
    assert_eq!(world.drop_through(hero), Ok(true));
    (0..3).for_each(|_| world.step());

    let (loaded, mut restored) = (World::from_snapshot(&world.snapshot()).unwrap(), World::default());
    restored.restore(&world.checkpoint());
    let mut worlds = [world, loaded, restored];
    for world in &mut worlds {
        (0..30).for_each(|_| world.step());
        assert!(world.body(hero).unwrap().max().y < world.body(ledge).unwrap().min().y);
    }
    assert!(worlds.iter().all(|world| world.hash() == worlds[0].hash()));
}

#[test]
fn equal_worlds_give_equal_bytes() {
    let mut slept = 0;
    for_seeds(30, |seed, _| {
        let builders = [World::builder().threads(1), World::builder().sleep(false).threads(2)];
        let [mut a, mut b] = builders.map(|builder| random::world(seed, builder));
        for _ in 0..150 {
            assert_eq!(edit(&mut a, seed), edit(&mut b, seed));
            assert!(a.snapshot() == b.snapshot(), "at tick {}", a.tick());
            // Loading forgets the order of bodies and the keys of their traits.
            b = World::builder().sleep(false).load(&b.snapshot()).unwrap();
            a.step();
            b.step();
            slept += b.awake() - a.awake();
        }
    });
    assert!(slept > 1000, "only {slept} ticks were slept through");
}

#[test]
fn bodies_at_the_limits_come_back() {
    let mut world = World::builder().gravity([1e18, -1e18]).tick_rate(0.7).build().unwrap();
    world.spawn(Body::fixed([-1e9, -1e9], [2e9, 0.001]).user(u64::MAX)).unwrap();
    world.spawn(Body::dynamic([-1e9, -1e9 + 1500.0], [0.001, 0.001]).restitution(1).events()).unwrap();
    world.spawn(Body::kinematic([-1e9, -1e9 + 1.0], [1, 1]).velocity([700, 700])).unwrap();
    world.spawn(Body::dynamic([1e9 - 1.0, 1e9 - 1.0], [1, 1]).mass(1e12).events()).unwrap();
    for _ in 0..5 {
        let mut loaded = World::from_snapshot(&world.snapshot()).unwrap();
        assert_same_future(&mut world.clone(), &mut loaded, 0, 1);
        world.step();
    }
}

#[test]
fn an_attachment_comes_back() {
    let snapshot = random::world(1, World::builder()).snapshot_with(b"score: 3");
    assert_eq!(World::builder().load_with(&snapshot).unwrap().1, b"score: 3");
}

#[test]
fn a_checkpoint_is_saved_on_another_thread() {
    let mut world = random::world(2, World::builder());
    play(&mut world, 2, 70);
    let (snapshot, checkpoint) = (world.snapshot(), world.checkpoint());
    let saver = std::thread::spawn(move || checkpoint.snapshot());
    play(&mut world, 3, 20);
    assert_eq!(saver.join().unwrap(), snapshot);
}

#[test]
fn a_world_loads_however_far_a_body_walked_in_one_tick() {
    let mut world = World::builder().build().unwrap();
    let body = world.spawn(Body::dynamic([-9e8, 0.0], [1, 1])).unwrap();
    for _ in 0..6000 {
        world.move_by(body, [18e8, 0.0]).unwrap();
        world.resize(body, [18e8 + 1.0, 1.0], Side::PosX).unwrap();
        world.resize(body, [1, 1], Side::NegX).unwrap();
    }
    assert_eq!(World::from_snapshot(&world.snapshot()).unwrap().hash(), world.hash());
}
