//! What a game does with its hero: steering, moving at once, resizing, editing, and the nudge.

use jostle::Error;

use crate::support::*;

#[test]
fn a_horde_follows_a_player_and_cannot_shove_them() {
    let mut scene = space();
    let hero = scene.add(cube(0, 0).pushable(false));
    let horde = scene.add_each(8, |i| cube(0, -2.0 - 1.3 * i).mass(900).chase(Chase::body(hero, 9)));
    scene.run(60);
    assert_eq!((scene.min(hero), scene.min(horde[7])), ([0.0, 0.0], [0.0, -8.0]));
    scene.teleport(hero, [0, 5]).unwrap();
    scene.run(60);
    assert_eq!((scene.min(hero), scene.min(horde[7])), ([0.0, 5.0], [0.0, -3.0]));
}

#[test]
fn a_chase_ends_when_its_target_is_removed() {
    let mut scene = space();
    let hare = scene.add(cube(50, 0));
    let hound = scene.add(cube(0, 0).chase(Chase::body(hare, 3)));
    scene.run(1);
    scene.remove(hare).unwrap();
    scene.set_velocity(hound, [0, 1]).unwrap();
    scene.run(1);
    assert_eq!((scene.velocity(hound), scene.at(hound).to_body().chase), ([0.0, 1.0], None));
}

#[test]
fn knock_back_shows_on_a_chaser() {
    let mut scene = space();
    let brute = scene.add(cube(0, 0).mass(2).chase(Chase::point([0.5, 200.0], 3).acceleration(6)));
    scene.impulse(brute, [0, -10]).unwrap();
    scene.run(30);
    assert_near(scene.velocity(brute), [0, -2]);
    scene.run(60);
    assert_near(scene.velocity(brute), [0, 3]);
}

#[test]
fn damping_and_a_speed_cap_apply_after_gravity() {
    let mut scene = Scene::new(World::builder().gravity([0, -8]).tick_rate(1));
    let leaf = scene.add(cube(0, 0).velocity([32, 0]).damping(3));
    let diver = scene.add(cube(-9, 0).velocity([-5, 0]).max_speed([2, 11]));
    scene.run(2);
    assert_eq!((scene.velocity(leaf), scene.min(leaf)), ([2.0, -2.5], [10.0, -4.5]));
    assert_eq!((scene.velocity(diver), scene.min(diver)), ([-2.0, -11.0], [-13.0, -19.0]));
}

#[test]
fn a_move_slides_now_lists_its_hits_and_pushes_nothing() {
    let mut scene = space();
    let [floor, barrel, hero] = [floor(), cube(-8, 0), cube(0, 2)].map(|body| scene.add(body));
    let moved = scene.move_by(hero, [-12, -8]).unwrap();
    let hits: Vec<_> = moved.hits.iter().map(|hit| (hit.body, hit.side)).collect();
    assert_eq!(hits, [(floor, PosY), (barrel, PosX)]);
    scene.step();
    assert_eq!((scene.min(hero), scene.min(barrel)), ([-7.0, 0.0], [-8.0, 0.0]));
    scene.assert_still(1);
}

#[test]
fn a_test_move_foretells_a_move_and_changes_nothing() {
    let mut scene = ground();
    scene.add(wall(3, 1).sensor());
    scene.add(Body::fixed([5.0, 0.0], [9.0, 0.2]));
    scene.add(wall(9, 1));
    let hero = scene.add(cube(0, 0).nudge([0.0, 0.25]));
    let hash = scene.hash();
    let foretold = scene.test_move(hero, [20, -1]).unwrap();
    assert_eq!(scene.hash(), hash);
    assert_near(foretold.min, [8.0, 0.2]);
    assert_eq!(scene.move_by(hero, [20, -1]), Ok(foretold));
}

#[test]
fn standing_up_needs_headroom() {
    let mut scene = ground();
    let [roof, hero] = [Body::fixed([-3.0, 1.7], [6, 1]), cube(0, 0)].map(|body| scene.add(body));
    let hash = scene.hash();
    let refusal = scene.resize(hero, [0.5, 1.8], NegY);
    assert!(matches!(refusal, Err(Error::NoRoom { blocker, .. }) if blocker == roof));
    assert_eq!(scene.hash(), hash);
    scene.resize(hero, [0.5, 1.7], NegY).unwrap();
    assert_eq!((scene.min(hero), scene.touching(hero)), ([0.25, 0.0], vec![NegY, PosY]));
}

