use jostle::Body;
use jostle_scene::Scene;
use serde_json::{Value, json};

/// Between them these use every key and every command. Files like them must load for as long as format 1 is read.
pub(crate) const FORMAT_1: &str = include_str!("../fixtures/format-1.json");
pub(crate) const CROWDS: &str = include_str!("../fixtures/crowds.json");
pub(crate) const ACTION: &str = include_str!("../fixtures/action.json");
pub(crate) const GRIDS: &str = include_str!("../fixtures/grids.json");
pub(crate) const TERRAIN: &str = include_str!("../fixtures/terrain.json");

pub(crate) fn scene(bodies: Value, script: Value) -> Scene {
    Scene::parse(&json!({"format": 1, "bodies": bodies, "script": script}).to_string()).unwrap()
}

/// A named unit box at `[x, 0]`, with more keys.
pub(crate) fn unit(name: &str, x: i32, mut keys: Value) -> Value {
    (keys["name"], keys["min"], keys["size"]) = (json!(name), json!([x, 0]), json!([1, 1]));
    keys
}

/// The answers of each of the next ticks.
pub(crate) fn play(scene: &mut Scene, ticks: usize) -> Vec<Value> {
    (0..ticks).map(|_| json!(scene.step().unwrap())).collect()
}

pub(crate) fn body(scene: &Scene, name: &str) -> Body {
    scene.world.body(scene.director.names().id(name).unwrap()).unwrap().to_body()
}

pub(crate) fn written(scene: &Scene) -> String {
    let mut file = Vec::new();
    scene.write(&mut file).unwrap();
    String::from_utf8(file).unwrap()
}
