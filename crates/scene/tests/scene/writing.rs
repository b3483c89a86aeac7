use jostle_scene::Scene;
use serde_json::{Value, json};

use crate::support::{FORMAT_1, play, scene, unit, written};

#[test]
fn a_written_scene_reads_back_exactly() {
    let mut scene = Scene::parse(FORMAT_1).unwrap();
    play(&mut scene, 7);
    let again = Scene::parse(&written(&scene)).unwrap();
    let bodies = |scene: &Scene| scene.world.bodies().map(|body| body.to_body()).collect::<Vec<_>>();
    assert_eq!(bodies(&again), bodies(&scene));
    assert_eq!(written(&again), written(&scene));
}

#[test]
fn only_keys_that_differ_from_the_default_are_written() {
    let zone = unit("zone", 3, json!({"kind": "static", "sensor": true}));
    let scene = scene(json!([unit("a", 0, json!({"mass": 1, "events": false})), zone]), json!([]));
    let file: Value = serde_json::from_str(&written(&scene)).unwrap();
    assert_eq!(file["bodies"], json!([unit("a", 0, json!({"velocity": [0, 0]})), zone]));
}

#[test]
fn links_to_unnamed_bodies_survive_a_removal() {
    let bodies = json!([unit("gone", 0, json!({})), unit("a", 2, json!({"ignore": 3})), {"min": [4, 0], "size": [1, 1]}]);
    let mut scene = scene(bodies, json!([{"tick": 1, "do": "remove", "body": "gone"}]));
    play(&mut scene, 1);
    assert_eq!(serde_json::from_str::<Value>(&written(&scene)).unwrap()["bodies"][0]["ignore"], 2);
}
