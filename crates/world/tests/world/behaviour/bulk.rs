//! Many bodies in one call, and queries that fill a buffer.

use jostle::{DVec2, Error, Replay};

use crate::support::*;

#[test]
fn one_bad_velocity_or_body_sets_none() {
    let mut scene = space();
    let [a, b, gone, fixed] = [cube(0, 0), cube(2, 0), cube(4, 0), floor()].map(|body| scene.add(body));
    scene.remove(gone).unwrap();
    let hash = scene.hash();
    for (last, speed) in [(b, f64::NAN), (b, 1e9), (gone, 1.0), (fixed, 1.0)] {
        let error = scene.set_velocities(&[a, last], &[[1.0, 0.0], [speed, 0.0]]).unwrap_err();
        assert!(matches!(error, Error::AtIndex { index: 1, .. }), "{error}");
    }
    let error = scene.set_velocities(&[a, b], &[[1, 0]]).unwrap_err();
    assert!(matches!(error, Error::UnequalLengths { ids: 2, values: 1, .. }), "{error}");
    assert_eq!(scene.hash(), hash);
}

#[test]
fn velocities_set_together_wake_their_bodies_and_are_recorded() {
    let mut scene = space();
    let row = scene.add_each(3, |i| cube(2.0 * i, 0));
    scene.run(60);
    assert_eq!(scene.awake(), 0);
    scene.start_recording();
    scene.set_velocities(&row, &[[0, 1], [0, 2], [0, 3]]).unwrap();
    scene.run(60);

    let recording = scene.take_recording().unwrap();
    let mut replay = Replay::new(&recording).unwrap();
    while replay.step().unwrap() {}
    let mut centres = [DVec2::ZERO; 3];
    replay.world().read_centers(&row, &mut centres).unwrap();
    centres
        .into_iter()
        .zip([[0.5, 1.5], [2.5, 2.5], [4.5, 3.5]])
        .for_each(|(got, wanted)| assert_near(got, wanted));
}

#[test]
fn a_game_can_read_steer_and_search_with_no_allocation() {
    let mut scene = ground();
    let row = scene.add_each(300, |i| cube(i, 0).soft());
    scene.run(1);
    let (mut pairs, mut ids, mut hits, mut nearest) = ([[0.0; 2]; 300], Vec::new(), Vec::new(), Vec::new());
    let mut frame = |world: &mut World| {
        let all = Filter::default();
        assert_eq!(world.bodies().count(), 301);
        world.read_mins(&row, &mut pairs).unwrap();
        world.read_velocities(&row, &mut pairs).unwrap();
        world.set_velocities(&row, &pairs).unwrap();
        world.ray_all_into([-1.0, 0.5], [400.0, 0.5], all, &mut hits).unwrap();
        world.cast_all_into([-2, 0], [1, 1], [400, 0], all, &mut hits).unwrap();
        world.point_into([3, 0], all, &mut ids).unwrap();
        world.overlap_into([0, 0], [200, 1], all, &mut ids).unwrap();
        world.within_into([100, 0], 100, all, &mut ids).unwrap();
        world.nearest_into([100, 9], 200, f64::INFINITY, all, &mut nearest).unwrap();
        assert_eq!([hits.len(), ids.len(), nearest.len()], [300, 202, 200]);
    };
    frame(&mut scene);
    scene.run(1);
    assert_eq!(allocation_counter::measure(|| frame(&mut scene)).count_total, 0);
}

#[test]
fn a_bulk_spawn_adds_all_or_none() {
    let (mut world, mut singly) = (World::default(), World::default());
    let row = [cube(0, 0), cube(2, 0), cube(4, 0)];
    let refusal = world.spawn_many(&[row[0], row[1].mass(f64::NAN)]).unwrap_err();
    assert!(matches!(refusal, Error::AtIndex { index: 1, .. }), "{refusal}");
    assert_eq!(world.snapshot(), singly.snapshot());

    assert_eq!(world.spawn_many(&row).unwrap(), row.map(|body| singly.spawn(body).unwrap()));
    assert_eq!(world.hash(), singly.hash());
}
