use jostle_scene::Scene;
use jostle_scene::json::{Answer, Command, Event};
use serde_json::{Value, json};

use crate::support::{GRIDS, TERRAIN, body, play};

/// The answer as JSON, or the error. Both the command and the answer must read back as they are written.
fn apply(scene: &mut Scene, command: Value) -> Result<Value, String> {
    let command: Command = serde_json::from_value(command).map_err(|error| error.to_string())?;
    assert_eq!(serde_json::from_value::<Command>(json!(command)).unwrap(), command);
    let answer = json!(scene.director.apply(&mut scene.world, &command).map_err(|error| error.to_string())?);
    assert_eq!(json!(serde_json::from_value::<Answer>(answer.clone()).unwrap()), answer);
    Ok(answer)
}

fn written(scene: &Scene) -> String {
    let mut file = Vec::new();
    scene.write(&mut file).unwrap();
    String::from_utf8(file).unwrap()
}

#[test]
fn grids_are_written_as_they_were_read_and_keep_their_names_in_a_snapshot() {
    let scene = Scene::parse(GRIDS).unwrap();
    assert_eq!(written(&scene), GRIDS);
    assert_eq!(written(&Scene::from_snapshot(&scene.snapshot()).unwrap()), GRIDS);
}

#[test]
fn a_written_scene_numbers_its_grids_afresh() {
    let mut scene = Scene::parse(GRIDS).unwrap();
    apply(&mut scene, json!({"do": "remove_grid", "grid": "ground"})).unwrap();
    let again = Scene::parse(&written(&scene)).unwrap();
    let ignored = again.world.bodies().next().unwrap().to_body().ignore.unwrap();
    assert_eq!(again.director.names().refer(ignored), "0[5,0]".into());
}

#[test]
fn hits_and_events_say_which_cell_and_its_name_can_be_given_back() {
    let mut scene = Scene::parse(GRIDS).unwrap();
    scene.step().unwrap();
    let event = json!(Event::new(&scene.world.events().next().unwrap(), scene.director.names()));
    assert_eq!(
        (&event["other"], &event["cell"]),
        (&json!("ground[0,-1]"), &json!({"grid": "ground", "at": [0, -1]}))
    );

    let hit = apply(&mut scene, json!({"do": "ray", "from": [-3.5, 4], "to": [-3.5, -4]})).unwrap();
    assert_eq!((&hit["cell"]["at"], &hit["user"]), (&json!([-4, -1]), &json!(7)));
    apply(&mut scene, json!({"do": "remove", "body": hit["body"]})).unwrap();
    let found = apply(&mut scene, json!({"do": "overlap", "min": [-4, -2], "size": [1, 2]}));
    assert_eq!(found, Ok(json!(["ground[-4,-2]"])));
}

#[test]
fn commands_add_fill_read_and_rest() {
    let mut scene = Scene::parse(GRIDS).unwrap();
    let mut apply = |command| apply(&mut scene, command).unwrap();
    let grid = json!({"name": "back", "cell": [1, 1], "kinds": [{}], "fills": [{"at": [0, 9], "kind": 0}]});
    assert_eq!(apply(json!({"do": "add_grid", "grid": grid})), json!({"grid": "back"}));
    assert_eq!(apply(json!({"do": "add_cell_kind", "grid": 2, "kind": {"friction": 0}})), json!({"kind": 1}));
    apply(json!({"kind": 1.0, "at": [1.0, 9], "count": [2.0, 1], "grid": "back", "do": "SET_CELLS"}));
    apply(json!({"do": "set_cells", "grid": "back", "at": [0, 9], "kind": null}));
    let fills = apply(json!({"do": "get_cells", "grid": "back", "at": [0, 0], "count": [99, 99]}));
    assert_eq!(fills, json!([{"at": [1, 9], "count": [2, 1], "kind": 1}]));
    apply(json!({"do": "suspend_region", "min": [-5, -5], "size": [10, 10]}));
    apply(json!({"do": "resume_region", "min": [100, 0], "size": [32, 32]}));
    assert_eq!(Vec::from_iter(scene.world.bodies().map(|body| body.is_suspended())), [true, false]);
}

