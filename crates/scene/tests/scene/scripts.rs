use jostle_scene::json::{Answer, Event};
use jostle_scene::{CommandError, Scene};
use serde_json::{Value, json};

use crate::support::{CROWDS, FORMAT_1, body, play, scene, unit, written};

#[test]
fn every_command_of_format_1_runs_and_answers() {
    let mut scene = Scene::parse(FORMAT_1).unwrap();
    let answers = play(&mut scene, 20);
    let [ray, ray_all, cast, cast_all, overlap, point, test_move] = &answers[0].as_array().unwrap()[..]
    else {
        panic!("wanted seven answers, got {}", answers[0])
    };
    let hit = json!({"body": "floor", "user": 0, "side": "+y", "normal": [0, 1], "fraction": 0.25, "point": [0.5, 0]});
    assert_eq!(ray, &hit);
    assert_eq!([&ray_all[0]["body"], &ray_all[1]["body"]], ["hero", "floor"]);
    assert_eq!((&cast["fraction"], cast_all), (&json!(0.5), &json!([])));
    assert_eq!((overlap, point), (&json!(["floor", "goal", "hero"]), &json!([7])));
    assert_eq!(test_move[0]["body"], "floor");
    assert_eq!(answers[1], json!([[], true]));
    assert!(answers[2..].iter().all(|answers| answers == &json!([])));
    assert_eq!(json!(serde_json::from_value::<Vec<Answer>>(answers[0].clone()).unwrap()), answers[0]);

    assert_eq!((body(&scene, "bat").chase, body(&scene, "bat").mass), (None, 2.0));
    assert_eq!((scene.world.gravity().y, scene.world.len()), (-20.0, 9));
    assert_eq!(play(&mut scene, 1), [json!([["belt"]])]);
    assert_eq!(json!(scene.director)["script"], json!([]));
}

#[test]
fn commands_of_one_tick_keep_the_order_of_the_file() {
    let script = json!([
        {"tick": 2, "do": "teleport", "body": "a", "min": [9, 0]},
        {"tick": 1, "until": u64::MAX, "do": "point", "at": [9.5, 0.5]},
        {"tick": 2, "do": "teleport", "body": "a", "min": [0, 0]},
    ]);
    let answers = play(&mut scene(json!([unit("a", 0, json!({}))]), script), 3);
    assert_eq!(answers, [json!([[]]), json!([["a"]]), json!([[]])]);
}

fn ambush() -> Scene {
    let chaser = |name, x| unit(name, x, json!({"chase": {"target": "hero", "speed": 1}}));
    let script = json!([
        {"tick": 2, "do": "set", "body": "quitter", "chase": null},
        {"tick": 4, "do": "spawn", "body": unit("hero", 9, json!({}))},
        {"tick": 1, "until": 6, "do": "overlap", "min": [8, 0], "size": [3, 1]},
    ]);
    scene(json!([chaser("wolf", 0), chaser("quitter", 3)]), script)
}

#[test]
fn a_chase_waits_for_a_body_that_the_script_spawns() {
    let mut scene = ambush();
    play(&mut scene, 3);
    assert_eq!(body(&scene, "wolf").velocity.x, 0.0);
    play(&mut scene, 1);
    assert_eq!((body(&scene, "wolf").velocity.x, body(&scene, "quitter").velocity.x), (1.0, 0.0));
}

#[test]
fn a_saved_director_goes_on_from_the_tick_of_its_world() {
    let (mut whole, mut resumed) = (ambush(), ambush());
    for _ in 0..8 {
        resumed.director = serde_json::from_str(&serde_json::to_string(&resumed.director).unwrap()).unwrap();
        assert_eq!((play(&mut resumed, 1), written(&resumed)), (play(&mut whole, 1), written(&whole)));
    }
}

