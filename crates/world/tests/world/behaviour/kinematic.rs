//! Lifts, conveyors, pistons and crushers.

use crate::support::*;

/// Its top is at y = 0.
fn platform() -> Body {
    Body::kinematic([-15, -1], [30, 1])
}

#[test]
fn a_stack_rides_a_platform_without_lag() {
    let mut scene = sky();
    let lift = scene.add(platform());
    let stack = scene.add_each(4, |i| cube(0, i));
    for velocity in [[9, 0], [-3, -30], [0, 45], [120, -6]] {
        scene.set_velocity(lift, velocity).unwrap();
        for _ in 0..10 {
            scene.run(1);
            assert_near(scene.at(stack[3]).min() - scene.at(lift).min(), [15, 4]);
            assert_near(scene.at(stack[3]).carrier_velocity(), velocity);
            assert_eq!(scene.velocity(stack[3]), [0.0, 0.0]);
        }
    }
}

#[test]
fn a_lift_that_stops_throws_nobody() {
    let mut scene = sky();
    let [lift, rider] = [platform().velocity([0, 24]), cube(0, 0)].map(|body| scene.add(body));
    scene.run(20);
    scene.set_velocity(lift, [0, 0]).unwrap();
    scene.assert_still(10);
    assert_eq!(scene.min(rider), [0.0, 8.0]);
    assert_near(scene.at(rider).carrier_velocity(), [0, 0]);
}

#[test]
fn a_rider_walks_relative_to_its_platform() {
    let mut scene = sky();
    scene.add(platform().velocity([-9, 0]));
    let rider = scene.add(cube(0, 0));
    scene.walk(rider, 3, 60);
    assert_eq!(scene.min(rider), [-6.0, 0.0]);
}

#[test]
fn a_wall_holds_a_rider_back() {
    let mut scene = sky();
    scene.add(platform().velocity([-9, 0]));
    scene.add(Body::fixed([-5.0, 0.2], [1, 3]));
    let rider = scene.add(cube(0, 0).events());
    scene.run(60);
    assert_eq!((scene.min(rider), scene.touching(rider)), ([-4.0, 0.0], vec![NegX, NegY]));
    assert!(scene.log().iter().all(|(_, event)| event.kind != Crushed));
}

#[test]
fn of_two_carriers_the_one_rising_fastest_counts_and_then_the_longest_contact() {
    for (rise, wanted) in [(0, [6, 0]), (3, [-6, 3])] {
        let mut scene = sky();
        scene.add(Body::kinematic([-5.0, -1.0], [5.3, 1.0]).velocity([-6, rise]));
        scene.add(Body::kinematic([0.3, -1.0], [5, 1]).velocity([6, 0]));
        let rider = scene.add(cube(0, 0));
        scene.run(1);
        assert_near(scene.at(rider).carrier_velocity(), wanted);
    }
}

#[test]
fn a_teleported_platform_leaves_its_rider() {
    let mut scene = sky();
    let [lift, rider] = [platform(), cube(0, 0)].map(|body| scene.add(body));
    scene.run(50);
    scene.teleport(lift, [-14, -9]).unwrap();
    scene.run(2);
    assert_near(scene.min(rider), [0.0, -fall(2)]);
}

#[test]
fn without_carry_a_platform_leaves_its_riders_to_friction() {
    let mut scene = sky();
    scene.add(platform().velocity([3, 0]).carry(false));
    let [smooth, rough] = [cube(0, 0), cube(5, 0).friction(1)].map(|body| scene.add(body));
    scene.run(60);
    assert_eq!((scene.min(smooth), scene.velocity(rough)), ([0.0, 0.0], [3.0, 0.0]));
}

#[test]
fn a_lift_carries_a_body_that_does_its_own_gravity() {
    let mut scene = sky();
    scene.add(platform().velocity([-6, -9]));
    let hero = scene.add(cube(0, 0).gravity_scale(0));
    scene.run(60);
    assert_eq!(scene.min(hero), [-6.0, -9.0]);
}

