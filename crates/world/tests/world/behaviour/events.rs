//! Contacts, sensors and departures, as events.

use crate::support::*;

#[test]
fn a_contact_begins_goes_on_and_ends() {
    let mut scene = turns();
    let door = scene.add(wall(4, 1));
    let knocker = scene.add(cube(0, 0).velocity([2, 0]).mass(5).events());
    scene.run(4);
    scene.set_velocity(knocker, [-1, 0]).unwrap();
    scene.run(2);
    assert_eq!(scene.story(knocker, door), [(2, Begin), (3, Ongoing), (4, Ongoing), (5, End)]);
    assert_eq!(scene.story(door, knocker), []);
    let begin = scene.first(Begin, knocker, door);
    assert_eq!((begin.side, begin.speed, begin.impulse), (PosX, 2.0, 10.0));
}

#[test]
fn each_body_hears_of_its_own_side() {
    let mut scene = turns();
    let upper = scene.add(cube(0, 3).velocity([0, -4]).user(11).events());
    let lower = scene.add(cube(0, 0).user(22).events());
    scene.run(1);
    let told: Vec<_> = scene.events().map(|e| (e.body, e.side, e.user, e.other_user, e.impulse)).collect();
    assert_eq!(told, [(upper, NegY, 11, 22, 2.0), (lower, PosY, 22, 11, 2.0)]);
}

#[test]
fn a_bounce_is_a_contact_of_one_tick() {
    let mut scene = turns();
    let bat = scene.add(wall(6, 1));
    let ball = scene.add(cube(0, 0).velocity([2, 0]).restitution(0.5).events());
    scene.run(6);
    assert_eq!(scene.story(ball, bat), [(3, Begin), (4, End)]);
    assert_eq!(scene.first(Begin, ball, bat).impulse, 3.0);
}

#[test]
fn each_contact_of_a_stack_bears_the_weight_above_it() {
    let mut scene = sky();
    let tiles = scene.add_tiles(2);
    let [lower, upper] = [cube(0.25, 0).mass(3).events(), cube(0.25, 1).mass(7)].map(|body| scene.add(body));
    scene.run(2);
    for (other, mass) in [(upper, 7.0), (tiles[0], 7.5), (tiles[1], 2.5)] {
        assert_between(mass * 0.2999, scene.first(Ongoing, lower, other).impulse, mass * 0.3001);
    }
}

#[test]
fn removal_ends_a_contact_even_at_rest() {
    let mut scene = sky();
    let [scales, parcel] = [floor().events(), cube(0, 0).user(42)].map(|body| scene.add(body));
    scene.run(70);
    scene.remove(parcel).unwrap();
    scene.run(3);
    let ongoing = (2..=70).map(|tick| (tick, Ongoing));
    let wanted: Vec<_> = [(1, Begin)].into_iter().chain(ongoing).chain([(71, End)]).collect();
    assert_eq!(scene.story(scales, parcel), wanted);
    assert_eq!(scene.first(End, scales, parcel).other_user, 42);
}

#[test]
fn seams_are_never_reported_as_walls() {
    let mut scene = sky();
    scene.add_tiles(16);
    scene.add(cube(0, 0).velocity([7.5, 0.0]).events());
    scene.run(110);
    assert!(scene.log().iter().all(|(_, event)| event.side == NegY));
    assert_eq!(scene.log().iter().filter(|(_, event)| event.kind == Begin).count(), 15);
}

#[test]
fn a_sensor_is_not_ground() {
    let mut scene = turns();
    let pond = scene.add(Body::fixed([-4, -3], [8, 3]).sensor());
    let diver = scene.add(cube(0, 2).velocity([0, -2]).down(NegY));
    scene.run(1);
    assert!(!scene.at(diver).is_grounded());
    scene.run(4);
    assert_eq!(scene.story(pond, diver), [(2, Enter), (3, Exit)]);
    assert_eq!(scene.min(diver), [0.0, -8.0]);
}

#[test]
fn a_bullet_trips_a_thin_sensor_but_not_one_behind_a_wall() {
    let mut scene = turns();
    let [near, far] = [101, 600].map(|x| scene.add(wall(x, 0.001).sensor()));
    scene.add(wall(400, 1));
    let bullet = scene.add(cube(0, 0).velocity([1000, 0]).events());
    scene.run(2);
    assert_eq!(scene.story(bullet, near), [(1, Enter), (1, Exit)]);
    assert_eq!(scene.first(Enter, near, bullet).fraction, 0.1);
    assert_eq!(scene.story(bullet, far), []);
}

#[test]
fn a_sensor_bullet_tells_what_it_hit_first_but_not_its_shooter() {
    let mut scene = turns();
    let [shooter, victim, backstop] = [cube(0, 0), cube(-9, 0), wall(-31, 1)].map(|body| scene.add(body));
    let shot = scene.add(cube(0, 0).sensor().ignore(shooter).velocity([-40, 0]));
    scene.run(1);
    let entries = [victim, backstop].map(|other| scene.first(Enter, shot, other));
    assert_eq!(entries.map(|event| (event.side, event.fraction)), [(NegX, 0.2), (NegX, 0.75)]);
    assert_eq!(scene.story(shot, shooter), []);
}

