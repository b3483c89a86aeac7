//! Where carriers, bounces and nudges meet.

use crate::support::*;

#[test]
fn a_bounce_on_a_lift_settles_as_it_does_on_the_ground() {
    for (rise, on_a_crate) in [(2, false), (-2, false), (2, true), (-2, true)] {
        let mut scene = sky();
        scene.add(Body::kinematic([-5, -1], [10, 1]).velocity([0, rise]));
        if on_a_crate {
            scene.add(cube(0, 0).mass(1000));
        }
        let ball = scene.add(cube(0, 4).restitution(0.5));
        scene.run(240);
        for _ in 0..60 {
            scene.run(1);
            assert!(scene.at(ball).is_grounded(), "rising at {rise}, on a crate: {on_a_crate}");
            assert_eq!(scene.velocity(ball), [0.0, 0.0]);
        }
    }
}

fn stairs(depth: f64) -> Scene {
    let mut scene = ground();
    scene.add_each(40, |i| Body::fixed([2.0 + depth * i, 0.2 * i], [100.0, 0.2]));
    scene
}

#[test]
fn climbing_stairs_builds_up_no_fall() {
    let mut scene = stairs(0.1);
    let hero = scene.add(cube(0.95, 0).nudge([0.0, 0.3]));
    for _ in 0..30 {
        scene.walk(hero, 6, 1);
        assert_eq!(scene.velocity(hero), [6.0, 0.0]);
    }
}

#[test]
fn a_runner_takes_several_stairs_in_a_tick() {
    let mut scene = stairs(0.15);
    let hero = scene.add(cube(0, 0).nudge([0.0, 0.3]).velocity([30, 0]));
    scene.run(20);
    assert_near(scene.min(hero), [10, 8]);
}

#[test]
fn a_move_climbs_a_whole_flight() {
    let mut scene = stairs(0.3);
    let hero = scene.add(cube(0, 0).nudge([0.0, 0.3]));
    assert_near(scene.move_by(hero, [15, 0]).unwrap().min, [15, 8]);
}

#[test]
fn a_slab_with_a_hair_of_a_lip_slides_under_a_standing_body() {
    let mut scene = ground();
    scene.add(Body::kinematic([2.03, -1.0], [10.0, 1.0005]).velocity([-3, 0]).carry(false));
    let hero = scene.add(cube(0, 0));
    scene.run(60);
    assert_eq!(scene.min(hero), [0.0, 0.0005]);
}

#[test]
fn a_crate_pushed_over_a_lip_is_not_crushed() {
    let mut scene = ground();
    scene.add(Body::fixed([2.03, -1.0], [10.0, 1.0005]));
    scene.add(Body::kinematic([-1.0, 0.1], [1, 1]).velocity([3, 0]));
    let pushed = scene.add(cube(0, 0).events());
    for _ in 0..60 {
        scene.run(1);
        assert!(scene.events().all(|event| event.kind != Crushed));
    }
    assert_near(scene.min(pushed), [3.0, 0.0005]);
}

#[test]
fn a_move_goes_no_deeper_into_what_it_starts_in() {
    let mut scene = ground();
    let hero = scene.add(cube(0, -0.0001));
    let moved = scene.test_move(hero, [2, -5]).unwrap();
    assert_eq!((moved.min.to_array(), moved.hits[0].side), ([2.0, -0.0001], PosY));
    assert_eq!(scene.test_move(hero, [0, 1]).unwrap().hits, []);
}

#[test]
fn a_ray_that_leaves_a_floor_hits_the_face_that_it_starts_on() {
    let hit = ground().ray([0, 0], [1, 5], Filter::default()).unwrap().unwrap();
    assert_eq!((hit.side, hit.fraction), (PosY, 0.0));
}
