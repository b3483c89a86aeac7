//! Soft bodies among themselves, and against walls.

use jostle::{DVec2, Error};

use crate::support::*;

fn blob(x: impl Into<f64>, y: impl Into<f64>) -> Body {
    cube(x, y).soft()
}

fn apart(scene: &Scene, a: BodyId, b: BodyId) -> f64 {
    scene.at(a).center().distance(scene.at(b).center())
}

/// How far each is from the nearest other, least first.
fn spacing(scene: &Scene, crowd: &[BodyId]) -> Vec<f64> {
    let nearest = |&a: &BodyId| {
        crowd.iter().filter(|&&b| a != b).map(|&b| apart(scene, a, b)).fold(f64::INFINITY, f64::min)
    };
    let mut spacing = Vec::from_iter(crowd.iter().map(nearest));
    spacing.sort_by(f64::total_cmp);
    spacing
}

/// A square of 400 chasers, `unit` wide each, and how far from their target the last ends up, in units.
fn gather(unit: f64, tick_rate: u32) -> (Scene, Vec<BodyId>, f64) {
    let mut scene = Scene::new(World::builder().tick_rate(tick_rate));
    let crowd = scene.add_each(400, |i| {
        let min = (DVec2::new(i % 20.0, (i / 20.0).floor()) * 2.0 - 19.3) * unit;
        Body::dynamic(min, [unit; 2]).soft().chase(Chase::point([0, 0], 4.0 * unit))
    });
    scene.run(10 * tick_rate);
    let furthest = scene.bodies().map(|body| body.center().length()).fold(0.0, f64::max);
    (scene, crowd, furthest / unit)
}

#[test]
fn two_part_by_inverse_mass_and_gain_no_velocity() {
    let mut scene = space();
    let [light, heavy] = [blob(0, 0), blob(0.6, 0).mass(3)].map(|body| scene.add(body));
    scene.run(1);
    assert!(scene.at(light).push().x < 0.0 && scene.velocity(light) == [0.0; 2]);
    scene.run(60);
    assert_between(1.0, apart(&scene, light, heavy), 1.1);
    assert_between(2.9, -scene.min(light)[0] / (scene.min(heavy)[0] - 0.6), 3.1);
    scene.assert_still(2);
}

#[test]
fn discs_are_as_wide_as_the_smaller_sides() {
    let mut scene = space();
    scene.add(blob(0, 0));
    scene.add(blob(0.75, 0.75));
    scene.add(Body::dynamic([10, 0], [1, 4]).soft());
    scene.add(Body::dynamic([10, 1], [1, 4]).soft());
    scene.assert_still(5);
}

#[test]
fn one_that_is_not_pushable_stands_its_ground() {
    let mut scene = space();
    let [post, other] = [blob(0, 0).pushable(false), blob(0.5, 0).mass(1e6)].map(|body| scene.add(body));
    scene.run(60);
    assert_eq!(scene.min(post), [0.0; 2]);
    assert_between(1.0, scene.min(other)[0], 1.1);
}

#[test]
fn two_that_a_game_steers_head_on_step_round_each_other() {
    let mut scene = space();
    let pair = [blob(-3, 0), blob(3, 0)].map(|body| scene.add(body));
    for _ in 0..150 {
        scene.set_velocities(&pair, &[[4, 0], [-4, 0]]).unwrap();
        scene.run(1);
        assert!(apart(&scene, pair[0], pair[1]) > 0.6);
    }
    assert!(scene.min(pair[0])[0] > 3.0 && scene.min(pair[1])[0] < -3.0);
}

#[test]
fn a_crowd_gathers_into_a_disc_in_any_unit_and_at_any_rate() {
    // The widths of 700 are too many steps for 32 bits.
    for (unit, tick_rate) in [(1.0, 60), (32.0, 30), (0.05, 120), (700.0, 60), (3000.0, 60)] {
        let (scene, crowd, furthest) = gather(unit, tick_rate);
        // Packed with no overlap, they would reach 10.5.
        assert_between(8.0, furthest, 12.0);
        // The few on the target itself mill about, and overlap more.
        assert_between(0.6, spacing(&scene, &crowd)[10] / unit, 1.0);
    }
}

