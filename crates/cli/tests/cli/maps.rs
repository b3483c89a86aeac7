use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;

fn bodies(scene: &Value) -> impl Iterator<Item = &Value> {
    scene["bodies"].as_array().unwrap().iter()
}

#[test]
fn import_says_what_it_picked_and_skipped() {
    let folder = Folder::new();
    assert_eq!(folder.run("import cave.tmx")[1], "picked --solid 'layer:Ground'\n");
    assert_eq!(folder.run("import cave.tmx --solid layer:Things")[1], "skipped what is not a box: 1 point\n");
}

#[test]
fn an_imported_scene_has_each_role_and_runs_like_its_map() {
    let folder = Folder::new();
    let map = "cave.tmx --one-way class:plank --sensor class:exit --spawn name:hero";
    folder.run(&format!("import {map} --out cave.json"));
    let scene: Value = serde_json::from_str(&folder.read("cave.json")).unwrap();
    assert!(bodies(&scene).any(|body| body["one_way"] == "-y"));
    assert!(bodies(&scene).any(|body| body["name"] == "hero" && body["min"] == json!([24, 48])));
    assert_eq!(bodies(&scene).filter(|body| body["sensor"] == true).count(), 2);
    let hash = |input| folder.json(&format!("run {input} --ticks 30 --json"))["hash"].clone();
    assert_eq!(hash("cave.json"), hash(map));

    let dropped = format!("{map} --drop 20");
    folder.run(&format!("run {dropped} --ticks 0 --out dropped.json"));
    assert_eq!(hash("dropped.json"), hash(&dropped));
}

#[test]
fn repeated_names_are_numbered() {
    let folder = Folder::new();
    fs::write(folder.path("cave.tmx"), folder.read("cave.tmx").replace("type=\"exit\"", "name=\"hero\""))
        .unwrap();
    let scene = folder.json("import cave.tmx --spawn name:hero");
    assert_eq!(
        bodies(&scene).filter_map(|body| body["name"].as_str()).collect::<Vec<_>>(),
        ["hero", "hero#2"]
    );
}

#[test]
fn dropped_boxes_settle() {
    let scene = Folder::new().json("run cave.tmx --drop 50 --out -");
    let velocities: Vec<_> = bodies(&scene).filter_map(|body| body.get("velocity")).collect();
    assert!(velocities.len() > 40 && velocities.iter().all(|&velocity| velocity == &json!([0, 0])));
}

#[test]
fn too_many_boxes_and_wrong_selectors_are_refused() {
    let folder = Folder::new();
    folder.assert_refused("run cave.tmx --drop 100000", "100000 boxes do not fit");
    folder.assert_refused("import cave.tmx --solid layer:Lava", "layer:Ground");
    folder.assert_refused("import drop.json", "scene file");
}
