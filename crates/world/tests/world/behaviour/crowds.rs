//! Many bodies put on top of each other.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::geometry::{overlaps, survey};
use crate::support::*;

/// Steps until nothing overlaps, which must be soon.
#[track_caller]
fn untangle(scene: &mut Scene, most_ticks: u32) {
    for _ in 0..most_ticks {
        scene.run_loosely(1);
        if overlaps(&survey(scene)).is_empty() {
            return;
        }
    }
    panic!("{} pairs still overlap", overlaps(&survey(scene)).len());
}

#[test]
fn ten_thousand_on_one_spot_spread_calmly() {
    let mut scene = space();
    scene.add_each(10_000, |_| cube(0, 0));
    untangle(&mut scene, 5);
    scene.assert_still(2);
    assert!(scene.bodies().all(|body| body.min().abs().max_element() < 200.0));
}

#[test]
fn ten_thousand_on_one_spot_of_a_floor_stay_above_it() {
    let mut scene = ground();
    let heap = scene.add_each(10_000, |_| cube(0, 0));
    untangle(&mut scene, 5);
    scene.run(2);
    assert!(heap.into_iter().all(|id| scene.min(id)[1] >= 0.0 && scene.velocity(id)[1] <= 0.0));
}

#[test]
fn an_overlapping_scatter_comes_apart_with_no_velocity() {
    for (seed, side) in [(1, 60.0), (2, 30.0), (3, 20.0), (4, 8.0)] {
        let (mut scene, mut rng) = (space(), Rng::with_seed(seed));
        let mut pair = |least: f64, span: f64| [(); 2].map(|()| least + span * rng.f64());
        scene.add_each(500, |_| Body::dynamic(pair(0.0, side), pair(0.5, 1.0)));
        untangle(&mut scene, 60);
        scene.assert_still(2);
        assert!(scene.bodies().all(|body| body.min().abs().max_element() < 150.0));
    }
}

#[test]
fn a_heap_fills_a_shaft_or_a_tunnel() {
    for [width, height] in [[3, 200], [200, 2]] {
        let mut scene = space();
        scene.add_each(2, |i| Body::fixed([i * f64::from(width + 1) - 1.0, 0.0], [1, height]));
        scene.add_each(2, |i| Body::fixed([0.0, i * f64::from(height + 1) - 1.0], [width, 1]));
        scene.add_each(300, |_| cube(1, 1));
        untangle(&mut scene, 5);
    }
}

/// Walls around 0 to 4 on each axis, of which it gives the one on the right, and 300 bodies inside.
fn closet() -> (Scene, BodyId, Vec<BodyId>) {
    let mut scene = space();
    scene.add_each(2, |i| Body::fixed([-1.0, i * 5.0 - 1.0], [6, 1]));
    let door = scene.add_each(2, |i| Body::fixed([i * 5.0 - 1.0, 0.0], [1, 4]))[1];
    let heap = scene.add_each(300, |_| cube(1.3, 2.1));
    (scene, door, heap)
}

#[test]
fn a_heap_with_no_room_fills_what_there_is_and_comes_out_when_a_wall_goes() {
    let (mut scene, door, heap) = closet();
    scene.run_loosely(40);
    let places = BTreeSet::from_iter(heap.iter().map(|&id| scene.min(id).map(|at| (at * 10.0) as i32)));
    assert_eq!(places.len(), 16 + 1);
    assert!(places.iter().flatten().all(|at| (0..=30).contains(at)));
    assert!(heap.iter().all(|&id| scene.at(id).to_body().time_scale == 1.0 && !scene.at(id).is_suspended()));

    scene.remove(door).unwrap();
    untangle(&mut scene, 16);
    scene.run(1);
    let walls =
        Vec::from_iter(scene.bodies().filter(|body| body.kind() == Kind::Static).map(|body| body.id()));
    walls.into_iter().for_each(|wall| scene.remove(wall).unwrap());
    heap.iter().for_each(|&id| scene.set_velocity(id, [60, 0]).unwrap());
    scene.run(1);
    assert_eq!(scene.moved().count(), heap.len());
}

#[test]
fn a_body_that_is_taken_out_of_a_jammed_heap_moves_again() {
    let (mut scene, _, heap) = closet();
    scene.run_loosely(3);
    let last = *heap.last().unwrap();
    scene.teleport(last, [50, 50]).unwrap();
    scene.set_velocity(last, [60, 0]).unwrap();
    scene.run_loosely(3);
    assert!(scene.min(last)[0] >= 52.0);
}

#[test]
fn a_jammed_heap_goes_on_alike_from_a_snapshot() {
    let (mut scene, ..) = closet();
    scene.run_loosely(5);
    let mut copy = World::from_snapshot(&scene.snapshot()).unwrap();
    for _ in 0..40 {
        scene.step();
        copy.step();
        assert_eq!(scene.hash(), copy.hash());
    }
}

#[test]
fn a_heap_spreads_alike_in_any_spawn_order() {
    let ends = [false, true].map(|reversed| {
        let mut scene = ground();
        scene.add_each(200, |i| cube(0, 0).mass(1.0 + if reversed { 199.0 - i } else { i }));
        untangle(&mut scene, 2);
        let ends = Vec::from_iter(scene.bodies().skip(1).map(|body| body.min()));
        if reversed { ends.into_iter().rev().collect() } else { ends }
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn sleep_changes_nothing_in_a_jam() {
    for seed in 0..20 {
        let mut scenes = [true, false].map(|sleep| {
            let (mut scene, mut rng) = (Scene::new(World::builder().sleep(sleep)), Rng::with_seed(seed));
            scene.add_each(2, |i| Body::fixed([-1.0, i * 9.0 - 1.0], [10, 1]));
            scene.add_each(2, |i| Body::fixed([i * 9.0 - 1.0, 0.0], [1, 8]));
            let mut pair = |least: f64, span: f64| [(); 2].map(|()| least + span * rng.f64());
            scene.add_each(150, |_| Body::dynamic(pair(0.0, 6.5), pair(0.5, 1.0)));
            scene
        });
        scenes.iter_mut().for_each(|scene| scene.run_loosely(50));
        assert_eq!(scenes[0].hash(), scenes[1].hash(), "seed {seed}");
    }
}

#[test]
fn a_heap_leaves_a_giant_and_a_body_that_nothing_pushes_where_they_are() {
    let (mut scene, mut rng) = (space(), Rng::with_seed(1));
    let giant = scene.add(Body::dynamic([0, 0], [100, 100]).mass(1e9));
    scene.add_each(200, |_| Body::dynamic([rng.f64() * 99.0, rng.f64() * 99.0], [0.1, 0.1]));
    scene.add_each(200, |_| cube(200, 0));
    let post = scene.add(cube(200.5, 0.5).pushable(false));
    untangle(&mut scene, 10);
    assert_eq!(scene.min(post), [200.5, 0.5]);
    assert!(scene.at(giant).min().abs().max_element() < 1.0);
}
