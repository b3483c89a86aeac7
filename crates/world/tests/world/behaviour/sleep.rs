//! What rests costs nothing, and wakes when it should.

use crate::support::*;

/// A floor and a stack of two, asleep.
fn sleeping_stack() -> (Scene, [BodyId; 3]) {
    let mut scene = sky();
    let ids = [floor(), cube(0, 0).mass(3), cube(0, 1)].map(|body| scene.add(body));
    scene.run(40);
    assert_eq!(scene.awake(), 0);
    (scene, ids)
}

#[test]
fn a_stack_falls_when_its_support_goes() {
    let (mut scene, [floor, _, top]) = sleeping_stack();
    scene.remove(floor).unwrap();
    scene.run(20);
    assert_near(scene.min(top), [0.0, 1.0 - fall(20)]);
}

#[test]
fn an_impulse_lifts_a_resting_stack() {
    let (mut scene, [_, bottom, top]) = sleeping_stack();
    scene.impulse(bottom, [0, 20]).unwrap();
    scene.run(1);
    assert_near(scene.velocity(top), [0.0, 4.7]);
}

#[test]
fn a_changed_property_wakes_a_resting_body() {
    let (mut scene, [.., top]) = sleeping_stack();
    scene.set(top, |body| body.gravity_scale = -10.0).unwrap();
    scene.run(1);
    assert_near(scene.velocity(top), [0, 3]);
}

#[test]
fn a_change_of_gravity_wakes_everything() {
    let (mut scene, [_, bottom, _]) = sleeping_stack();
    scene.set_gravity([0, 18]).unwrap();
    scene.run(1);
    assert_near(scene.min(bottom), [0.0, fall(1)]);
}

#[test]
fn a_bullet_wakes_what_it_hits_and_nothing_else() {
    let (mut scene, [.., top]) = sleeping_stack();
    scene.add_each(50, |i| cube(-400.0 + 3.0 * i, 0));
    scene.run(40);
    scene.add(Body::dynamic([30.0, 1.5], [0.1, 0.1]).velocity([-3000, 0]));
    scene.run(1);
    assert_near(scene.velocity(top), [-1500, 0]);
    assert_eq!(scene.awake(), 3);
}

#[test]
fn nothing_sleeps_with_sleep_off() {
    let (mut scene, _) = sleeping_stack();
    let hash = scene.hash();
    scene.set_sleep(false);
    assert_eq!(scene.hash(), hash);
    scene.run(40);
    assert_eq!(scene.awake(), 2);
}
