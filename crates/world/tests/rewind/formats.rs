//! Files of each version, which must open for as long as that version is read. Nothing here depends on the
//! exact bits that a step gives.

use jostle::{Body, BodyId, Chase, Error, EventKind, Replay, Side, Slope, Tick, World};

const SNAPSHOT: &[u8] = include_bytes!("fixtures/version-1.snapshot");
const RECORDING: &[u8] = include_bytes!("fixtures/version-1.recording");

fn id(number: u64) -> BodyId {
    BodyId::new(number).unwrap()
}

/// What both files were made of. Between them they have every property.
fn bodies() -> [Body; 4] {
    [
        Body::fixed([-8, -1], [16, 1]).one_way(Side::PosY).friction(0.5).user(u64::MAX),
        Body::dynamic([0, 0], [1, 2]).mass(70).restitution(0.25).nudge([0.1, 0.3]).down(Side::NegY).events(),
        Body::kinematic([20, 5], [3, 1]).carry(false).surface_velocity([2, 0]).layer(6).mask(5).ignore(id(1)),
        Body::dynamic([0.5, 1.0], [1, 1])
            .sensor()
            .detect(8)
            .pushable(false)
            .gravity_scale(0)
            .damping(3)
            .max_speed([4, 5])
            .chase(Chase::body(id(2), 0).acceleration(7)),
    ]
}

fn assert_is_as_made(world: &World) {
    assert_eq!((world.tick(), world.tick_rate(), world.gravity()), (Tick(1), 50.0, [0.0, -10.0].into()));
    assert_eq!(world.bounds().unwrap().size().to_dvec2(), [200.0, 100.0].into());
    assert_eq!(world.bodies().map(|body| body.to_body()).collect::<Vec<_>>(), bodies());
    assert_eq!(world.events().next().unwrap().kind, EventKind::Begin);
}

#[test]
fn opens_a_snapshot_of_version_1() {
    let (mut world, attachment) = World::builder().load_with(SNAPSHOT).unwrap();
    assert_is_as_made(&world);
    assert_eq!(world.snapshot_with(attachment), SNAPSHOT);
    assert_eq!(attachment, b"attached");
    world.step();
    assert_eq!(world.events().next().unwrap().kind, EventKind::Ongoing);
    assert_eq!(world.spawn(bodies()[0]), Ok(id(5)));
}

#[test]
fn opens_a_recording_of_version_1() {
    let mut replay = Replay::new(RECORDING).unwrap();
    assert_is_as_made(replay.world());
    assert_eq!(replay.step_version(), 1);

    // Its one tick has every edit.
    assert!(matches!(replay.step(), Ok(true) | Err(Error::Diverged { tick: Tick(2), .. })));
    let world = replay.world();
    let [hero, lift, spawned] = [2, 3, 5].map(|number| world.body(id(number)).unwrap());
    assert_eq!((world.tick(), world.gravity().y, world.contains(id(4))), (Tick(2), -20.0, false));
    assert_eq!((hero.user(), hero.size().y, hero.velocity().x.round()), (9, 1.0, 3.0));
    assert!(hero.min().x > 2.0 && hero.min().y < 0.0);
    assert_eq!((lift.min(), spawned.min()), ([21.0, 6.0].into(), [40.0, 40.0].into()));
}

/// What version 2 added. In both files the last body drops through the sinking ledge before it, for one step.
fn newer_bodies() -> [Body; 6] {
    [
        Body::dynamic([0, 0], [1, 1]).soft().chase(Chase::point([9, 0], 0).around(0.5)),
        Body::dynamic([3, 0], [1, 1]).inherit().rideable().time_scale(0.25).max_eject(1.5),
        Body::kinematic([3, 2], [1, 1]).attach(id(2)),
        Body::fixed([6, 0], [1, 1]).restitution(4),
        Body::kinematic([20, -1], [4, 1]).one_way(Side::PosY).velocity([0, -6]),
        Body::dynamic([21, 0], [1, 1]).down(Side::NegY).velocity([0, -1]),
    ]
}

