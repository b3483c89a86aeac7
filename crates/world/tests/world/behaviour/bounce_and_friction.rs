//! Restitution and Coulomb's friction.

use crate::support::*;

/// The greatest height that a body reaches in some ticks.
fn peak(scene: &mut Scene, id: BodyId, ticks: u32) -> f64 {
    let height = |_| {
        scene.run(1);
        scene.min(id)[1]
    };
    (0..ticks).map(height).fold(f64::MIN, f64::max)
}

#[test]
fn equal_elastic_boxes_swap_velocities() {
    let mut scene = space();
    let [a, b] =
        [cube(0, 0).velocity([7, 0]), cube(4.07, 0).velocity([2, 0]).restitution(1)].map(|b| scene.add(b));
    scene.run(60);
    assert_near(scene.velocity(a), [2, 0]);
    assert_near(scene.velocity(b), [7, 0]);
}

#[test]
fn an_elastic_row_hands_its_speed_to_the_last() {
    let mut scene = space();
    let row = scene.add_each(6, |i| cube(i, 0).restitution(1));
    let striker = scene.add(cube(-1.57, 0).velocity([4, 0]).restitution(1));
    scene.run(40);
    assert_near(scene.velocity(row[5]), [4, 0]);
    row[..5].iter().chain([&striker]).for_each(|&id| assert_near(scene.velocity(id), [0, 0]));
}

#[test]
fn a_perfect_bounce_neither_sinks_nor_climbs() {
    let mut scene = ground();
    let ball = scene.add(cube(0, 7).restitution(1));
    // The top of its arc was half a tick before it was let go, and higher by an eighth of a tick's fall.
    let top = 7.0 + fall(1) / 8.0;
    // Each of 5,000 moves is rounded to a millionth, either way.
    let rounding = 5e-4;
    assert_between(7.0 - rounding, peak(&mut scene, ball, 5000), top + rounding);
    assert_between(7.0 - rounding, peak(&mut scene, ball, 120), top + rounding);
}

#[test]
fn a_lossy_bounce_comes_to_rest() {
    let mut scene = ground();
    let ball = scene.add(cube(0, 8).restitution(0.5));
    scene.run(58);
    assert_between(1.8, peak(&mut scene, ball, 50), 2.0);
    scene.run(120);
    scene.assert_still(20);
}

#[test]
fn a_hit_no_faster_than_two_ticks_of_gravity_does_not_bounce() {
    for (speed, bounces) in [(0.29, false), (0.31, true)] {
        let mut scene = ground();
        let ball = scene.add(cube(0, 0.001).velocity([0.0, -speed]).restitution(1));
        scene.run(1);
        assert_eq!([scene.min(ball)[1] > 0.0, scene.velocity(ball)[1] > 0.0], [bounces; 2]);
    }
}

#[test]
fn a_bounce_on_a_seam_counts_once() {
    let mut scene = space();
    scene.add_tiles(5);
    let ball = scene.add(Body::dynamic([0.5, 0.37], [3, 1]).velocity([0, -8]).restitution(0.75));
    scene.run(10);
    assert_near(scene.velocity(ball), [0, 6]);
}

#[test]
fn friction_stops_a_slide_by_the_geometric_mean() {
    let mut scene = sky();
    scene.add(floor().friction(0.25));
    let sack = scene.add(cube(0, 0).velocity([-9, 0]).friction(1).mass(40));
    scene.run(30);
    assert_near(scene.velocity(sack), [-4.5, 0.0]);
    scene.run(31);
    scene.assert_still(10);
    assert_between(-4.6, scene.min(sack)[0], -4.4);
}

#[test]
fn friction_drags_what_lies_on_top() {
    let mut scene = sky();
    scene.add(floor().friction(0));
    let sled = scene.add(Body::dynamic([0, 0], [12, 1]).mass(3).velocity([8, 0]).friction(0.6));
    let load = scene.add(cube(10, 1).friction(0.6));
    scene.run(60);
    assert_near(scene.velocity(sled), [6, 0]);
    assert_near(scene.velocity(load), [6, 0]);
}

#[test]
fn what_friction_holds_does_not_creep() {
    let mut scene = Scene::new(World::builder().gravity([-3, -18]));
    scene.add(floor());
    scene.add_each(3, |i| cube(0, i).friction(0.4).velocity([-0.3 * i, 0.0]));
    scene.run(60);
    scene.assert_still(100);
}

#[test]
fn slides_down_a_slope_too_steep_for_its_friction() {
    let mut scene = Scene::new(World::builder().gravity([12, -18]));
    scene.add(floor());
    let sack = scene.add(cube(0, 0).friction(0.25));
    scene.run(60);
    assert_near(scene.velocity(sack), [3, 0]);
}

#[test]
fn an_unpushable_body_that_bounces_never_pulls_what_it_hit() {
    for (way, pushable, onward) in
        [(1.0, true, 2.1), (-1.0, true, 2.1), (1.0, false, 2.0), (-1.0, false, 2.0)]
    {
        let mut scene = turns();
        let hero = scene.add(cube(0, 0).velocity([10.0 * way, 0.0]).pushable(false).restitution(1));
        let truck = scene.add(cube(2.0 * way, 0).velocity([2.0 * way, 0.0]).mass(100).pushable(pushable));
        scene.run(1);
        assert_near(scene.velocity(hero), [0, 0]);
        assert_near(scene.velocity(truck), [onward * way, 0.0]);
    }
}
