//! Bodies whose time runs at a rate of its own.

use crate::support::*;

#[test]
fn a_world_at_half_speed_is_that_world_at_twice_the_tick_rate() {
    let [slow, fine] = [(60, 0.5), (120, 1.0)].map(|(rate, scale)| {
        let mut scene = Scene::new(World::builder().gravity([0, -16]).tick_rate(rate));
        let bodies = [
            floor().surface_velocity([1, 0]),
            cube(0, 2).velocity([8, 0]).restitution(0.5).damping(0.5),
            cube(4, 0).mass(3).friction(0.2),
            cube(9, 0).chase(Chase::point([0, 0], 3).acceleration(20)),
            Body::kinematic([-4, 0], [1, 1]).velocity([2, 0]),
        ];
        let ids = bodies.map(|body| scene.add(body.time_scale(scale)));
        scene.run(150);
        ids.map(|id| (scene.min(id), scene.velocity(id)))
    });
    for (slow, fine) in slow.into_iter().zip(fine) {
        assert_near(slow.0, fine.0);
        assert_near(slow.1, fine.1);
    }
}

#[test]
fn a_frozen_body_keeps_its_velocity_and_nothing_dynamic_moves_it() {
    let mut scene = ground();
    let frozen = scene.add(cube(3, 0).velocity([-5, -5]).friction(1).time_scale(0));
    let ram = scene.add(cube(0, 0).mass(1e6));
    let ball = scene.add(cube(6, 0).velocity([-9, 0]).restitution(1));
    scene.walk(ram, 9, 30);
    assert_eq!((scene.min(frozen), scene.velocity(frozen)), ([3.0, 0.0], [-5.0, -5.0]));
    assert_eq!((scene.min(ram), scene.velocity(ball)), ([2.0, 0.0], [9.0, 0.0]));
}

#[test]
fn a_frozen_soft_body_gives_no_way() {
    let mut scene = space();
    let [frozen, other] = [0.0, 0.3].map(|x| scene.add(cube(x, 0).soft().velocity([3, 0])));
    scene.run(2);
    scene.set(frozen, |body| body.time_scale = 0.0).unwrap();
    let held = scene.min(frozen);
    scene.walk(other, -3, 30);
    assert_eq!(scene.min(frozen), held);
}

#[test]
fn a_lift_carries_a_frozen_body_and_a_frozen_lift_waits() {
    let mut scene = sky();
    let lift = scene.add(Body::kinematic([0, -1], [3, 1]).velocity([6, -6]));
    let frozen = scene.add(cube(0, 0).time_scale(0));
    scene.run(10);
    scene.set(lift, |body| body.time_scale = 0.0).unwrap();
    scene.run(10);
    assert_eq!([scene.min(lift), scene.min(frozen)], [[1.0, -2.0], [1.0, -1.0]]);
}

#[test]
fn a_hit_between_two_rates_keeps_the_momentum() {
    let mut scene = space();
    let fast = scene.add(cube(0, 0).velocity([10, 0]));
    let slow = scene.add(cube(2, 0).time_scale(0.25));
    scene.run(30);
    assert_near([scene.velocity(fast)[0], scene.velocity(slow)[0]], [2, 8]);
}
