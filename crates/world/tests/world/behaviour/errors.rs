//! Every refusal leaves the world as it was.

use std::fmt::Debug;

use jostle::{Command, DVec2, Error};

use crate::support::*;

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

/// A world with a sleeping crate and a lift.
fn yard() -> (Scene, BodyId, BodyId) {
    let mut scene = ground();
    let [chest, lift] = [cube(0, 0), Body::kinematic([9, 9], [2, 1])].map(|body| scene.add(body));
    scene.run(40);
    (scene, chest, lift)
}

#[track_caller]
fn refusal(world: &mut World, command: Command) -> Error {
    let before = (world.hash(), world.len());
    let error = world.apply(command).expect_err(&format!("{command:?}"));
    assert_eq!((world.hash(), world.len()), before, "{command:?}");
    error
}

#[track_caller]
fn assert_out_of_range(error: Error, about: impl Debug) {
    assert!(matches!(error, Error::OutOfRange { .. }), "{about:?}: {error}");
}

#[test]
fn a_stale_id_is_an_error_and_never_names_a_later_body() {
    let (mut scene, body, lift) = yard();
    scene.remove(body).unwrap();
    assert_ne!(scene.add(cube(0, 0)), body);
    let one = DVec2::ONE;
    for command in [
        Command::Remove { body },
        Command::Set { body, to: cube(0, 0) },
        Command::SetVelocity { body, velocity: [Some(1.0), None] },
        Command::Impulse { body, impulse: one },
        Command::Teleport { body, min: one },
        Command::MoveTo { body, min: one },
        Command::Move { body, by: one },
        Command::TestMove { body, by: one },
        Command::Resize { body, size: one, anchor: NegY },
        Command::DropThrough { body },
        Command::Spawn { body: cube(5, 5).ignore(body) },
        Command::Set { body: lift, to: cube(5, 5).chase(Chase::body(body, 1)) },
    ] {
        assert_eq!(refusal(&mut scene, command), Error::NoSuchBody(body));
    }
    assert!(scene.body(body).is_err() && !scene.contains(body));
}

#[test]
fn a_bad_property_is_refused_by_spawn_and_by_set() {
    type With = fn(f64) -> Body;
    let properties: [(With, &[f64]); 15] = [
        (|x| cube(x, 0), &[1e9, -1.000_001e9]),
        (|y| cube(0, 0).center([0.0, y]), &[1e9, -1e9]),
        (|size| Body::dynamic([0, 0], [1.0, size]), &[0.0, -1.0, 0.0009, 1.1e9]),
        (|speed| cube(0, 0).velocity([0.0, speed]), &[60_001.0, -60_001.0]),
        (|mass| cube(0, 0).mass(mass), &[0.0, -1.0, 9e-7, 2e12]),
        (|restitution| cube(0, 0).restitution(restitution), &[-0.1, 1.1]),
        (|friction| cube(0, 0).friction(friction), &[-0.1]),
        (|scale| cube(0, 0).gravity_scale(scale), &[]),
        (|damping| cube(0, 0).damping(damping), &[-0.1]),
        (|speed| cube(0, 0).max_speed([speed, 1.0]), &[-0.1]),
        (|nudge| cube(0, 0).nudge([0.0, nudge]), &[-0.1]),
        (|speed| floor().surface_velocity([speed, 0.0]), &[60_001.0]),
        (|x| cube(0, 0).chase(Chase::point([x, 0.0], 1)), &[2e9]),
        (|speed| cube(0, 0).chase(Chase::point([0, 0], speed)), &[-1.0, 1e6]),
        (|most| cube(0, 0).chase(Chase::point([0, 0], 1).acceleration(most)), &[-1.0]),
    ];
    let (mut scene, chest, _) = yard();
    for (with, values) in properties {
        for body in values.iter().chain(&NOT_FINITE).map(|&value| with(value)) {
            assert_out_of_range(refusal(&mut scene, Command::Spawn { body }), body);
            assert_out_of_range(refusal(&mut scene, Command::Set { body: chest, to: body }), body);
        }
    }
}

#[test]
fn a_bad_number_is_refused_by_every_edit_and_query() {
    let (mut scene, body, lift) = yard();
    let (one, filter) = (DVec2::ONE, Filter::default());
    for bad in NOT_FINITE.into_iter().chain([1e19, -1e19]).flat_map(|bad| [[bad, 1.0], [1.0, bad]]) {
        let bad = DVec2::from(bad);
        for command in [
            Command::SetVelocity { body, velocity: bad.to_array().map(Some) },
            Command::Impulse { body, impulse: bad },
            Command::Teleport { body, min: bad },
            Command::MoveTo { body: lift, min: bad },
            Command::Move { body, by: bad },
            Command::TestMove { body, by: bad },
            Command::Resize { body, size: bad, anchor: NegY },
            Command::SetGravity { gravity: bad },
            Command::Ray { from: bad, to: one, filter },
            Command::RayAll { from: one, to: bad, filter },
            Command::Cast { min: bad, size: one, by: one, filter },
            Command::Cast { min: one, size: bad, by: one, filter },
            Command::CastAll { min: one, size: one, by: bad, filter },
            Command::Overlap { min: one, size: bad, filter },
            Command::Point { at: bad, filter },
        ] {
            assert_out_of_range(refusal(&mut scene, command), command);
        }
    }
}

#[test]
fn an_edit_just_past_a_limit_is_refused() {
    let (mut scene, body, lift) = yard();
    for command in [
        Command::SetVelocity { body, velocity: [None, Some(60_000.1)] },
        Command::Impulse { body, impulse: DVec2::new(-60_000.1, 0.0) },
        Command::Teleport { body, min: DVec2::new(1e9 - 0.5, 0.0) },
        Command::MoveTo { body: lift, min: DVec2::new(1009.001, 9.0) },
        Command::Move { body, by: DVec2::new(0.0, 1e9) },
        Command::Resize { body, size: DVec2::new(1.0, 0.0), anchor: NegY },
    ] {
        assert_out_of_range(refusal(&mut scene, command), command);
    }
}

#[test]
fn what_does_not_suit_a_kind_is_refused() {
    let (mut scene, chest, lift) = yard();
    let post = scene.add(wall(20, 1));
    for command in [
        Command::Spawn { body: cube(5, 5).one_way(PosY) },
        Command::Spawn { body: cube(5, 5).surface_velocity([1, 0]) },
        Command::Spawn { body: floor().velocity([1, 0]) },
        Command::SetVelocity { body: post, velocity: [Some(1.0), None] },
        Command::Move { body: post, by: DVec2::ONE },
        Command::Impulse { body: lift, impulse: DVec2::ONE },
        Command::MoveTo { body: chest, min: DVec2::ONE },
    ] {
        assert!(matches!(refusal(&mut scene, command), Error::WrongKind { .. }), "{command:?}");
    }
}

#[test]
fn a_world_with_a_bad_setting_is_not_built() {
    let builder = World::builder;
    let not_finite = NOT_FINITE.into_iter().flat_map(|bad| {
        [builder().gravity([0.0, bad]), builder().tick_rate(bad), builder().bounds([bad, 0.0], [1, 1])]
    });
    let senseless = [builder().tick_rate(0), builder().threads(0), builder().bounds([0, 0], [1, -1])];
    for builder in not_finite.chain(senseless) {
        assert_out_of_range(builder.clone().build().unwrap_err(), builder);
    }
}
