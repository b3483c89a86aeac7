//! Many bodies put on top of each other.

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
