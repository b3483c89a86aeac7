//! Riders among other bodies, `inherit` and `rideable`.

use crate::support::*;

/// Its top is at y = 0.
fn raft(speed: f64) -> Body {
    Body::kinematic([-30, -1], [60, 1]).velocity([speed, 0.0])
}

fn turtle() -> Body {
    Body::dynamic([0, 0], [4, 1]).rideable()
}

#[test]
fn a_rider_is_hit_at_its_speed_in_the_world() {
    for (x, speed, shared) in [(-1.02, 6.5, 6.25), (1.5, -6.0, 0.0)] {
        let mut scene = sky();
        scene.add(raft(6.0));
        let rider = scene.add(Body::dynamic([0, 0], [1, 3]));
        let flyer = scene.add(cube(x, 1).gravity_scale(0).velocity([speed, 0.0]));
        scene.run(10);
        assert_near(scene.velocity(flyer), [shared, 0.0]);
        assert_near(scene.velocity(rider), [shared - 6.0, 0.0]);
    }
}

#[test]
fn a_rider_bounces_a_ball_at_its_speed_in_the_world() {
    let mut scene = sky();
    scene.add(raft(6.0));
    scene.add(Body::dynamic([0, 0], [1, 3]).mass(1e9));
    let ball = scene.add(cube(1.25, 1).gravity_scale(0).restitution(1));
    scene.run(10);
    assert_near(scene.velocity(ball), [12, 0]);
}

#[test]
fn a_rider_that_a_row_at_a_wall_held_back_is_not_thrown_later() {
    for blocker in [cube(2, 1), cube(1.5, 1).pushable(false)] {
        let mut scene = sky();
        let raft = scene.add(raft(6.0));
        let rider = scene.add(Body::dynamic([0, 0], [1, 3]));
        scene.add(blocker.gravity_scale(0).min([2, 1]));
        scene.add(Body::fixed([3, 1], [1, 5]));
        scene.run(40);
        scene.set_velocity(raft, [0, 0]).unwrap();
        scene.run(20);
        assert_eq!((scene.min(rider), scene.velocity(rider)), ([1.0, 0.0], [0.0, 0.0]));
    }
}

#[test]
fn a_rider_that_has_pushed_a_crate_to_a_wall_is_not_thrown_later() {
    let mut scene = sky();
    let raft = scene.add(raft(6.0));
    let rider = scene.add(Body::dynamic([0, 0], [1, 3]));
    scene.add(cube(2, 1).gravity_scale(0));
    scene.add(Body::fixed([5, 1], [1, 5]));
    scene.run(90);
    scene.set_velocity(raft, [0, 0]).unwrap();
    scene.run(20);
    assert_eq!((scene.min(rider), scene.velocity(rider)), ([3.0, 0.0], [0.0, 0.0]));
}

#[test]
fn a_rider_that_is_held_back_does_not_feel_friction_far_away() {
    let [alone, not_alone] = [0, 1].map(|sledges| {
        let mut scene = sky();
        scene.add(raft(6.0));
        let rider = scene.add(Body::dynamic([0, 0], [1, 3]).velocity([-3, 0]));
        scene.add(cube(1, 1).gravity_scale(0).pushable(false).velocity([1, 0]));
        scene.add(cube(-1, 1).gravity_scale(0));
        scene.add(Body::fixed([100, -1], [9, 1]).friction(1));
        scene.add_each(sledges, |_| cube(101, 0).friction(1).velocity([3, 0]));
        scene.run(1);
        (scene.min(rider), scene.velocity(rider))
    });
    assert_eq!(alone, not_alone);
}

#[test]
fn a_conveyor_feeds_its_crates_onto_a_floor_or_a_slower_belt() {
    for (friction, next_speed, drop) in
        [(0.0, 0, 0.0), (0.5, 0, 0.0), (0.0, 1, 0.0), (0.0, 0, 0.2), (0.0, 1, 3.0)]
    {
        let mut scene = sky();
        scene.add(Body::fixed([-20, -1], [20, 1]).surface_velocity([3, 0]));
        scene.add(
            Body::fixed([0.0, -1.0 - drop], [90, 1]).surface_velocity([next_speed, 0]).friction(friction),
        );
        let crates = scene.add_each(6, |i| cube(-2.0 - 2.0 * i, 0).friction(friction));
        scene.run(900);
        for id in crates {
            assert!(scene.min(id)[0] > -0.6, "{:?}", scene.at(id));
            assert_eq!(scene.velocity(id), [0.0; 2]);
        }
    }
}

#[test]
fn a_crate_on_a_conveyor_is_hit_at_its_speed_in_the_world() {
    let mut scene = sky();
    scene.add(Body::fixed([-20, -1], [20, 1]));
    scene.add(Body::fixed([0, -1], [90, 1]).surface_velocity([1, 0]));
    let [slider, load] = [cube(-1.02, 0).velocity([5, 0]), cube(0, 0)].map(|body| scene.add(body));
    scene.run(1);
    assert_near([scene.velocity(slider)[0], scene.velocity(load)[0]], [3, 2]);
}

#[test]
fn a_rough_crate_that_lands_on_a_rider_is_carried_once() {
    let mut scene = sky();
    scene.add(raft(6.0));
    scene.add(Body::dynamic([-5, 0], [10, 1]).friction(1));
    let load = scene.add(cube(0, 2).friction(1));
    scene.run(60);
    assert_eq!((scene.velocity(load), scene.at(load).carrier_velocity().x), ([0.0, 0.0], 6.0));
}

