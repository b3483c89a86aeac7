//! Slopes that act along their true normal: chutes, hoppers, mirrors, and the walls of a top-down game.

use jostle::DVec2;
use jostle::Slope::{NegXNegY, NegXPosY, PosXNegY, PosXPosY};

use crate::support::*;

/// A wall of tiles, each on a box, whose face runs up from the origin.
fn add_diagonal(scene: &mut Scene, [run, rise]: [f64; 2], count: i32) {
    scene.add_each(count, |index| Body::fixed([index * run, index * rise], [run, rise]).slope(NegXPosY));
    scene.add_each(count, |index| Body::fixed([index * run, (index - 1.0) * rise], [run, rise]));
}

#[test]
fn a_wall_of_tiles_acts_as_one_slope_does() {
    for tile in [[1.0, 1.0], [0.7, 0.3], [0.3, 1.1]] {
        let (mut tiled, mut whole) = (space(), space());
        add_diagonal(&mut tiled, tile, 40);
        whole.add(Body::fixed([0, 0], DVec2::from(tile) * 40.0).slope(NegXPosY));
        let along = DVec2::from(tile).normalize();
        let bodies = [&mut tiled, &mut whole].map(|scene| scene.add(cube(-1.5, 0.7).nudge([0, 0]).events()));
        for _ in 0..200 {
            for (scene, id) in [&mut tiled, &mut whole].into_iter().zip(bodies) {
                scene.set_velocity(id, along * 5.0 - along.perp() * 3.0).unwrap();
                scene.run(1);
            }
            assert_near(tiled.min(bodies[0]), whole.min(bodies[1]));
        }
        assert_near(tiled.velocity(bodies[0]), along * 5.0);
        assert!(whole.log().iter().all(|(_, event)| event.kind != End));
    }
}

#[test]
fn a_box_slides_as_coulomb_says() {
    let mut scene = sky();
    add_diagonal(&mut scene, [0.8, 0.6], 60);
    let id = scene.add(cube(39, 30).slides().friction(0.25));
    scene.run(120);
    let speed = 2.0 * 18.0 * (0.6 - 0.5 * 0.8);
    assert_near(scene.velocity(id), [-0.8 * speed, -0.6 * speed]);
}

#[test]
fn a_box_runs_out_of_a_chute_and_off_a_ramp() {
    let mut scene = ground();
    scene.add(Body::fixed([-10, 0], [10, 5]).slope(PosXPosY));
    scene.add(Body::fixed([4, 0], [2, 1]).slope(NegXPosY));
    let id = scene.add(cube(-10, 5).slides());
    let mut highest = 0.0_f64;
    while scene.min(id)[0] < 10.0 {
        scene.run(1);
        highest = if scene.min(id)[0] > 6.0 { highest.max(scene.min(id)[1]) } else { 0.0 };
        assert!(scene.tick().0 < 200, "{:?}", scene.at(id));
    }
    assert_between(1.2, highest, 1.6);
}

#[test]
fn a_hopper_drains() {
    for (count, friction) in [(40, 0.0), (40, 0.1), (400, 0.0), (400, 0.1)] {
        let mut scene = sky();
        scene.add(Body::fixed([-33, 0], [30, 36]).slope(PosXPosY).friction(friction));
        scene.add(Body::fixed([3, 0], [30, 36]).slope(NegXPosY).friction(friction));
        let grain = |index: f64| {
            let (column, row) = (index % 20.0, (index / 20.0).floor());
            Body::dynamic([column * 1.1 - 11.0, 12.0 + row * 1.1], [0.7 + index * 0.37 % 0.3, 0.8])
                .slides()
                .friction(friction)
        };
        let grains = scene.add_each(count, grain);
        scene.run(900);
        assert_eq!(
            grains.iter().filter(|&&id| scene.min(id)[1] > -1.0).count(),
            0,
            "of {count}, at {friction}"
        );
    }
}

#[test]
fn a_heap_in_a_valley_comes_to_rest() {
    for (count, friction) in [(1, 0.0), (2, 0.2), (5, 0.05), (12, 0.3), (30, 0.5), (60, 0.15), (150, 0.3)] {
        let mut scene = sky();
        scene.add(Body::fixed([-30, 0], [30, 30]).slope(PosXPosY).friction(friction));
        scene.add(Body::fixed([0, 0], [30, 20]).slope(NegXPosY).friction(friction));
        scene.add_each(count, |index| {
            cube(index % 10.0 * 1.3 - 6.0, 8.0 + (index / 10.0).floor() * 1.2).slides().friction(friction)
        });
        scene.run(1500);
        scene.assert_still(20);
    }
}

#[test]
fn a_perfect_ball_between_two_mirrors_keeps_its_energy() {
    let mut scene = sky();
    scene.add(Body::fixed([-40, 0], [40, 40]).slope(PosXPosY));
    scene.add(Body::fixed([0, 0], [40, 25]).slope(NegXPosY));
    let ball = scene.add(cube(-6, 15).restitution(1));
    let energy = |scene: &Scene| {
        (scene.at(ball).velocity() - DVec2::new(0.0, 0.15)).length_squared() / 2.0 + 18.0 * scene.min(ball)[1]
    };
    let first = energy(&scene);
    for _ in 0..3000 {
        scene.run(1);
        assert_between(first * 0.99, energy(&scene), first * 1.001);
    }
}

