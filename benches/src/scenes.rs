//! From stress scenes to the things that are timed.

use jostle::{Aabb, Body, World, WorldBuilder};
use jostle_scene::stress::Stress;

/// Every benchmark uses this one, as `jostle bench` does by default.
pub const SEED: u64 = 1;

/// About what a body needs around it to be sure of its next move.
const PADDING: f64 = 0.3;

/// Sets up a world that does all its work on every step.
pub fn sleepless() -> WorldBuilder {
    World::builder().sleep(false)
}

/// A world of the scene's bodies.
pub fn build(scene: &Stress, builder: WorldBuilder) -> World {
    scene.build(builder).expect("stress scenes are valid")
}

/// Input for a broadphase. A scene's bodies start apart, so without padding few would meet.
pub fn padded_boxes(scene: &Stress) -> Vec<Aabb> {
    let padded = |body: &Body| Aabb::from_min(body.min - PADDING, body.size + 2.0 * PADDING);
    scene.bodies.iter().map(|body| padded(body).expect("stress scenes are in range")).collect()
}
