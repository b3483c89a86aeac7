//! The keys for carrying, attaching, slowing and bumping.

use jostle::Body;
use jostle_scene::Scene;
use serde_json::{Value, json};

use crate::support::{ACTION, body, play, scene, unit, written};

#[test]
fn each_key_reaches_the_world() {
    let scene = Scene::parse(ACTION).unwrap();
    let hero = Body::dynamic([0, 0], [1, 1]).velocity([60, 0]).inherit().time_scale(0.5).max_eject(0.25);
    assert_eq!(body(&scene, "hero"), hero);
    assert_eq!(body(&scene, "sword").attach, scene.director.names().id("hero"));
    assert_eq!(body(&scene, "boar"), Body::dynamic([-9, 0], [2, 1]).rideable());
    assert_eq!(body(&scene, "bumper"), Body::fixed([0, 4], [1, 1]).restitution(4));
}

#[test]
fn each_key_is_written_as_it_was_read() {
    let text = written(&Scene::parse(ACTION).unwrap());
    let [mut given, file] = [ACTION, &text].map(|text| serde_json::from_str::<Value>(text).unwrap());
    for index in [0, 2] {
        given["bodies"][index]["velocity"] = json!([0, 0]);
    }
    assert_eq!(file["bodies"], given["bodies"]);
    assert_eq!(written(&Scene::parse(&text).unwrap()), text);
}

#[test]
fn a_body_follows_one_that_comes_later_in_the_file() {
    let mut scene = Scene::parse(ACTION).unwrap();
    play(&mut scene, 4);
    assert_eq!((body(&scene, "hero").min.x, body(&scene, "sword").min.x), (2.0, 3.0));
}

#[test]
fn an_attachment_waits_through_a_snapshot_for_a_body_that_the_script_spawns() {
    let follower = |name, x| unit(name, x, json!({"kind": "kinematic", "attach": "hero"}));
    let script = json!([
        {"tick": 2, "do": "set", "body": "quitter", "attach": null},
        {"tick": 4, "do": "spawn", "body": unit("hero", 9, json!({"velocity": [60, 0]}))},
    ]);
    let mut scene = scene(json!([follower("sword", 0), follower("quitter", 3)]), script);
    play(&mut scene, 3);
    let mut scene = Scene::from_snapshot(&scene.snapshot()).unwrap();
    play(&mut scene, 2);
    assert_eq!((body(&scene, "sword").min.x, body(&scene, "quitter").min.x), (2.0, 3.0));
}

#[test]
fn a_removed_leader_is_not_written() {
    let bodies =
        json!([unit("sword", 0, json!({"kind": "kinematic", "attach": "hero"})), unit("hero", 2, json!({}))]);
    let mut scene = scene(bodies, json!([{"tick": 1, "do": "remove", "body": "hero"}]));
    play(&mut scene, 1);
    assert_eq!(body(&Scene::parse(&written(&scene)).unwrap(), "sword").attach, None);
}

#[test]
fn null_clears_a_key_and_the_others_stay() {
    let sword = unit("sword", 0, json!({"kind": "kinematic", "attach": "hero", "time_scale": 2}));
    let hero = unit("hero", 2, json!({"max_eject": 1, "inherit": true}));
    let script = json!([
        {"tick": 1, "do": "set", "body": "sword", "attach": null},
        {"tick": 1, "do": "set", "body": "hero", "max_eject": null},
    ]);
    let mut scene = scene(json!([sword, hero]), script);
    play(&mut scene, 1);
    assert_eq!(body(&scene, "sword"), Body::kinematic([0, 0], [1, 1]).time_scale(2));
    assert_eq!(body(&scene, "hero"), Body::dynamic([2, 0], [1, 1]).inherit());
}

#[test]
fn a_query_skips_one_way_bodies_only_if_it_asks_to() {
    let answers = play(&mut Scene::parse(ACTION).unwrap(), 1);
    assert_eq!(answers[0], json!([["bumper", "ledge"], ["bumper", "ledge"], ["bumper"]]));
}

#[test]
fn a_query_that_is_yet_to_run_keeps_one_ways_in_a_snapshot() {
    let mut scene = Scene::parse(ACTION).unwrap();
    let mut loaded = Scene::from_snapshot(&scene.snapshot()).unwrap();
    assert_eq!(play(&mut loaded, 1), play(&mut scene, 1));
}