#[test]
fn a_stack_that_lands_on_a_rising_lift_does_not_hop() {
    let mut scene = sky();
    scene.add(raft(0.0).velocity([0, 3]));
    let stack = scene.add_each(3, |i| cube(0, 1.0 + i));
    scene.run(30);
    for _ in 0..30 {
        scene.run(1);
        assert!(stack.iter().all(|&id| scene.at(id).is_grounded() && scene.velocity(id) == [0.0; 2]));
    }
}

#[test]
fn the_longer_support_counts_and_then_the_one_that_stands_still() {
    for (edge, carried) in [(0.4, 0.1), (0.5, 0.0), (9.0, 0.0)] {
        let mut scene = sky();
        scene.add(Body::fixed([edge - 20.0, -1.0], [20, 1]));
        scene.add(Body::kinematic([f64::min(edge, 0.5), -1.0], [5, 1]).velocity([6, 0]));
        let hero = scene.add(cube(0, 0));
        scene.run(1);
        assert_eq!(scene.min(hero), [carried, 0.0]);
    }
}

#[test]
fn an_heir_jumps_on_a_raft_and_lands_where_it_began() {
    for friction in [0.0, 1.0] {
        let mut scene = sky();
        scene.add(raft(6.0));
        let hero = scene.add(cube(0, 0).inherit().friction(friction));
        scene.set_velocity_y(hero, 6).unwrap();
        for tick in 1..=60 {
            scene.run(1);
            assert_near([scene.min(hero)[0], 0.0], [f64::from(tick) / 10.0, 0.0]);
        }
        assert_eq!(scene.velocity(hero), [0.0; 2]);
    }
}

#[test]
fn an_heir_takes_the_rise_of_its_lift_into_a_jump() {
    let mut scene = sky();
    scene.add(raft(0.0).velocity([0, 3]));
    let [heir, other] = [cube(0, 0).inherit(), cube(5, 0)].map(|body| scene.add(body.velocity([0, 6])));
    scene.run(1);
    assert_near([scene.velocity(heir)[1], scene.velocity(other)[1]], [8.7, 5.7]);
}

#[test]
fn an_heir_keeps_its_speed_from_one_belt_to_the_next_and_through_a_ledge() {
    let mut scene = sky();
    scene.add(Body::fixed([-9, -1], [10, 1]).surface_velocity([6, 0]));
    scene.add(Body::fixed([1, -1], [30, 1]).surface_velocity([-3, 0]).one_way(PosY));
    let cargo = scene.add(cube(0, 0).inherit());
    scene.run(30);
    assert_eq!((scene.min(cargo), scene.velocity(cargo)), ([3.0, 0.0], [9.0, 0.0]));
    scene.drop_through(cargo).unwrap();
    scene.run(10);
    assert_eq!(scene.min(cargo)[0], 4.0);
}

#[test]
fn a_rideable_body_carries_a_stack_by_what_it_really_moves() {
    let mut scene = ground();
    let turtle = scene.add(turtle().friction(0.5));
    let stack = scene.add_each(3, |i| cube(1, 1.0 + i).friction(0.5));
    scene.add(cube(5, 0).size([1.0, 0.5]));
    scene.add(Body::fixed([8, 0], [1.0, 0.5]));
    for _ in 0..120 {
        scene.walk(turtle, 4, 1);
        for (&id, height) in stack.iter().zip([1.0, 2.0, 3.0]) {
            assert_near(scene.at(id).min() - scene.at(turtle).min(), [1.0, height]);
            assert_eq!(scene.velocity(id), [0.0; 2]);
        }
    }
    assert_eq!(scene.min(turtle), [3.0, 0.0]);
}

#[test]
fn a_rider_stays_on_a_body_that_jumps_and_falls_as_any_does() {
    let mut scene = ground();
    let [turtle, twin] = [turtle(), turtle().min([20, 0])].map(|body| scene.add(body.velocity([2, 9])));
    let rider = scene.add(cube(1, 1));
    for _ in 0..90 {
        scene.run(1);
        assert_near(scene.at(rider).min() - scene.at(turtle).min(), [1, 1]);
        assert_near(scene.at(twin).min() - scene.at(turtle).min(), [20, 0]);
    }
}

#[test]
fn a_rider_stays_on_a_bird_that_climbs_stops_and_dives() {
    let mut scene = sky();
    let bird = scene.add(turtle().gravity_scale(0));
    let rider = scene.add(cube(1, 1));
    for velocity in [[3, 6], [0, 0], [-3, -12], [0, 9]] {
        for _ in 0..15 {
            scene.set_velocity(bird, velocity).unwrap();
            scene.run(1);
            assert_near(scene.at(rider).min() - scene.at(bird).min(), [1, 1]);
        }
    }
}

#[test]
fn rideable_bodies_ride_on_each_other_and_on_a_raft() {
    let mut scene = sky();
    scene.add(raft(3.0));
    scene.add(turtle().velocity([6, 0]));
    scene.add(turtle().min([0, 1]).velocity([-3, 0]));
    let top = scene.add(cube(1, 2));
    scene.add(Body::fixed([5.5, 0.2], [1.0, 0.5]));
    scene.run(20);
    assert_eq!(scene.min(top), [1.5, 2.0]);
}