#[test]
fn a_director_as_snapshots_store_it_still_loads() {
    let mut scene = scene(json!([{"min": [0, 0], "size": [1, 1]}]), json!([]));
    scene.director = serde_json::from_str(include_str!("../fixtures/director-1.json")).unwrap();
    play(&mut scene, 2);
    let wolf = body(&scene, "wolf");
    assert_eq!((wolf.velocity.x, wolf.ignore), (1.0, scene.director.names().id("hero")));
}

#[test]
fn a_query_looks_as_far_back_as_the_history_goes() {
    let look = |tick, as_of| json!({"tick": tick, "do": "point", "at": [2.5, 0.5], "as_of": as_of});
    let bodies = [unit("runner", 0, json!({"velocity": [60, 0]}))];
    let text = json!({"format": 1, "history": 3, "bodies": bodies, "script": [look(6, 2), look(7, 2)]});
    let scene = Scene::parse(&text.to_string()).unwrap();
    assert!(written(&scene).contains(r#""history": 3"#));

    let mut scene = Scene::from_snapshot(&scene.snapshot()).unwrap();
    assert_eq!(play(&mut scene, 6)[5], json!([["runner"]]));
    assert!(scene.step().unwrap_err().to_string().contains("tick 2 is not in the history"));
}

#[test]
fn a_body_may_not_chase_or_ignore_itself() {
    for keys in [json!({"ignore": "a"}), json!({"chase": {"target": "a", "speed": 1}})] {
        let text = json!({"format": 1, "bodies": [unit("a", 0, keys)]}).to_string();
        assert!(Scene::parse(&text).unwrap_err().cause.ends_with("itself"));
    }
}

#[test]
fn a_failed_command_names_its_tick_verb_and_body() {
    let script = json!([{"tick": 2, "until": 3, "do": "remove", "body": "a"}]);
    let mut scene = scene(json!([unit("a", 0, json!({}))]), script);
    play(&mut scene, 2);
    assert_eq!(
        scene.step().unwrap_err().to_string(),
        r#"tick 3: `remove` of body "a": there is no body "a""#
    );
}

#[test]
fn a_name_is_free_again_once_its_body_is_removed() {
    let script = json!([
        {"tick": 1, "until": 3000, "do": "remove", "body": "a"},
        {"tick": 1, "until": 3000, "do": "spawn", "body": unit("a", 0, json!({}))},
    ]);
    let mut scene = scene(json!([unit("a", 0, json!({}))]), script);
    play(&mut scene, 3000);
    assert_eq!(scene.director.names().id("a").unwrap().get(), 3001);
    assert!(json!(scene.director.names()).as_array().unwrap().len() < 1100, "old names pile up");
}

#[test]
fn an_event_calls_a_removed_body_by_its_name() {
    let bodies =
        json!([unit("wall", 1, json!({"kind": "static", "events": true})), unit("a", 0, json!({"user": 5}))]);
    let mut scene = scene(bodies, json!([{"tick": 2, "do": "remove", "body": "a"}]));
    play(&mut scene, 2);
    let event = Event::new(&scene.world.events().next().unwrap(), scene.director.names());
    let mut end =
        json!({"kind": "end", "body": "wall", "other": "a", "side": "-x", "user": 0, "other_user": 5});
    assert_eq!(serde_json::from_value::<Event>(end.clone()).unwrap().normal, [0.0; 2]);
    end["normal"] = json!([1, 0]);
    assert_eq!(json!(event), end);
    assert_eq!(serde_json::from_value::<Event>(end).unwrap(), event);
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut scene = scene(json!([unit("a", 0, json!({})), unit("b", 2, json!({}))]), json!([]));
    let before = written(&scene);
    let mut apply =
        |command: Value| scene.director.apply(&mut scene.world, &serde_json::from_value(command).unwrap());
    let rename = json!({"do": "set", "body": 1, "name": "b", "mass": 2});
    assert_eq!(apply(rename), Err(CommandError::NameTaken("b".into())));
    assert_eq!(
        apply(json!({"do": "set", "body": "a", "ignore": "c"})),
        Err(CommandError::NoSuchBody("c".into()))
    );
    assert!(matches!(
        apply(json!({"do": "set", "body": "a", "name": "c", "mass": 0})),
        Err(CommandError::World(_))
    ));
    assert_eq!(written(&scene), before);
}

#[test]
fn set_renames_a_body_or_takes_its_name_away() {
    let script = json!([
        {"tick": 1, "do": "set", "body": "a", "name": "b"},
        {"tick": 2, "do": "set", "body": "b", "name": null},
        {"tick": 1, "until": 2, "do": "point", "at": [0.5, 0.5]},
    ]);
    let answers = play(&mut scene(json!([unit("a", 0, json!({}))]), script), 2);
    assert_eq!(answers, [json!([["b"]]), json!([[1]])]);
}

fn with_history(bodies: Value, script: Value) -> Scene {
    let mut scene = scene(bodies, script);
    scene.world.set_history(10);
    scene
}

#[test]
fn a_query_of_the_past_can_ignore_a_removed_body() {
    let script = json!([
        {"tick": 2, "do": "remove", "body": "a"},
        {"tick": 4, "do": "spawn", "body": unit("a", 9, json!({}))},
        {"tick": 3, "until": 4, "do": "point", "at": [0.5, 0.5], "as_of": 1, "ignore": "a"},
    ]);
    let mut scene = with_history(json!([unit("a", 0, json!({}))]), script);
    let id = scene.director.names().id("a").unwrap();
    assert_eq!(play(&mut scene, 4)[2..], [json!([[]]), json!([[]])]);

    let ignore = jostle_scene::json::Reference::Id(id);
    let look = json!({"do": "point", "at": [0.5, 0.5], "as_of": 1, "ignore": ignore});
    let answer = scene.director.apply(&mut scene.world, &serde_json::from_value(look).unwrap());
    assert_eq!(json!(answer.unwrap()), json!([]));
}

#[test]
fn names_last_as_long_as_the_history_shows_their_bodies() {
    let bodies: Vec<_> = (0..1100).map(|i| unit(&format!("b{i}"), 2 * i, json!({}))).collect();
    let mut script: Vec<_> =
        bodies.iter().map(|body| json!({"tick": 2, "do": "remove", "body": body["name"]})).collect();
    script.push(json!({"tick": 12, "do": "point", "at": [0.5, 0.5], "as_of": 1}));
    let mut scene = with_history(json!(bodies), json!(script));
    assert_eq!(play(&mut scene, 14)[11], json!([["b0"]]));
    assert_eq!(scene.director.names().id("b0"), None);
}

#[test]
fn a_loaded_scene_says_why_it_has_no_past() {
    let script = json!([{"tick": 3, "do": "point", "at": [0, 0], "as_of": 1}]);
    let mut scene = with_history(json!([]), script);
    play(&mut scene, 2);
    let message = Scene::from_snapshot(&scene.snapshot()).unwrap().step().unwrap_err().to_string();
    assert!(message.contains("a snapshot holds none"), "{message}");
}

#[test]
fn a_soft_chaser_goes_around_and_the_nearest_are_named() {
    let mut scene = Scene::parse(CROWDS).unwrap();
    let answers = play(&mut scene, 1).remove(0);
    assert_eq!(answers[0], json!(["bat", "rat"]));
    assert_eq!(answers[1], json!([{"body": "bat", "user": 0, "distance": 3}]));
    assert_eq!(answers[2], json!([{"body": "wall", "user": 0, "distance": 22.25_f64.sqrt()}]));

    let mut scene = Scene::parse(&written(&scene)).unwrap();
    play(&mut scene, 180);
    let rat = body(&scene, "rat");
    assert!(rat.soft && rat.chase.unwrap().around == Some(0.5) && rat.min.x > 7.0, "{rat:?}");
}