#[test]
fn a_bullet_goes_on_from_mirror_to_mirror_in_one_tick() {
    let mut scene = turns();
    scene.add(Body::fixed([9, -1], [4, 4]).slope(NegXPosY));
    scene.add(Body::fixed([0, 11], [20, 1]));
    let bullet = scene.add(cube(0, 0).velocity([25, 0]).restitution(1));
    scene.run(1);
    assert_near(scene.min(bullet), [9, 4]);
    assert_near(scene.velocity(bullet), [0, -25]);
}

#[test]
fn a_soft_crowd_is_funnelled_by_diagonal_walls() {
    let mut scene = space();
    scene.add(Body::fixed([-21, 0], [20, 20]).slope(PosXPosY));
    scene.add(Body::fixed([1, 0], [20, 20]).slope(NegXPosY));
    let walker = |index: f64| Body::dynamic([index % 15.0 - 7.5, 12.0 + (index / 15.0).floor()], [0.8, 0.8]);
    let crowd =
        scene.add_each(150, |index| walker(index).soft().nudge([0.2, 0.2]).chase(Chase::point([0, -300], 4)));
    scene.run(1500);
    assert_eq!(crowd.iter().filter(|&&id| scene.min(id)[1] > 0.0).count(), 0);
}

#[test]
fn a_route_goes_through_a_diagonal_corridor() {
    let mut scene = space();
    scene.add(Body::fixed([2, 0], [20, 20]).slope(NegXPosY));
    scene.add(Body::fixed([0, 2], [18, 18]).slope(jostle::Slope::PosXNegY));
    scene.add(Body::fixed([-200, 2], [200, 18]));
    scene.add(Body::fixed([22, 0], [200, 20]));
    let chaser =
        scene.add(Body::dynamic([-8, -5], [0.8, 0.8]).soft().chase(Chase::point([-8, 26], 8).around(1)));
    scene.run(600);
    assert!(scene.at(chaser).center().distance([-8.0, 26.0].into()) < 1.0, "{:?}", scene.at(chaser));
}

#[test]
fn bodies_that_are_put_on_one_spot_by_a_slope_part_without_entering_it() {
    let mut scene = sky();
    scene.add(Body::fixed([-20, -10], [40, 20]).slope(NegXPosY));
    scene.add_each(6, |index| cube(index * 0.1, 0.8));
    scene.run_loosely(6);
    scene.run(30);
}

#[test]
fn a_box_that_starts_against_another_pushes_it_away_down_the_slope() {
    let mut scene = ground();
    scene.add(Body::fixed([0, 0], [8, 4]).slope(NegXPosY));
    let [pusher, pushed] = [cube(0, 0.5).slides(), cube(-1, 0)].map(|body| scene.add(body));
    scene.run(90);
    assert!(scene.min(pusher)[0] < -2.0 && scene.min(pushed)[0] < -3.0, "{:?}", scene.at(pusher));
}

#[test]
fn a_box_fits_a_diagonal_corridor_of_exactly_its_size() {
    for size in [[20.0, 20.0], [20.0, 10.0], [21.0, 9.0], [5.0, 15.0]].map(DVec2::from) {
        for velocity in [size.normalize() * 4.0, DVec2::new(5.0, 0.0), DVec2::new(0.0, 5.0)] {
            let mut scene = space();
            scene.add(Body::fixed([0, 0], size).slope(NegXPosY));
            scene.add(Body::fixed([-1, 1], size).slope(PosXNegY));
            let id = scene.add(cube(-1, 0));
            for _ in 0..60 {
                scene.set_velocity(id, velocity).unwrap();
                scene.run(1);
            }
            let gone = DVec2::from(scene.min(id)) + DVec2::X;
            assert!(gone.distance(velocity.project_onto(size)) < 1e-3, "{size} at {velocity}: {gone}");
        }
    }
}

#[test]
fn a_box_that_is_squeezed_against_a_face_slides_along_it() {
    // Each squeeze begins partway through a tick.
    let bulldozer = || Body::kinematic([-2, -5], [1, 30]).velocity([3, 0]);
    let roof = Body::fixed([-2.0, 0.013], [9, 9]).slope(NegXNegY);
    let (wedge, press) = (Body::kinematic([-9.013, 0.0], [9, 9]), Body::kinematic([-2, 1], [9, 9]));
    let cases = [
        (ground(), [bulldozer(), Body::fixed([2.013, 0.0], [20, 10]).slope(NegXPosY)], [5.0, 1.9935]),
        (space(), [bulldozer(), Body::fixed([2.013, 0.0], [9, 9]).slope(NegXPosY)], [5.0, 3.987]),
        (space(), [wedge.slope(PosXPosY).velocity([3, 0]), wall(1, 1)], [0.0, 5.987]),
        (sky(), [Body::kinematic([-20, -1], [40, 1]).velocity([0, 3]), roof], [f64::NAN, 6.0]),
        (ground(), [press.slope(NegXNegY).velocity([0, -4]), wall(50, 1)], [f64::NAN, 0.0]),
    ];
    for (index, (mut scene, walls, [x, y])) in cases.into_iter().enumerate() {
        walls.into_iter().for_each(|wall| _ = scene.add(wall));
        let mut body = cube(0, 0).events();
        body.slides = index == 0;
        let id = scene.add(body);
        scene.run(120);
        assert!(scene.log().iter().all(|(_, event)| event.kind != Crushed), "{index}");
        let end = scene.min(id);
        assert!(end[1] >= y - 1e-4 && (x.is_nan() || end[0] >= x - 1e-4), "{index}: {end:?}");
    }
}