#[test]
fn a_body_changes_its_kind() {
    let mut scene = sky();
    let [slab, rider] = [Body::fixed([0, -1], [1, 1]), cube(0, 0)].map(|body| scene.add(body));
    scene.assert_still(40);
    scene.set(slab, |body| (body.kind, body.velocity.x) = (Kind::Kinematic, 6.0)).unwrap();
    scene.run(10);
    assert_eq!(scene.min(rider), [1.0, 0.0]);
    scene.set(slab, |body| (body.kind, body.velocity.x) = (Kind::Dynamic, 0.0)).unwrap();
    scene.run(10);
    assert_near(scene.min(rider), [1.0, -fall(10)]);
    scene.set(slab, |body| body.kind = Kind::Static).unwrap();
    scene.assert_still(5);
}

#[test]
fn climbs_low_steps_but_not_a_high_one() {
    let mut scene = ground();
    for (x, height) in [(-3.0, 0.15), (-5.0, 0.55), (-9.0, 0.951)] {
        scene.add(Body::fixed([-20.0, 0.0], [20.0 + x, height]));
    }
    let hero = scene.add(cube(0, 0).nudge([0.0, 0.4]));
    scene.walk(hero, -6, 70);
    assert_eq!(scene.min(hero), [-7.0, 0.55]);
    scene.walk(hero, -6, 40);
    assert_eq!((scene.min(hero), scene.touching(hero)), ([-9.0, 0.55], vec![NegX, NegY]));
}

#[test]
fn does_not_climb_without_headroom_or_by_half_its_size() {
    for (step, roof) in [(0.2, 1.19), (0.5, 9.0)] {
        let mut scene = ground();
        scene.add(Body::fixed([3.0, 0.0], [4.0, step]));
        scene.add(Body::fixed([-5.0, roof], [20, 1]));
        let hero = scene.add(cube(0, 0).nudge([0.0, 0.8]));
        scene.walk(hero, 5, 60);
        assert_eq!(scene.min(hero), [2.0, 0.0]);
    }
}

#[test]
fn a_jump_slips_past_the_corner_of_a_ceiling() {
    let mut scene = sky();
    scene.add(Body::fixed([-4.0, 2.5], [4.3, 1.0]));
    let hero = scene.add(cube(0, 0).velocity([0, 15]).nudge([0.3, 0.0]));
    scene.run(20);
    assert_near(scene.min(hero), [0.3, 5.0 - fall(20)]);
    assert_near(scene.velocity(hero), [0, 9]);
}

#[test]
fn a_toehold_is_not_nudged_away() {
    let mut scene = sky();
    scene.add_tiles(2);
    let hero = scene.add(cube(1.98, 2).nudge([0.3, 0.3]));
    scene.run(60);
    assert_eq!(scene.min(hero), [1.98, 0.0]);
}

#[test]
fn a_move_that_ends_exactly_at_a_low_step_keeps_its_velocity() {
    let mut scene = ground();
    let step = scene.add(Body::fixed([2.0, 0.0], [9.0, 0.2]));
    let hero = scene.add(cube(0, 0).velocity([6, 0]).nudge([0.0, 0.25]).events());
    scene.run(10);
    assert_eq!(scene.story(hero, step), [(10, Begin)]);
    scene.run(10);
    assert_eq!((scene.min(hero), scene.velocity(hero)), ([2.0, 0.2], [6.0, 0.0]));
}

#[test]
fn a_diagonal_held_at_a_doorway_does_not_trap_a_body() {
    let mut scene = space();
    scene.add_each(2, |i| Body::fixed([16.0 * i - 10.0, 1.0], [15, 5]));
    let hero = scene.add(cube(4.02, 0).nudge([0.3, 0.3]));
    for _ in 0..60 {
        scene.set_velocity(hero, [5, 5]).unwrap();
        scene.run(1);
    }
    assert_eq!(scene.min(hero)[0], 5.0);
    assert!(scene.min(hero)[1] > 3.0);
}