#[test]
fn a_conveyor_carries_and_stays_put() {
    let mut scene = sky();
    let [belt, parcel] = [floor().surface_velocity([-6, 0]), cube(0, 0)].map(|body| scene.add(body));
    scene.run(90);
    assert_eq!((scene.min(parcel), scene.min(belt)), ([-9.0, 0.0], [-500.0, -2.0]));
}

#[test]
fn a_platform_sent_to_a_place_gets_there_and_stops() {
    let mut scene = sky();
    let [lift, rider] = [platform(), cube(0, 0)].map(|body| scene.add(body));
    scene.move_to(lift, [-12.345_678, -3.000_001]).unwrap();
    scene.run(1);
    assert_eq!((scene.min(lift), scene.min(rider)), ([-12.345_678, -3.000_001], [2.654_322, -2.000_001]));
    scene.assert_still(3);
}

#[test]
fn a_fast_piston_sweeps_up_a_row() {
    let mut scene = turns();
    scene.add(Body::kinematic([0, 0], [1, 1]).velocity([0, 40]));
    let row = scene.add_each(15, |i| cube(0, 4.0 + 3.0 * i));
    scene.run(1);
    assert_eq!((scene.min(row[0]), scene.min(row[14])), ([0.0, 41.0], [0.0, 55.0]));
}

#[test]
fn a_crusher_is_reported_and_the_wall_holds() {
    let mut scene = turns();
    scene.add(wall(-1, 1));
    let row = scene.add_each(2, |i| cube(i, 0).events());
    let press = scene.add(Body::kinematic([3.5, -3.0], [6, 7]).velocity([-1, 0]));
    scene.run(2);
    let crushes = scene.log().iter().filter(|(_, event)| event.kind == Crushed);
    let crushes: Vec<_> = crushes.map(|(tick, e)| (*tick, e.body, e.other, e.side)).collect();
    assert_eq!(crushes, [(2, row[1], press, PosX)]);
    assert_eq!([row[0], row[1], press].map(|id| scene.min(id)[0]), [0.0, 1.0, 1.5]);
}

#[test]
fn crushing_is_reported_for_as_long_as_it_goes_on() {
    let mut scene = ground();
    let victim = scene.add(cube(0, 0).events());
    let press = scene.add(Body::kinematic([-10.0, 1.05], [21, 4]).velocity([0, -6]));
    scene.run(5);
    scene.set_velocity(press, [0, 0]).unwrap();
    scene.run(50);
    scene.set_velocity(press, [0, 6]).unwrap();
    scene.run(10);
    let crushed = scene.story(victim, press).into_iter().filter(|&(_, kind)| kind == Crushed);
    assert_eq!(crushed.map(|(tick, _)| tick).collect::<Vec<_>>(), (1..=59).collect::<Vec<_>>());
    assert_eq!((scene.min(victim), scene.velocity(victim)), ([0.0, 0.0], [0.0, 0.0]));
}

#[test]
fn two_pistons_gather_a_row_and_then_crush_it() {
    let mut scene = space();
    scene.add(Body::kinematic([-15, -4], [10, 9]).velocity([6, 0]));
    scene.add(Body::kinematic([5, -4], [10, 9]).velocity([-6, 0]));
    let row = scene.add_each(4, |i| cube(2.0 * i - 3.5, 0).events());
    let is_crushed = |scene: &Scene| scene.log().iter().any(|(_, event)| event.kind == Crushed);
    scene.run(30);
    assert_eq!((scene.min(row[0]), scene.min(row[3]), is_crushed(&scene)), ([-2.0, 0.0], [1.0, 0.0], false));
    scene.run(5);
    assert!(is_crushed(&scene));
    assert_between(-2.5, scene.min(row[0])[0], -1.5);
}

#[test]
fn a_piston_pushes_a_row_with_an_unpushable_body_in_it() {
    let mut scene = space();
    scene.add(Body::kinematic([-1, 0], [1, 1]).velocity([6, 0]));
    let hero = scene.add(cube(0.5, 0).pushable(false));
    let beyond = scene.add(cube(2, 0));
    scene.run(30);
    assert_eq!((scene.min(hero), scene.min(beyond)), ([3.0, 0.0], [4.0, 0.0]));
}