#[test]
fn a_stomp_on_a_walk_through_enemy_has_a_side() {
    let mut scene = turns();
    scene.add(floor());
    let slime = scene.add(cube(-0.4, 0).layer(8).mask(1));
    let hero = scene.add(cube(0, 4).layer(2).mask(1).detect(8).velocity([0, -2]).events());
    scene.run(3);
    assert_eq!(scene.story(hero, slime), [(2, Enter), (3, Inside)]);
    assert_eq!((scene.first(Enter, hero, slime).side, scene.min(hero)), (NegY, [0.0, 0.0]));
}

#[test]
fn two_static_bodies_never_detect_each_other() {
    let mut scene = ground();
    scene.add(wall(0, 3).sensor());
    scene.run(2);
    assert_eq!(scene.log(), []);
}

#[test]
fn a_teleport_trips_nothing_on_the_way() {
    let mut scene = space();
    let [way, goal] = [10, 40].map(|x| scene.add(wall(x, 4).sensor()));
    let mage = scene.add(cube(0, 0));
    scene.teleport(mage, [41, 0]).unwrap();
    scene.run(2);
    scene.remove(mage).unwrap();
    scene.run(2);
    assert_eq!(scene.story(way, mage), []);
    assert_eq!(scene.story(goal, mage), [(1, Enter), (2, Inside), (3, Exit)]);
}

#[test]
fn a_move_trips_the_sensors_that_it_crosses_in_the_next_step() {
    let mut scene = space();
    let beam = scene.add(wall(10, 0.01).sensor());
    let thief = scene.add(cube(0, 0));
    scene.move_by(thief, [30, 0]).unwrap();
    scene.run(2);
    assert_eq!(scene.story(beam, thief), [(1, Enter), (1, Exit)]);
}

#[test]
fn leaving_the_bounds_removes_a_body() {
    let mut scene = Scene::new(World::builder().bounds([-5, -5], [15, 10]).tick_rate(1));
    let stray = scene.add(cube(0.5, 0).velocity([3, 0]).user(9).events());
    scene.run(3);
    assert!(scene.contains(stray));
    scene.run(1);
    let told: Vec<_> = scene.log().iter().map(|(tick, e)| (*tick, e.kind, e.body, e.user)).collect();
    assert_eq!((told, scene.contains(stray)), (vec![(4, Left, stray, 9)], false));
}

#[test]
fn leaving_tells_by_which_side() {
    for (velocity, side) in
        [([-20, 0], NegX), ([20, 0], PosX), ([3, -20], NegY), ([0, 5], PosY), ([20, -20], PosX)]
    {
        let mut scene = Scene::new(World::builder().bounds([-5, -5], [10, 10]).tick_rate(1));
        let stray = scene.add(cube(0, 0).velocity(velocity).user(9).events());
        scene.run(1);
        let left = scene.first(Left, stray, stray);
        assert_eq!((left.side, left.other_user), (side, 9));

        let loaded = World::from_snapshot(&scene.snapshot()).unwrap();
        assert_eq!(loaded.events().as_slice(), [left]);
    }
}

#[test]
fn events_that_are_held_outlast_the_next_step() {
    let mut scene = turns();
    scene.add(cube(0, 0).events());
    scene.add(cube(1, 0));
    scene.run(1);
    let held = scene.events();
    scene.run(1);
    assert_eq!(held.chain(scene.events()).map(|event| event.kind).collect::<Vec<_>>(), [Begin, Ongoing]);
}

#[test]
fn the_side_of_a_detection_between_two_with_one_centre_does_not_depend_on_spawn_order() {
    let sides = [[0, 1], [1, 0]].map(|order| {
        let (mut scene, bodies) = (space(), [Body::fixed([-1, -1], [3, 3]).sensor(), cube(0, 0)]);
        order.into_iter().for_each(|index| _ = scene.add(bodies[index]));
        scene.run(1);
        scene.events().next().unwrap().side
    });
    assert_eq!(sides[0], sides[1]);
}

#[test]
fn thousands_of_meetings_are_told_once_each_and_in_order() {
    let mut scene = Scene::new(World::builder().threads(3));
    let first = scene.add(Body::fixed([-1, -1], [300, 300]).sensor());
    let crowd = scene.add_each(3000, |i| cube(i % 60.0 * 2.0, (i / 60.0).floor() * 2.0).velocity([1, 0]));
    let last = scene.add(Body::fixed([-1, -1], [300, 300]).sensor());
    for kind in [Enter, Inside, Inside] {
        scene.run_loosely(1);
        let wanted = [first, last].map(|sensor| crowd.iter().map(move |&id| (kind, sensor, id)));
        assert!(
            scene
                .events()
                .map(|event| (event.kind, event.body, event.other))
                .eq(wanted.into_iter().flatten())
        );
    }
    crowd.iter().for_each(|&id| scene.remove(id).unwrap());
    scene.run_loosely(1);
    assert_eq!(scene.events().filter(|event| event.kind == Exit).count(), 6000);
    scene.run_loosely(1);
    assert_eq!(scene.events().len(), 0);
}
