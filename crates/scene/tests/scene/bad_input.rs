use std::fs::{self, File};

use jostle_scene::Scene;

#[track_caller]
fn assert_refused(text: &str, naming: &[&str]) {
    let message = Scene::parse(text).unwrap_err().to_string();
    for words in naming {
        assert!(message.contains(words), "`{words}` is missing from: {message}");
    }
}

fn with_keys(keys: &str) -> String {
    format!(
        "{{\"format\": 1, \"bodies\": [\n{{\"name\": \"a\", \"min\": [5, 5], \"size\": [1, 1]}},\n{{{keys}}}]}}"
    )
}

fn with_cue(keys: &str) -> String {
    let bodies = r#"[{"name": "a", "min": [0, 0], "size": [1, 1]}]"#;
    format!("{{\"format\": 1, \"bodies\": {bodies}, \"script\": [\n{{{keys}}}]}}")
}

#[test]
fn a_bad_value_is_placed_by_line_column_and_key() {
    let error = Scene::parse(&with_keys("\"name\": \"é\",\n \"é\": 1")).unwrap_err();
    assert_eq!((error.position, error.key.as_str()), (Some((4, 4)), "bodies[1]"));
    let error = Scene::parse(&with_keys(r#""min": [0, true]"#)).unwrap_err();
    assert_eq!((error.position, error.key.as_str()), (Some((3, 16)), "bodies[1].min[1]"));
}

#[test]
fn a_dynamic_body_may_not_attach_to_one_that_comes_later() {
    let bodies =
        r#"{"min": [0, 0], "size": [1, 1], "attach": "b"}, {"name": "b", "min": [2, 0], "size": [1, 1]}"#;
    assert_refused(&format!(r#"{{"format": 1, "bodies": [{bodies}]}}"#), &["attach", "dynamic"]);
}

#[test]
fn one_ways_is_a_flag_of_queries_only() {
    assert_refused(&with_cue(r#""tick": 1, "do": "point", "at": [0, 0], "one_ways": 0"#), &["one_ways"]);
    assert_refused(
        &with_cue(r#""tick": 1, "do": "move", "body": "a", "by": [1, 0], "one_ways": false"#),
        &["one_ways"],
    );
}

#[test]
fn bad_body_keys_are_named() {
    for (keys, naming) in [
        (r#""veloctiy": [1, 0]"#, "unknown key \"veloctiy\""),
        (r#""mass": 1, "mass": 2"#, "duplicate key `mass`"),
        (r#""mass": null"#, "bodies[1].mass"),
        (r#""mass": -1"#, "bodies[1].mass"),
        (r#""kind": "liquid""#, "liquid"),
        (r#""layer": 4294967296"#, "0 to 4294967295"),
        (r#""layer": 1.5"#, "whole number"),
        (r#""user": 9007199254740993.0"#, "bodies[1].user"),
        (r#""nudge": [0, 0, 0]"#, "[x, y]"),
        (r#""center": [0, 0]"#, "not both"),
        (r#""name": "a""#, "the name \"a\" is taken"),
        (r#""ignore": "nobody""#, "bodies[1].ignore"),
        (r#""chase": {"target": 3, "speed": 1}"#, "never defines a body 3"),
        (r#""chase": {"target": "a", "sped": 1}"#, "sped"),
        (r#""chase": {"target": "a"}"#, "`speed` is missing"),
        (r#""chase": ["a", 1]"#, "`chase` as an object"),
        (r#""chase": {"target": "a", "speed": 1, "around": 0}"#, "around"),
        (r#""chase": {"target": "a", "speed": 1, "around": true}"#, "around"),
        (r#""kind": "static", "soft": true"#, "soft"),
        (r#""kind": "kinematic", "inherit": true"#, "inherit"),
        (r#""kind": "kinematic", "rideable": true"#, "rideable"),
        (r#""kind": "static", "max_eject": 1"#, "max_eject"),
        (r#""kind": "static", "attach": "a""#, "attach"),
        (r#""attach": "a""#, "attach"),
        (r#""attach": "b", "name": "b", "kind": "kinematic""#, "itself"),
        (r#""attach": "nobody", "kind": "kinematic""#, "bodies[1].attach"),
        (r#""inherit": null"#, "bodies[1].inherit"),
        (r#""rideable": 1"#, "bodies[1].rideable"),
        (r#""time_scale": null"#, "bodies[1].time_scale"),
        (r#""time_scale": 16.5"#, "bodies[1].time_scale"),
        (r#""max_eject": -1"#, "bodies[1].max_eject"),
        (r#""restitution": 1.5"#, "bodies[1].restitution"),
        (r#""kind": "static", "restitution": 4.5"#, "bodies[1].restitution"),
    ] {
        assert_refused(&with_keys(&format!(r#""min": [0, 0], "size": [1, 1], {keys}"#)), &["line 3", naming]);
    }
    assert_refused(&with_keys(r#""min": [0, 0]"#), &["bodies[1]", "`size`"]);
    assert_refused(&with_keys(r#""min": [1e300, 0], "size": [1, 1]"#), &["bodies[1].min"]);
}

#[test]
fn bad_commands_are_refused_at_load() {
    for (keys, naming) in [
        (r#""tick": 1, "do": "remove", "body": "nobody""#, "\"nobody\""),
        (r#""tick": 1, "do": "point", "at": [0, 0], "ignore": "nobody""#, "\"nobody\""),
        (r#""tick": 0, "do": "remove", "body": "a""#, "script[0].tick"),
        (r#""tick": 3, "until": 2, "do": "remove", "body": "a""#, "`until`"),
        (r#""do": "remove", "body": "a""#, "`tick` is missing"),
        (r#""tick": 1, "do": "explode""#, "\"explode\""),
        (r#""tick": 1, "do": "move", "body": "a""#, "`by` is missing"),
        (r#""tick": 1, "do": "remove", "body": "a", "mass": 1"#, "does not take the key `mass`"),
        (r#""tick": 1, "do": "within", "at": [0, 0]"#, "`radius` is missing"),
        (r#""tick": 1, "do": "nearest", "at": [0, 0], "count": -1"#, "script[0].count"),
        (r#""tick": 1, "do": "spawn", "body": "a""#, "must be an object"),
        (r#""tick": 1, "do": "spawn", "body": {"min": [0, 0]}"#, "`size`"),
        (r#""tick": 1, "do": "spawn", "body": {"min": 0}"#, "script[0].body.min"),
    ] {
        assert_refused(&with_cue(keys), &["line 2", naming]);
    }
}

#[test]
fn bad_settings_are_named() {
    assert_refused(r#"{"format": 1, "tick_rate": 0}"#, &["tick_rate"]);
    assert_refused(r#"{"format": 1, "gravity": null}"#, &["gravity"]);
    assert_refused(r#"{"format": 1, "bounds": {"min": [0, 0], "size": [0, 1]}}"#, &["bounds", "size"]);
    assert_refused(r#"{"format": 1, "bounds": [[1, 1], [9, 9]]}"#, &["bounds", "a box as an object"]);
    assert_refused(r#"{"format": 1, "bodies": [], "bodies": []}"#, &["duplicate"]);
    assert_refused(r#"{"format": 1, "gravty": [0, 1]}"#, &["gravty"]);
    assert_refused(r#"{"bodies": []}"#, &["format"]);
}

#[test]
fn a_newer_format_is_named_before_its_unknown_keys() {
    assert_refused(r#"{"joints": [], "bodies": 7, "format": 2}"#, &["format 2"]);
}

#[test]
fn what_is_not_a_scene_is_refused() {
    assert_refused(" \n", &["empty"]);
    assert_refused("[1]", &["object"]);
    assert_refused("{\"format\": 1,\n\"bod", &["line 2", "malformed"]);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_refused(&format!(r#"{{"format": 1, "bodies": {deep}}}"#), &["bodies[0]"]);
}

#[test]
fn unreadable_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cave.json");
    let message = || Scene::read(&path).unwrap_err().to_string();
    assert!(message().contains("cave.json"));
    fs::write(&path, b"{\n\"h\xe9ros\": 1}").unwrap();
    assert!(message().contains("line 2, column 3: this is not UTF-8"), "{}", message());
    let mut snapshot = Scene::parse(r#"{"format": 1, "bodies": []}"#).unwrap().snapshot();
    snapshot[3] ^= 1;
    fs::write(&path, snapshot).unwrap();
    assert!(message().contains("damaged snapshot"), "{}", message());
    File::create(&path).unwrap().set_len(513 << 20).unwrap();
    assert!(message().contains("512 MiB"));
}
