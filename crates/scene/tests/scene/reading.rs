use jostle::{Body, Chase, Side};
use jostle_scene::Scene;
use serde_json::{Value, json};

use crate::support::{FORMAT_1, body, play, scene, unit, written};

#[test]
fn every_key_of_format_1_reaches_the_world() {
    let scene = Scene::parse(FORMAT_1).unwrap();
    let id = |name| scene.director.names().id(name).unwrap();
    assert_eq!((scene.world.tick_rate(), scene.world.gravity().y), (50.0, -10.0));
    assert_eq!(scene.world.bounds(), jostle::Aabb::from_min([-100, -100], [200, 200]).ok());

    let hero = Body::dynamic([0, 0], [1, 2]).user(u64::MAX).mass(80).pushable(false).max_speed([20, 40]);
    assert_eq!(body(&scene, "hero"), hero.mask(7).detect(8).down(Side::NegY).nudge([0.25, 0.3]).events());
    let bat = Body::dynamic([-15.25, 7.75], [0.5, 0.5]).gravity_scale(0).damping(0.5);
    let bat = bat.ignore(jostle::BodyId::new(7).unwrap()).chase(Chase::body(id("hero"), 3).acceleration(12));
    assert_eq!(body(&scene, "bat"), bat);
    assert_eq!(body(&scene, "floor"), Body::fixed([-20, -1], [40, 1]).friction(0.25).layer(3));
    assert_eq!(body(&scene, "belt"), Body::fixed([30, -1], [8, 1]).surface_velocity([2, 0]));
    assert_eq!(body(&scene, "ledge").one_way, Some(Side::PosY));
    assert_eq!(body(&scene, "lift"), Body::kinematic([10, 4], [3.0, 0.5]).velocity([0, 1]).carry(false));
    assert!(body(&scene, "goal").sensor && !body(&scene, "goal").events);
}

#[test]
fn defaults_follow_the_kind_and_the_sensor_key() {
    let scene = scene(json!([unit("a", 0, json!({"kind": "static", "sensor": true}))]), json!([]));
    assert_eq!(body(&scene, "a"), Body::fixed([0, 0], [1, 1]).sensor());
}

#[test]
fn other_spellings_read_alike() {
    let outcome = |text: &str| {
        let mut scene = Scene::parse(text).unwrap();
        (play(&mut scene, 20), written(&scene))
    };
    let sorted = serde_json::from_str::<Value>(FORMAT_1).unwrap().to_string();
    let respelled = [
        ("{\n  \"format\": 1", "\u{feff}{\"format\": 1.0"),
        ("\n", "\r\n"),
        ("\"tick\": 2,", "\"tick\": 2.0,"),
        ("\"layer\": 3", "\"l\\u0061yer\": 3e0"),
        ("\"ignore\": 7", "\"ignore\": 7.0"),
        ("static", "Static"),
        ("+y", "+Y"),
        ("set_velocity", "SET_VELOCITY"),
    ];
    for text in respelled.map(|(from, to)| FORMAT_1.replace(from, to)).into_iter().chain([sorted]) {
        assert_ne!(text, FORMAT_1);
        assert_eq!(outcome(&text), outcome(FORMAT_1), "{text}");
    }
}

#[test]
fn a_horde_may_chase_the_last_body_of_the_file() {
    let chaser = |x| json!({"min": [2 * x, 0], "size": [1, 1], "chase": {"target": "hero", "speed": 1}});
    let scene = scene((1..20_000).map(chaser).chain([unit("hero", 0, json!({}))]).collect(), json!([]));
    assert_eq!(scene.world.bodies().filter(|body| body.to_body().chase.is_some()).count(), 19_999);
}