#[test]
fn a_crowd_from_one_side_surrounds_its_target() {
    let mut scene = space();
    let chase = Chase::point([0, 0], 5);
    scene.add_each(600, |i| {
        blob(-10.0 - (i / 15.0).floor() * 1.1, i % 15.0 * 1.1 - 8.0 + i / 700.0).chase(chase)
    });
    scene.run_loosely(1200);
    assert_between(240.0, scene.bodies().filter(|body| body.center().x > 0.0).count() as f64, 360.0);
}

#[test]
fn a_dense_squad_turns_when_it_is_told() {
    let (mut scene, squad, _) = gather(1.0, 60);
    squad.iter().for_each(|&id| scene.set(id, |body| body.chase = None).unwrap());
    let mut march = |velocity: [i32; 2], ticks| {
        let middle = |scene: &Scene| scene.bodies().map(|body| body.center()).sum::<DVec2>() / 400.0;
        let start = middle(&scene);
        scene.set_velocities(&squad, &[velocity; 400]).unwrap();
        scene.run(ticks);
        middle(&scene) - start
    };
    march([4, 0], 60);
    let moved = march([0, 4], 120);
    assert!(moved.x.abs() < 0.8 && moved.y > 7.0, "{moved}");
}

#[test]
fn a_crowd_that_is_left_alone_rests_sleeps_and_wakes() {
    let (mut scene, crowd, _) = gather(1.0, 60);
    for &id in &crowd {
        scene.set(id, |body| (body.chase, body.velocity) = (None, DVec2::ZERO)).unwrap();
    }
    scene.run(2400);
    scene.assert_still(2);
    assert_eq!(scene.awake(), 0);
    assert!(spacing(&scene, &crowd)[0] > 0.99);

    let before = scene.min(crowd[0]);
    scene.add(blob(before[0] + 0.3, before[1]));
    scene.run(1);
    assert!(scene.min(crowd[0]) != before);
}

#[test]
fn a_heap_on_one_spot_spreads_out() {
    for count in [2, 30, 2000] {
        let mut scene = space();
        let heap = scene.add_each(count, |_| blob(0, 0));
        scene.run(240);
        assert!(spacing(&scene, &heap[..heap.len().min(200)])[0] > 0.9, "{count}");
        assert!(scene.bodies().all(|body| body.min().length() < 2.0 * f64::from(count).sqrt()));
    }
}

#[test]
fn a_heap_under_gravity_holds_itself_up_and_gathers_no_speed() {
    let mut scene = ground();
    scene.add_each(2, |i| wall(7.0 * i - 1.0, 1));
    let heap = scene.add_each(50, |i| blob(i % 5.0 * 1.1 + i / 100.0, (i / 5.0).floor() * 1.1));
    scene.run(600);
    assert_between(5.0, heap.iter().map(|&id| scene.min(id)[1]).fold(0.0, f64::max), 9.0);
    assert!(heap.iter().all(|&id| scene.at(id).velocity().length() < 5.0));
}

#[test]
fn a_crowd_hems_in_a_solid_body() {
    let mut scene = space();
    let hero = scene.add(cube(0, 0).pushable(false));
    scene.add_each(60, |i| {
        blob(i % 10.0 * 3.0 - 13.0, (i / 10.0).floor() * 3.0 - 7.5).chase(Chase::body(hero, 5))
    });
    scene.run(300);
    assert_eq!((scene.min(hero), scene.touching(hero).len()), ([0.0; 2], 4));
}

#[test]
fn a_contact_lasts_while_the_discs_overlap() {
    let mut scene = space();
    let [a, b] = [blob(0, 0).events(), blob(0.5, 0.1)].map(|body| scene.add(body));
    scene.run(1);
    assert_eq!((scene.first(Begin, a, b).side, scene.touching(a)), (PosX, vec![PosX]));
    while apart(&scene, a, b) < 1.0 {
        assert_eq!(scene.story(a, b).last().unwrap().0, scene.tick().0);
        scene.run(1);
    }
    assert_eq!(scene.story(a, b).last(), Some(&(scene.tick().0, End)));
}

#[test]
fn masks_let_soft_bodies_through_each_other() {
    let mut scene = space();
    scene.add_each(3, |i| blob(i / 10.0, 0).layer(2).mask(1));
    scene.assert_still(3);
}

#[test]
fn only_a_dynamic_body_can_be_soft() {
    assert!(matches!(space().spawn(floor().soft()), Err(Error::WrongKind { .. })));
}
