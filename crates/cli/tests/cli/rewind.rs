//! Saving, recording, replaying and comparing.

use std::fs;

use serde_json::json;

use crate::support::Folder;

fn with_scene() -> Folder {
    let folder = Folder::new();
    let scene = json!({
        "format": 1,
        "gravity": [0, -30],
        "bodies": [
            {"name": "floor", "kind": "static", "min": [-50, -1], "size": [100, 1]},
            {"name": "hero", "min": [0, 1], "size": [1, 2], "events": true},
        ],
        "script": [
            {"tick": 5, "until": 90, "do": "set_velocity", "body": "hero", "velocity": [4, null]},
            {"tick": 70, "do": "spawn", "body": {"name": "crate", "min": [6, 0], "size": [1, 1]}},
            {"tick": 80, "do": "overlap", "min": [0, 0], "size": [20, 1]},
        ],
    });
    fs::write(folder.path("walk.json"), scene.to_string()).unwrap();
    folder
}

#[test]
fn a_saved_run_goes_on_with_its_names_and_script() {
    let folder = with_scene();
    let [whole, _] = folder.run("run walk.json --ticks 100 --log -");
    let [first, _] = folder.run("run walk.json --ticks 40 --log - --save saved");
    let [second, _] = folder.run("run saved --ticks 60 --log - --save saved --no-sleep");
    assert_eq!(first + &second, whole);
}

#[test]
fn a_recorded_run_replays() {
    let folder = with_scene();
    let hash = &folder.json("run walk.json --ticks 150 --record tape --json")["hash"];
    let summary = folder.json("replay tape --json --no-sleep --threads 2");
    assert_eq!(summary, json!({"bodies": 3, "ticks": 150, "hash": hash, "complete": true}));
    assert_eq!(folder.json("replay tape --json --ticks 150"), summary);
    assert_eq!(folder.json("replay tape --json --ticks 149")["complete"], false);

    folder.run("replay tape --ticks 75 --save replayed");
    folder.run("run walk.json --ticks 75 --save run");
    assert_eq!(folder.run("diff replayed run"), ["", ""]);
}

/// In it a body is trapped at a doorway, which later versions of the step take it through.
#[test]
fn a_recording_by_an_older_step_can_be_played_to_its_end() {
    let folder = Folder::new();
    fs::copy("tests/fixtures/step-1.recording", folder.path("tape")).unwrap();
    folder.assert_refused("replay tape", "Add --to-end");
    let summary = folder.json("replay tape --to-end --json");
    assert_eq!([&summary["ticks"], &summary["first_difference"]], [30, 10]);
}

#[test]
fn diff_names_bodies_and_fields() {
    let folder = with_scene();
    folder.run("run walk.json --ticks 69 --save before");
    folder.run("run walk.json --ticks 70 --save after");
    let output = folder.command("diff before after").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for line in ["tick: 69 != 70", "body 2 \"hero\": min: [", "body 3 \"crate\": exists: false != true"] {
        assert!(text.contains(line), "`{line}` is missing from: {text}");
    }
    assert!(!text.contains("floor"));
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let folder = with_scene();
    folder.run("run walk.json --ticks 100 --save saved --record tape");
    folder.assert_refused("run tape", "this is a recording");
    folder.assert_refused("replay saved", "cannot read the recording");
    folder.assert_refused("replay missing", "missing");
    for (verb, name) in [("run", "saved"), ("replay", "tape")] {
        let mut bytes = fs::read(folder.path(name)).unwrap();
        fs::write(folder.path("cut"), &bytes[..bytes.len() - 1]).unwrap();
        folder.assert_refused(&format!("{verb} cut"), "truncated");
        bytes[40] ^= 1;
        fs::write(folder.path("worn"), bytes).unwrap();
        folder.assert_refused(&format!("{verb} worn"), "damaged");
    }
}

#[test]
fn a_cut_recording_gives_its_sizes_and_saves_nothing() {
    let folder = with_scene();
    folder.run("run walk.json --ticks 200 --record tape");
    let bytes = fs::read(folder.path("tape")).unwrap();
    let (found, needed) = (bytes.len() - 5, bytes.len());
    fs::write(folder.path("cut"), &bytes[..found]).unwrap();
    fs::write(folder.path("kept"), "old").unwrap();
    folder.assert_refused("replay cut --save kept", &format!("{found} bytes where {needed} are needed"));
    assert_eq!(folder.read("kept"), "old");
}

#[test]
fn a_changed_version_or_length_may_be_damage() {
    let folder = with_scene();
    folder.run("run walk.json --ticks 1 --save saved");
    for at in [9, 15] {
        let mut bytes = fs::read(folder.path("saved")).unwrap();
        bytes[at] ^= 1;
        fs::write(folder.path("worn"), bytes).unwrap();
        folder.assert_refused("run worn", "damaged");
    }
}
