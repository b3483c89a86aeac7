//! One body among walls: falling, seams, gaps, which side is hit, and speed.

use crate::support::*;

#[test]
fn gravity_changes_velocity_before_position() {
    let mut scene = sky();
    let stone = scene.add(cube(0, 0));
    scene.run(40);
    assert_near(scene.min(stone), [0.0, -fall(40)]);
    assert_near(scene.velocity(stone), [0, -12]);
}

#[test]
fn lands_and_rests_exactly() {
    let mut scene = ground();
    let stone = scene.add(cube(0, 1.2345));
    scene.run(25);
    scene.assert_still(40);
    assert_eq!((scene.min(stone), scene.touching(stone)), ([0.0, 0.0], vec![NegY]));
    assert!(scene.at(stone).is_grounded());
}

#[test]
fn a_very_slow_body_keeps_moving() {
    let mut scene = ground();
    let snail = scene.add(cube(0, 0).velocity([0.00012, 0.0]));
    scene.run(500);
    assert_eq!(scene.min(snail), [0.001, 0.0]);
}

#[test]
fn walks_off_a_ledge() {
    let mut scene = sky();
    scene.add_tiles(3);
    let walker = scene.add(cube(0.05, 0).velocity([6, 0]));
    scene.run(29);
    assert_eq!((scene.min(walker), scene.touching(walker)), ([2.95, 0.0], vec![NegY]));
    scene.run(21);
    assert_near(scene.min(walker), [5.05, -fall(20)]);
}

#[test]
fn an_endless_fall_stops_at_the_speed_limit() {
    let mut scene = Scene::new(World::builder().gravity([0, 300]).tick_rate(1));
    let stone = scene.add(cube(0, 0));
    scene.run(10);
    assert_eq!((scene.min(stone), scene.velocity(stone)), ([0.0, 8800.0], [0.0, 1000.0]));
}

#[test]
fn chases_a_point() {
    let mut scene = space();
    let hound = scene.add(cube(0, 0).center([0, 0]).chase(Chase::point([-50, 120], 13)));
    scene.run(60);
    assert_near(scene.at(hound).center(), [-5, 12]);
    assert_near(scene.velocity(hound), [-5, 12]);
}

#[test]
fn slides_over_floor_seams() {
    let mut scene = sky();
    scene.add_tiles(30);
    let skater = scene.add(Body::dynamic([28.3, 0.0], [0.7, 1.8]).velocity([-9, 0]).nudge([0, 0]));
    scene.run(180);
    assert_eq!((scene.min(skater), scene.velocity(skater)), ([1.3, 0.0], [-9.0, 0.0]));
}

#[test]
fn falls_freely_while_pressing_on_a_tiled_wall() {
    let mut scene = sky();
    scene.add_each(14, |i| Body::fixed([-1.0, -i], [1, 1]));
    let climber = scene.add(cube(0, 0).nudge([0, 0]));
    scene.walk(climber, -5, 60);
    assert_near(scene.min(climber), [0.0, -fall(60)]);
    assert_eq!(scene.touching(climber), [NegX]);
}

#[test]
fn corners_aligned_on_every_tick_do_not_catch() {
    let mut scene = Scene::new(World::builder().gravity([0, -2]).tick_rate(1));
    scene.add_tiles(12);
    let skater = scene.add(cube(0, 0).velocity([2, 0]).nudge([0, 0]));
    scene.run(5);
    assert_eq!((scene.min(skater), scene.velocity(skater)), ([10.0, 0.0], [2.0, 0.0]));
}

#[test]
fn lands_exactly_on_a_seam() {
    let mut scene = turns();
    scene.add_tiles(8);
    let skater = scene.add(cube(6, 2).velocity([-3, -3]).nudge([0, 0]));
    scene.run(1);
    assert_eq!((scene.min(skater), scene.velocity(skater)), ([3.0, 0.0], [-3.0, 0.0]));
}

#[test]
fn a_fast_landing_ignores_the_side_of_the_next_tile() {
    let mut scene = turns();
    scene.add_tiles(12);
    let skater = scene.add(Body::dynamic([0.0, 0.2], [0.6, 0.6]).velocity([9.0, -0.9]));
    scene.run(1);
    assert_eq!((scene.min(skater), scene.velocity(skater)), ([9.0, 0.0], [9.0, 0.0]));
}

#[test]
fn fits_a_gap_of_exactly_its_size_and_no_smaller() {
    for (gap, end) in [(0.7, -6.0), (0.699_999, -1.0)] {
        let mut scene = space();
        scene.add(Body::fixed([-1.0, -4.0], [1.1, 3.0]));
        scene.add(Body::fixed([0.1 + gap, -4.0], [1, 3]));
        let parcel = scene.add(Body::dynamic([0.1, 0.0], [0.7, 0.7]).velocity([0, -6]).nudge([0, 0]));
        scene.run(60);
        assert_eq!(scene.min(parcel), [0.1, end]);
    }
}

#[test]
fn a_rounding_error_is_not_a_step() {
    let mut scene = sky();
    scene.add_each(14, |i| Body::fixed([i, -1.0 + i % 3.0 * 0.0002], [1, 1]));
    let skater = scene.add(Body::dynamic([0.2, 0.0], [0.6, 1.0]).velocity([6, 0]));
    scene.run(120);
    assert_eq!((scene.min(skater)[0], scene.velocity(skater)[0]), (12.2, 6.0));
}