#[test]
fn a_bad_command_names_its_cause_and_changes_nothing() {
    let mut scene = Scene::parse(GRIDS).unwrap();
    scene.step().unwrap();
    let before = scene.snapshot();
    let cells = |keys: Value| {
        let mut command = json!({"do": "set_cells", "grid": "ground", "at": [0, 0], "kind": 0});
        keys.as_object().unwrap().iter().for_each(|(key, value)| command[key] = value.clone());
        command
    };
    let fills = json!([{"at": [0, 0], "kind": 0}, {"at": [0, 0], "kind": 1}]);
    for (command, cause) in [
        (cells(json!({"grid": "sky"})), r#"there is no grid "sky""#),
        (cells(json!({"at": [0.5, 0]})), "expected a whole column or row"),
        (cells(json!({"count": 3})), "must be [columns, rows]"),
        (cells(json!({"count": [-1, 1]})), "a whole number from 0"),
        (cells(json!({"kind": "static"})), "must be an index"),
        (cells(json!({"kind": 3})), "there is no kind 3"),
        (cells(json!({"size": [1, 1]})), "does not take the key `size`"),
        (json!({"do": "set_cells", "grid": 0, "at": [0, 0]}), "`kind` is missing"),
        (json!({"do": "set", "body": "hero", "kind": 1}), "a body's `kind` is one of"),
        (json!({"do": "add_grid", "grid": {"name": "ground", "cell": [1, 1]}}), "is taken"),
        (json!({"do": "add_cell_kind", "grid": 0, "kind": {"center": [0.5, 0.25]}}), "needs a `size`"),
        (
            json!({"do": "add_cell_kind", "grid": 0, "kind": {"min": [-0.5, 0]}}),
            "min in its cell, on x, must be from 0.0",
        ),
        (json!({"do": "add_grid", "grid": {}}), "needs a `cell`"),
        (
            json!({"do": "add_grid", "grid": {"cell": [1, 1], "kinds": [{}], "fills": fills}}),
            "fills[1]: there is no kind 1",
        ),
        (json!({"do": "add_cell_kind", "grid": 0, "kind": {"ignore": "nobody"}}), "there is no body"),
        (json!({"do": "add_cell_kind", "grid": 0, "kind": {"kind": "kinematic"}}), "kinematic"),
    ] {
        let error = apply(&mut scene, command).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(scene.snapshot(), before);
}

#[test]
fn a_fault_in_a_file_is_traced_to_its_line() {
    let script = r#""script": [{"tick": 1, "do": "remove_grid", "grid": "sky"}], "bodies""#;
    for (from, to, key, line) in [
        (r#""kind":1}"#, r#""kind":3}"#, "grids[0].fills[1]", 17),
        ("[0,0.75]", "[0,0.8]", "grids[0].kinds[1]", 12),
        (r#""at":[5,0]"#, r#""at":[5.5,0]"#, "grids[1].fills[0].at[0]", 26),
        ("[32,32]", "[0,32]", "suspended[0]", 5),
        (r#""bodies""#, script, "script[0]", 29),
    ] {
        let error = Scene::parse(&GRIDS.replace(from, to)).unwrap_err();
        assert_eq!((&*error.key, error.position.unwrap().0), (key, line), "{error}");
    }
}

#[test]
fn a_script_builds_a_hill_and_takes_it_away() {
    let mut scene = Scene::parse(TERRAIN).unwrap();
    assert!(play(&mut scene, 39).iter().all(|answers| answers == &json!([])));
    assert_eq!([body(&scene, "walker").min.y, body(&scene, "ball").min.y], [1.0, 2.0]);
    assert_eq!(play(&mut scene, 2)[0], json!([[{"at": [-1, 0], "count": [1, 1], "kind": 1}]]));
    assert!(body(&scene, "walker").min.y < 1.0 && body(&scene, "ball").min.y < 2.0);
}

#[test]
fn a_script_may_name_a_cell_that_it_fills() {
    let text = json!({
        "format": 1,
        "bodies": [{"name": "ghost", "min": [0, 0], "size": [1, 1], "ignore": "late[7,7]"}],
        "script": [
            {"tick": 1, "do": "add_grid", "grid": {"name": "late", "cell": [1, 1], "kinds": [{}]}},
            {"tick": 2, "do": "set_cells", "grid": "late", "at": [7, 7], "count": [2, 1], "kind": 0},
            {"tick": 2, "do": "remove", "body": "0[8,7]"},
        ],
    });
    let mut scene = Scene::parse(&text.to_string()).unwrap();
    play(&mut scene, 2);
    assert_eq!(body(&scene, "ghost").ignore.unwrap().cell().unwrap().at, [7, 7]);
    assert_eq!(scene.world.grids()[0].len(), 1);
    assert!(Scene::parse(&text.to_string().replace("late[", "never[")).is_err());
}
