//! Kinematic bodies that go along with another.

use jostle::Error;

use crate::support::*;

fn sword(bearer: BodyId) -> Body {
    Body::kinematic([1.0, 0.4], [2.0, 0.2]).sensor().attach(bearer).ignore(bearer)
}

#[track_caller]
fn assert_offset(scene: &Scene, [leader, follower]: [BodyId; 2], offset: [f64; 2]) {
    assert_near(scene.at(follower).min() - scene.at(leader).min(), offset);
}

#[test]
fn a_chain_keeps_up_through_falls_bounces_and_edits() {
    let mut scene = ground();
    scene.add(wall(6, 1));
    let hero = scene.add(cube(0, 0).velocity([20, 9]).restitution(0.8));
    let sword = scene.add(sword(hero));
    let flame = scene.add(Body::kinematic([3, 0], [1, 1]).sensor().attach(sword));
    for tick in 0..120 {
        match tick {
            40 => _ = scene.move_by(hero, [1, -9]).unwrap(),
            60 => scene.teleport(hero, [5.5, 3.0]).unwrap(),
            80 => scene.set(hero, |body| body.min.y += 2.0).unwrap(),
            _ => scene.run(1),
        }
        assert_offset(&scene, [hero, sword], [1.0, 0.4]);
        assert_offset(&scene, [hero, flame], [3.0, 0.0]);
    }
}

#[test]
fn a_sword_sweeps_as_far_as_its_bearer_gets() {
    let mut scene = turns();
    let [near, far] = [8, 30].map(|x| scene.add(Body::fixed([x, 0], [1, 1]).sensor()));
    scene.add(Body::fixed([20, -5], [1.0, 5.2]));
    let hero = scene.add(cube(0, 0).velocity([50, 0]));
    let sword = scene.add(sword(hero));
    scene.run(1);
    assert_eq!((scene.story(sword, near), scene.story(sword, far)), (vec![(1, Enter), (1, Exit)], vec![]));
}

#[test]
fn a_solid_tray_pushes_and_carries_and_stops_with_its_bearer() {
    let mut scene = ground();
    let waiter = scene.add(Body::dynamic([0, 0], [1, 2]));
    let tray = scene.add(Body::kinematic([0.5, 1.0], [3.0, 0.2]).attach(waiter));
    let cup = scene.add(Body::dynamic([2.0, 1.2], [0.5, 0.5]));
    let lamp = scene.add(cube(4, 0.7).gravity_scale(0).damping(1e6));
    scene.add(Body::fixed([3.05, 0.0], [1.0, 0.5]));
    scene.walk(waiter, 6, 60);
    assert_eq!([waiter, tray, cup].map(|id| scene.min(id)[0]), [2.05, 2.55, 4.05]);
    assert_near(scene.min(lamp), [5.55, 0.7]);
}

#[test]
fn it_adds_its_own_velocity_and_stays_when_its_leader_is_removed() {
    let mut scene = turns();
    let hero = scene.add(cube(0, 0).velocity([5, 0]));
    let sword = scene.add(sword(hero).velocity([0, 1]));
    scene.run(1);
    scene.remove(hero).unwrap();
    scene.run(1);
    assert_eq!((scene.min(sword), scene.at(sword).to_body().attach), ([6.0, 2.4], None));
}

#[test]
fn it_follows_a_leader_that_was_asleep() {
    let mut scene = ground();
    let [hero, ram] = [0, -30].map(|x| scene.add(cube(x, 0)));
    scene.run(64);
    assert_eq!(scene.awake(), 0);
    let sword = scene.add(sword(hero));
    scene.walk(ram, 60, 40);
    assert!(scene.min(hero)[0] > 1.0);
    assert_offset(&scene, [hero, sword], [1.0, 0.4]);
}

#[test]
fn a_ring_goes_nowhere() {
    let mut scene = turns();
    let first = scene.add(Body::kinematic([0, 0], [1, 1]).velocity([1, 0]));
    let second = scene.add(Body::kinematic([0, 5], [1, 1]).attach(first));
    scene.set(first, |body| body.attach = Some(second)).unwrap();
    scene.run(3);
    assert_eq!([scene.min(first), scene.min(second)], [[3.0, 0.0], [0.0, 5.0]]);
}

#[test]
fn an_edit_that_would_take_it_out_of_range_changes_nothing() {
    let mut scene = space();
    let hero = scene.add(cube(0, 0));
    scene.add(sword(hero));
    let before = scene.hash();
    assert!(matches!(scene.teleport(hero, [1e9 - 1.0, 0.0]), Err(Error::OutOfRange { .. })));
    assert!(matches!(scene.move_by(hero, [1e9 - 1.0, 0.0]), Err(Error::OutOfRange { .. })));
    assert!(matches!(scene.spawn(cube(5, 5).attach(hero)), Err(Error::WrongKind { name: "attach", .. })));
    assert_eq!(scene.hash(), before);
}

#[test]
fn a_leader_can_detect_its_solid_follower() {
    let mut scene = space();
    let hero = scene.add(cube(0, 0).detect(1).events());
    let shield = scene.add(Body::kinematic([0.5, 0.0], [1, 1]).attach(hero));
    scene.run(2);
    assert_eq!(scene.story(hero, shield), [(1, Enter), (2, Inside)]);
}