fn assert_has_the_newer_properties(world: &World) {
    let at_rest = |body: Body| body.min([0, 0]).velocity([0, 0]);
    let bodies: Vec<_> = world.bodies().map(|body| at_rest(body.to_body())).collect();
    assert_eq!((world.tick(), bodies), (Tick(1), newer_bodies().map(at_rest).to_vec()));
}

#[test]
fn opens_a_snapshot_of_version_2() {
    let file = include_bytes!("fixtures/version-2.snapshot");
    let world = World::builder().load(file).unwrap();
    assert_has_the_newer_properties(&world);
    assert_eq!(world.snapshot(), file);
}

#[test]
fn opens_a_recording_of_version_2() {
    let mut replay = Replay::new(include_bytes!("fixtures/version-2.recording")).unwrap();
    assert!(replay.world().is_empty());
    assert!(matches!(replay.step(), Ok(true) | Err(Error::Diverged { tick: Tick(1), .. })));
    assert_has_the_newer_properties(replay.world());
}

/// What version 2 added for slopes. The file is of the first step, which has a contact with a slanted face.
fn sloping_bodies() -> [Body; 3] {
    [
        Body::fixed([0, 0], [4, 3]).slope(Slope::NegXPosY),
        Body::dynamic([1.0, 1.5], [1, 1]).down(Side::NegY).max_slope(2).snap(0.25).events(),
        Body::dynamic([9, 9], [1, 1]).slides(),
    ]
}

#[test]
fn opens_a_snapshot_of_version_2_with_slopes() {
    let file = include_bytes!("fixtures/version-2-slopes.snapshot");
    let mut world = World::builder().load(file).unwrap();
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.to_body())), sloping_bodies());
    assert_eq!(world.snapshot(), file);
    for kind in [EventKind::Begin, EventKind::End] {
        let event = world.events().next().unwrap();
        assert!(event.kind == kind && event.normal().abs_diff_eq([-0.6, 0.8].into(), 1e-6), "{event:?}");
        _ = world.remove(id(1));
        world.step();
    }
}

/// What version 2 added for grids. The recording has each of those edits, and the snapshot is of where it ends.
fn dig(world: &mut World) -> Result<(), Error> {
    let [gone, grid] = [world.add_grid([0, 0], [1, 1])?, world.add_grid([0.5, -2.0], [1, 2])?];
    world.remove_grid(gone)?;
    let rock = world.add_cell_kind(grid, Body::fixed([0, 0], [1, 2]).user(7).friction(0.5))?;
    let ramp = world.add_cell_kind(grid, Body::fixed([0, 1], [1, 1]).slope(Slope::NegXPosY))?;
    world.set_cells(grid, [-20, -20], [40, 21], Some(rock))?;
    world.write_cells(grid, [5, 0], [3, 1], &[None, Some(ramp), Some(ramp)])?;
    world.spawn(Body::dynamic([0.5, 0.0], [1, 1]).events())?;
    world.spawn(Body::dynamic([32, 9], [1, 1]).velocity([1, 0]).time_scale(2))?;
    world.suspend_region([30, 0], [20, 20])?;
    world.resume_region([40, 0], [20, 20])?;
    world.step();
    Ok(())
}

#[test]
fn opens_files_of_version_2_with_grids() {
    let (mut made, file) = (World::default(), include_bytes!("fixtures/version-2-grids.snapshot"));
    dig(&mut made).unwrap();
    let mut replay = Replay::new(include_bytes!("fixtures/version-2-grids.recording")).unwrap();
    assert!(matches!(replay.step(), Ok(true) | Err(Error::Diverged { tick: Tick(1), .. })));
    let loaded = World::from_snapshot(file).unwrap();
    assert_eq!(loaded.snapshot(), file);
    for world in [&loaded, replay.world()] {
        assert_eq!(world.diff(&made), []);
        assert_eq!(world.events().next().unwrap().other.cell().unwrap().at, [0, 0]);
        assert_eq!(world.body(id(2)).unwrap().to_body().time_scale, 2.0);
    }
}
