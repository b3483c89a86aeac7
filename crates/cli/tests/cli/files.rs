use std::fs;

use crate::support::Folder;

const FOR_EVER: &str = "run drop.json --ticks 1000000000000";

#[test]
fn a_run_that_fails_midway_leaves_the_old_files() {
    let folder = Folder::new();
    let script = r#"{"tick": 5, "do": "impulse", "body": "crate", "impulse": [1e300, 0]},"#;
    fs::write(
        folder.path("drop.json"),
        folder.read("drop.json").replace("[{\"tick", &format!("[{script}{{\"tick")),
    )
    .unwrap();
    fs::write(folder.path("log"), "kept").unwrap();
    folder.assert_refused(
        "run drop.json --log log --out a --gif b --trace c",
        "tick 5: `impulse` of body \"crate\"",
    );
    assert_eq!((folder.read("log").as_str(), folder.new_files()), ("kept", 1));
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.assert_refused(&format!("{FOR_EVER} --log log --out absent/out"), "absent/out");
    folder.assert_refused(&format!("{FOR_EVER} --out absent/"), "folder");
    folder.assert_refused(&format!("{FOR_EVER} --out ."), "cannot write .");
    folder.assert_refused(&format!("{FOR_EVER} --out same --png ./same"), "another flag");
    assert_eq!(folder.new_files(), 0);
}

#[test]
fn a_dash_takes_standard_output_from_the_summary() {
    assert_eq!(Folder::new().json("run drop.json --out -")["format"], 1);
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through() {
    let folder = Folder::new();
    fs::write(folder.path("real"), "old").unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.run("run drop.json --ticks 1 --out link");
    assert!(folder.path("link").is_symlink() && folder.read("real").contains("crate"));
}
