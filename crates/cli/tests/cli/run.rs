use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, json_lines};

#[test]
fn the_report_has_counts_times_and_a_hash() {
    let folder = Folder::new();
    let report = folder.json("run drop.json --threads 3 --json");
    assert_eq!([&report["bodies"], &report["ticks"], &report["threads"]], [3, 600, 3]);
    assert!(report["step_ms"]["p50"].as_f64() <= report["step_ms"]["max"].as_f64());
    let hash = report["hash"].as_str().unwrap();
    assert_eq!(hash.len(), 16);
    assert!(folder.run("run drop.json --threads 1 --no-sleep")[0].contains(hash));
}

#[test]
fn the_log_has_a_line_for_each_tick() {
    let folder = Folder::new();
    let report = folder.json("run drop.json --ticks 60 --log log --json");
    let log = json_lines(&folder.read("log"));
    assert_eq!((log.len(), &log[59]["tick"], &log[59]["hash"]), (60, &json!(60), &report["hash"]));
    assert_eq!(log[0]["answers"], json!([["crate"]]));
    let (last, event) = (&log[59]["bodies"], &log[59]["events"][0]);
    assert_eq!(
        [&last[1]["min"], &last[1]["touching"], &last[2]["name"]],
        [&json!([0, 0]), &json!(["-y"]), &json!(3)]
    );
    assert_eq!([&event["kind"], &event["body"], &event["other"]], ["ongoing", "crate", "floor"]);
}

#[test]
fn a_stress_scene_written_out_runs_alike() {
    let folder = Folder::new();
    folder.run("run stress:gas --bodies 200 --ticks 0 --out gas.json");
    let hash = |input| folder.json(&format!("run {input} --ticks 30 --json"))["hash"].clone();
    assert_eq!(hash("gas.json"), hash("stress:gas --bodies 200"));
}

#[test]
fn the_trace_has_a_span_for_each_phase() {
    let folder = Folder::new();
    let report = folder.json("run stress:horde --bodies 5000 --ticks 3 --threads 2 --trace trace --json");
    let trace: Vec<Value> = serde_json::from_str(&folder.read("trace")).unwrap();
    let phases = report["phases_ms"].as_object().unwrap().keys().map(String::as_str);
    for name in phases.chain(["step", "chunk"]) {
        assert!(trace.iter().any(|event| event["name"] == name), "no span `{name}`");
    }
}

#[test]
fn bad_arguments_are_named() {
    let folder = Folder::new();
    folder.assert_refused("run absent.json", "absent.json");
    folder.assert_refused("run drop.json --threads 0", "--threads");
    folder.assert_refused("run drop.json --drop 5", "not a map");
    folder.assert_refused("run drop.json --bodies 5", "--bodies");
    folder.assert_refused("run cave.tmx --seed 5", "--seed");
    folder.assert_refused("run drop.json --pixels 100", "--png");
    folder.assert_refused("run stress:soup", "gas, horde");
}

#[test]
fn a_file_cannot_send_control_codes_to_the_terminal() {
    let folder = Folder::new();
    fs::write(folder.path("bad.json"), r#"{"format": 1, "\u001b[2J": 0}"#).unwrap();
    folder.assert_refused("run bad.json", r"\u{1b}[2J");
}
