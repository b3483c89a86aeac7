//! Any bytes under a good checksum are refused, or are a world like any other.
#![no_main]

use jostle::World;
use jostle_fuzz::{envelope, future};
use jostle_scene::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = World::from_snapshot(bytes).map_err(|error| error.to_string());
    let file = envelope::snapshot(bytes);
    if let Ok(world) = World::from_snapshot(&file) {
        future::check(world);
    }
    if let Ok(mut scene) = Scene::from_snapshot(&file) {
        // A script may fail.
        _ = (0..4).try_for_each(|_| scene.step().map(drop));
        let saved = scene.snapshot();
        assert!(Scene::from_snapshot(&saved).expect("a scene's own snapshot loads").snapshot() == saved);
    }
});
