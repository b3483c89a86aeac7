//! Hundreds of bodies in one island: carried, pushed, rammed, rubbed and bounced.

use fastrand::Rng;
use jostle::DVec2;

use crate::support::*;

/// 400 boxes of mixed sizes, apart, within 0 to 34 on each axis.
fn add_rubble(scene: &mut Scene, mut make: impl FnMut(Body, &mut Rng) -> Body) -> Vec<BodyId> {
    let mut rng = Rng::with_seed(1);
    scene.add_each(400, |i| {
        let (min, size) = ([i % 20.0 * 1.7, (i / 20.0).floor() * 1.7], [(); 2].map(|()| 0.5 + rng.f64()));
        make(Body::dynamic(min, size), &mut rng)
    })
}

fn momentum_and_energy(scene: &Scene) -> (DVec2, f64) {
    let each = scene.bodies().map(|body| (body.velocity() * body.to_body().mass, body.velocity()));
    each.fold((DVec2::ZERO, 0.0), |sum, (momentum, velocity)| {
        (sum.0 + momentum, sum.1 + momentum.dot(velocity))
    })
}

/// A copy has no caches, so it searches around each rider, where the world itself goes by its cached pairs.
#[test]
fn many_riders_are_lent_and_shoved_as_few_would_be() {
    for velocity in [[0, 2], [3, 1], [-2, -1], [9, 9]] {
        let mut scene = sky();
        scene.add(Body::kinematic([-5, -1], [22, 1]).velocity(velocity));
        scene.add(Body::fixed([17, -1], [8, 1]).surface_velocity([-1, 0]));
        scene.add(Body::kinematic([25, -1], [20, 1]).velocity([0, 1]).one_way(PosY));
        add_rubble(&mut scene, |body, rng| match rng.u8(..40) {
            0 => body.rideable(),
            1 => body.inherit(),
            2 => body.down(NegX),
            3..12 => body.restitution(0.4),
            _ => body.friction(0.5),
        });
        for _ in 0..120 {
            let mut copy = scene.clone();
            scene.step();
            copy.step();
            assert_eq!(scene.hash(), copy.hash(), "{velocity:?}, tick {}", scene.tick());
        }
    }
}

#[test]
fn a_pile_comes_to_rest_on_a_lift_and_rises_exactly_with_it() {
    let mut scene = sky();
    scene.add(Body::kinematic([-100, -1], [200, 1]).velocity([0, 3]));
    let pile = add_rubble(&mut scene, |body, rng| body.friction(0.5).velocity([rng.f64() * 4.0 - 2.0, 0.0]));
    scene.run(300);
    for id in pile {
        assert_eq!(scene.velocity(id), [0.0; 2]);
        assert_near(scene.at(id).min() - scene.at(id).previous_min(), [0.0, 0.05]);
    }
}

#[test]
fn a_ram_clears_its_path_through_a_crowd_and_throws_nothing() {
    let mut scene = space();
    let ram = scene.add(Body::kinematic([-8, -8], [6, 6]));
    let crowd = add_rubble(&mut scene, |body, _| body);
    let before = Vec::from_iter(crowd.iter().map(|&id| scene.at(id).center()));
    scene.move_to(ram, [20, 20]).unwrap();
    scene.run(1);
    assert_eq!(scene.min(ram), [20.0; 2]);
    for (&id, was) in crowd.iter().zip(before) {
        let (is, is_in_path) = (scene.at(id).min(), (was.x - was.y).abs() < 5.0 && was.max_element() < 26.0);
        assert!(!is_in_path || is.max_element() >= 26.0, "from {was} to {is}");
    }
    scene.assert_still(2);
}

#[test]
fn a_ram_pushes_nothing_into_a_wall() {
    let mut scene = space();
    scene.add(Body::fixed([35, -50], [0.01, 100.0]));
    scene.add(Body::fixed([-50, 35], [100.0, 0.01]));
    let ram = scene.add(Body::kinematic([-12, -12], [10, 10]));
    let crowd = add_rubble(&mut scene, |body, _| body.events());
    scene.move_to(ram, [24, 24]).unwrap();
    scene.run_loosely(10);
    scene.run(1);
    assert!(crowd.into_iter().all(|id| scene.at(id).max().max_element() <= 35.0));
}

#[test]
fn a_crowd_that_bounces_and_rubs_keeps_its_momentum_and_gains_no_energy() {
    let mut scene = space();
    add_rubble(&mut scene, |body, rng| {
        let inwards = (DVec2::splat(17.0) - body.min) / 2.0 + DVec2::new(rng.f64(), rng.f64());
        body.velocity(inwards).friction(0.5).restitution(rng.f64() / 2.0).mass(rng.u8(1..9))
    });
    let (momentum, mut energy) = momentum_and_energy(&scene);
    for _ in 0..120 {
        scene.run(1);
        let now = momentum_and_energy(&scene);
        assert_near(now.0, momentum);
        assert!(now.1 <= energy * (1.0 + 1e-12), "tick {}", scene.tick());
        energy = now.1;
    }
}

#[test]
fn a_bounce_crosses_a_long_row_whole() {
    let mut scene = space();
    let row = scene.add_each(200, |i| cube(i, 0).restitution(1));
    let hammer = scene.add(cube(-1.05, 0).restitution(1).velocity([6, 0]));
    scene.run(3);
    assert_eq!([hammer, row[100], row[199]].map(|id| scene.velocity(id)[0]), [0.0, 0.0, 6.0]);
}

#[test]
fn friction_slows_a_crowd_that_is_steered_along_a_wall() {
    let [smooth, rough] = [0.0, 0.5].map(|friction| {
        let mut scene = space();
        scene.add(floor());
        let crowd = scene.add_each(200, |i| {
            let chase = Chase::point([100.0 + i % 7.0 * 9.0, -200.0], 4);
            cube(i % 40.0, (i / 40.0).floor()).chase(chase).friction(friction)
        });
        scene.run(60);
        crowd.iter().map(|&id| scene.min(id)[0]).sum::<f64>() / 200.0 - 19.5
    });
    assert!(rough < smooth / 2.0, "{rough} against {smooth}");
}

#[test]
fn a_floor_that_jumps_diagonally_takes_its_load_along() {
    let mut scene = sky();
    let floor = scene.add(Body::kinematic([0, -1], [10, 1]));
    let load = scene.add_each(100, |i| cube(i % 10.0, (i / 10.0).floor()));
    scene.move_to(floor, [10, 9]).unwrap();
    scene.run(1);
    assert_eq!([load[0], load[99]].map(|id| scene.min(id)), [[10.0, 10.0], [19.0, 19.0]]);
}

#[test]
fn what_a_fast_blade_pushes_stays_against_it_and_trips_sensors() {
    let mut scene = turns();
    scene.add(Body::kinematic([-1, 0], [1, 1]).velocity([200, 0]));
    let row = scene.add_each(100, |i| cube(i, 0));
    let sensor = scene.add(Body::fixed([150.0, 0.2], [0.1, 0.1]).sensor());
    scene.run(3);
    assert_eq!(scene.min(row[0]), [600.0, 0.0]);
    assert!(row.into_iter().all(|id| scene.story(sensor, id) == [(1, Enter), (1, Exit)]));
}