#[test]
fn the_later_axis_is_the_one_hit() {
    let mut scene = turns();
    scene.add(Body::fixed([5, 4], [6, 6]));
    let runner = scene.add(Body::dynamic([0, 0], [3, 3]).velocity([4, 4]));
    scene.run(1);
    assert_eq!((scene.min(runner), scene.velocity(runner)), ([2.0, 4.0], [0.0, 4.0]));
    assert_near(scene.at(runner).push(), [-2, 0]);
}

#[test]
fn a_shallow_ledge_is_hit_on_its_side() {
    let mut scene = turns();
    scene.add(Body::fixed([-9.0, -3.0], [6.0, 3.05]));
    let runner = scene.add(cube(0, 0).velocity([-4, 0]));
    scene.run(1);
    assert_eq!((scene.min(runner), scene.touching(runner)), ([-3.0, 0.0], vec![NegX]));
}

#[test]
fn the_side_comes_from_relative_velocity() {
    let mut scene = turns();
    let upper = scene.add(cube(0, 0).velocity([1, -20]));
    let lower = scene.add(cube(1.25, -1.5).velocity([0, -19]));
    scene.run(1);
    assert_near(scene.velocity(upper), [1.0, -19.5]);
    assert_near(scene.velocity(lower), [0.0, -19.5]);
}

#[test]
fn an_exact_corner_blocks_on_y() {
    let mut scene = turns();
    scene.add(Body::fixed([-4, 2], [2, 2]));
    let runner = scene.add(cube(0, 0).velocity([-3.0, 1.5]).nudge([0, 0]));
    scene.run(1);
    assert_eq!((scene.min(runner), scene.velocity(runner)), ([-3.0, 1.0], [-3.0, 0.0]));
}

#[test]
fn a_near_miss_is_a_miss() {
    let mut scene = turns();
    scene.add(Body::fixed([4.000_001, 0.0], [2, 3]));
    let runner = scene.add(cube(0, 0).velocity([7, 7]).nudge([0, 0]));
    scene.run(1);
    assert_eq!((scene.min(runner), scene.velocity(runner)), ([7.0, 7.0], [7.0, 7.0]));
}

#[test]
fn the_fastest_bullet_stops_at_the_thinnest_wall() {
    let mut scene = space();
    scene.add(wall(700, 0.001));
    let bullet = scene.add(Body::dynamic([0, 0], [0.001, 0.001]).velocity([60_000, 0]));
    scene.run(2);
    assert_eq!((scene.min(bullet), scene.touching(bullet)), ([699.999, 0.0], vec![PosX]));
}

#[test]
fn bullets_meet_head_on() {
    let mut scene = turns();
    let rising = scene.add(Body::dynamic([0.0, -300.02], [0.02, 0.02]).velocity([0, 900]));
    let falling = scene.add(Body::dynamic([0.0, 300.0], [0.02, 0.02]).velocity([0, -900]));
    scene.run(1);
    assert_eq!((scene.min(rising), scene.min(falling)), ([0.0, -0.02], [0.0, 0.0]));
    scene.assert_still(2);
}

#[test]
fn paths_that_cross_at_different_times_do_not_meet() {
    let mut scene = turns();
    let early = scene.add(cube(-3, 0).velocity([30, 0]));
    let late = scene.add(cube(0, 25).velocity([0, -30]));
    scene.run(1);
    assert_eq!((scene.min(early), scene.min(late)), ([27.0, 0.0], [0.0, -5.0]));
}

#[test]
fn lands_then_slides_into_a_low_post() {
    let mut scene = turns();
    scene.add(floor());
    scene.add(Body::fixed([-21.0, 0.0], [1.0, 0.3]));
    let diver = scene.add(cube(0, 2).velocity([-80, -40]));
    scene.run(1);
    assert_eq!((scene.min(diver), scene.touching(diver)), ([-20.0, 0.0], vec![NegX, NegY]));
}

#[test]
fn a_speck_lands_on_a_vast_floor() {
    let mut scene = sky();
    scene.add(Body::fixed([-1e9, -1e9], [2e9, 1e9]));
    let speck = scene.add(Body::dynamic([-3, 2], [0.001, 0.001]));
    scene.run(40);
    assert_eq!((scene.min(speck), scene.touching(speck)), ([-3.0, 0.0], vec![NegY]));
}

#[test]
fn lists_what_moved_with_its_push_and_previous_place() {
    let mut scene = turns();
    scene.add(wall(5, 1));
    let [blocked, idle, free] =
        [cube(0, 0).velocity([6, 1]), cube(0, 9), cube(0, -9).velocity([-2, 0])].map(|body| scene.add(body));
    scene.run(1);
    assert_eq!(scene.moved().map(|body| body.id()).collect::<Vec<_>>(), [blocked, free]);
    for (id, previous, push) in [(blocked, [0, 0], [-2, 0]), (idle, [0, 9], [0, 0]), (free, [0, -9], [0, 0])]
    {
        assert_near(scene.at(id).previous_min(), previous);
        assert_near(scene.at(id).push(), push);
    }
    scene.teleport(free, [-50, 0]).unwrap();
    assert_near(scene.at(free).previous_min(), [-50, 0]);
}
