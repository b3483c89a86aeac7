//! Worlds that are hard on a solver.

use crate::support::*;

#[test]
fn a_falling_zigzag_column_lands_whole() {
    let mut scene = ground();
    let column = scene.add_each(200, |i| cube(i % 2.0 * 0.999, 3.0 + i * 1.001).velocity([0, -200]));
    scene.run(90);
    scene.assert_still(3);
    assert_eq!(scene.min(column[199]), [0.999, 199.0]);
}

#[test]
fn a_zigzag_column_that_closes_as_it_falls_never_overlaps() {
    let mut scene = turns();
    scene.add(floor());
    let column = scene.add_each(100, |i| {
        let way = i % 2.0 * 2.0 - 1.0;
        cube(way * 0.55, 1.0 + i * 1.2).velocity([-way * 0.3, -40.0])
    });
    scene.run(4);
    assert!(column.into_iter().all(|id| scene.min(id)[1] >= 0.0));
}

#[test]
fn bouncy_towers_come_to_exact_rest() {
    for (height, restitution) in [(2, 0.9), (5, 0.5), (10, 0.8), (40, 0.3), (40, 0.7)] {
        let mut scene = ground();
        let tower = scene.add_each(height, |i| cube(0, 1.0 + 1.1 * i).restitution(restitution));
        scene.run(1200);
        scene.assert_still(5);
        assert_eq!((scene.min(tower[tower.len() - 1])[1], scene.awake()), (f64::from(height - 1), 0));
    }
}

#[test]
fn a_perfectly_elastic_tower_at_rest_stays_at_rest() {
    let mut scene = ground();
    scene.add_each(30, |i| cube(0, i).restitution(1).mass(1.0 + i % 7.0));
    scene.assert_still(40);
}

#[test]
fn a_shoved_row_with_friction_slows_as_one_and_stops() {
    for length in [2, 8, 30, 200] {
        let mut scene = ground();
        let row = scene.add_each(length, |i| cube(i, 0).friction(0.25));
        scene.impulse(row[0], [6 * length, 0]).unwrap();
        scene.run(20);
        row.iter().for_each(|&id| assert_near(scene.velocity(id), [3, 0]));
        scene.run(21);
        scene.assert_still(5);
    }
}

#[test]
fn friction_holds_a_tower_of_any_height_against_a_side_wind() {
    for height in [3, 8, 30, 100] {
        let mut scene = Scene::new(World::builder().gravity([4, -18]));
        scene.add(floor());
        scene.add_each(height, |i| cube(0, i).friction(0.5).mass(1.0 + i % 3.0));
        scene.assert_still(40);
    }
}

#[test]
fn a_sliding_tower_with_friction_stops_without_shearing() {
    for height in [3, 8, 40] {
        let mut scene = sky();
        scene.add(floor().friction(0.04));
        let tower = scene.add_each(height, |i| cube(0, i).friction(1).velocity([3, 0]));
        scene.run(52);
        scene.assert_still(5);
        assert!(tower.iter().all(|&id| scene.min(id)[0] == scene.min(tower[0])[0]), "at {height}");
    }
}

#[test]
fn a_brick_wall_with_friction_stands_still() {
    let mut scene = Scene::new(World::builder().gravity([2, -18]));
    scene.add(floor());
    scene.add_each(150, |i| {
        let course = (i / 15.0).floor();
        cube(i % 15.0 + course % 2.0 * 0.5, course).friction(0.6)
    });
    scene.assert_still(40);
}

#[test]
fn a_rough_floor_does_not_stop_a_runner_at_any_speed() {
    for speed in [0.6, 6.0, 60.0, 240.0, 900.0] {
        let mut scene = sky();
        scene.add_each(320, |i| Body::fixed([i, -1.0 + (i * 7.0) % 5.0 * 0.00002], [1, 1]));
        let runner = scene.add(Body::dynamic([0.1, 0.0], [0.8, 1.0]).velocity([speed, 0.0]));
        scene.run(20);
        assert_near([scene.min(runner)[0], scene.velocity(runner)[0]], [0.1 + speed / 3.0, speed]);
    }
}

#[test]
fn stacks_exactly_in_each_corner_of_the_range() {
    for [x, y] in [[-1e9, -1e9], [1e9 - 3.0, -1e9], [-1e9, 1e9 - 9.0], [1e9 - 3.0, 1e9 - 9.0]] {
        let mut scene = sky();
        scene.add(Body::fixed([x, y], [3, 1]));
        let stack = scene.add_each(3, |i| cube(x + 2.0, y + 4.0 + 2.0 * i));
        scene.run(60);
        scene.assert_still(3);
        assert_eq!(scene.min(stack[2]), [x + 2.0, y + 3.0]);
    }
}

#[test]
fn a_body_that_goes_past_the_range_leaves() {
    let mut scene = turns();
    let stray = scene.add(cube(1e9 - 1500.0, 0).velocity([1000, 0]).events());
    scene.run(2);
    let left = scene.events().next().unwrap();
    assert_eq!((left.kind, left.side, scene.contains(stray)), (Left, PosX, false));
}

#[test]
fn a_body_in_a_wall_at_the_edge_of_the_range_leaves_it_inwards() {
    let mut scene = space();
    scene.add(Body::fixed([-1e9, -50.0], [10, 100]));
    let stuck = scene.add(cube(-1e9, 0));
    scene.run(1);
    assert_eq!(scene.min(stuck), [-1e9 + 10.0, 0.0]);
}

#[test]
fn a_bounce_off_a_piston_stops_at_the_speed_limit() {
    let mut scene = turns();
    scene.add(Body::kinematic([-5, -2], [1, 5]).velocity([900, 0]));
    let ball = scene.add(cube(0, 0).restitution(1).velocity([-900, 0]));
    scene.run(2);
    assert_eq!(scene.velocity(ball), [1000.0, 0.0]);
}
