//! The commands that `--help` and the manual show.

#![cfg(unix)]

use std::fs;

use crate::support::Folder;

/// Runs are cut short. `serve` and `load` name fixed ports, so their flags are only parsed.
const JOSTLE: &str = r#"
set -eo pipefail
jostle() {
    local words=() last=
    for word; do
        if [[ $last == --ticks ]]; then words+=(2); else words+=("$word"); fi
        last=$word
    done
    case $1 in
        run | bench) [[ $* == *--ticks* ]] || words+=(--ticks 2) ;;
        serve | load) words+=(--help) ;;
    esac
    "$JOSTLE" "${words[@]}"
}
"#;

/// Runs them in order, beside the files that they name.
#[track_caller]
fn assert_run<'a>(examples: impl Iterator<Item = &'a str>) {
    let folder = Folder::new();
    for (fixture, name) in
        [("drop.json", "scene.json"), ("cave.tmx", "level.tmx"), ("world.ldtk", "world.ldtk")]
    {
        fs::copy(format!("tests/fixtures/{fixture}"), folder.path(name)).unwrap();
    }
    for name in [".zfunc", ".config/fish/completions"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    let examples: Vec<_> = examples.filter(|line| line.contains("jostle ")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        // A wide gap parts a command from its description.
        let example = example.trim().split("  ").next().unwrap();
        let output = folder.shell(&format!("{JOSTLE}{example}")).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && !notes.contains("error"), "{example}: {notes}");
    }
}

/// The help of the command, and then that of each subcommand.
fn helps() -> Vec<String> {
    let help = |line: &str| Folder::new().run(line)[0].clone();
    let top = help("help");
    let listed =
        top.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    let mut helps: Vec<_> =
        listed.filter(|&name| name != "help").map(|name| help(&format!("{name} --help"))).collect();
    helps.insert(0, top);
    helps
}

#[test]
fn each_help_ends_with_examples_that_work() {
    for help in helps() {
        assert_run(help.split_once("Examples:\n").expect(&help).1.lines());
    }
}

#[test]
fn the_examples_in_the_manual_work() {
    for page in ["../../docs/command-line.md", "README.md"] {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        assert_run(blocks.flat_map(str::lines).filter(|line| !line.starts_with("cargo ")));
    }
}
