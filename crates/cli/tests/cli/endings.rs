//! Closed pipes and signals.

#![cfg(unix)]

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::support::Folder;

const FOR_EVER: &str = "--ticks 1000000000000";
const SERVE: &str = "serve drop.json --bind 127.0.0.1:0 --data rooms";

/// Runs a command whose reader has gone before it starts.
fn unread(folder: &Folder, line: &str) -> Output {
    let (_, mut writer) = io::pipe().unwrap();
    // A child that another test is just starting may hold the other end for a moment.
    while writer.write(b"\n").is_ok() {}
    quiet(&mut folder.command(line)).stdout(writer).output().unwrap()
}

fn quiet(command: &mut Command) -> &mut Command {
    command.env("RUST_LOG", "error").env_remove("AGONES_SDK_HTTP_PORT")
}

/// A command in the background, which is killed when dropped.
struct Running(Child);

impl Running {
    fn new(mut command: Command) -> Self {
        Self(quiet(&mut command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn first_line(&mut self) -> String {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    fn wait_until(&mut self, is_ready: impl Fn() -> bool) {
        while !is_ready() {
            assert_eq!(self.0.try_wait().unwrap(), None);
            sleep(Duration::from_millis(1));
        }
    }

    fn send(&self, signal: i32) {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.0.id())]).status().unwrap();
    }

    /// The signal must end it, without a word.
    #[track_caller]
    fn assert_dies_of(mut self, signal: i32) {
        self.send(signal);
        assert_eq!(io::read_to_string(self.0.stderr.take().unwrap()).unwrap(), "");
        assert_eq!(self.0.wait().unwrap().signal(), Some(signal));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// All that is in the data folder but the server's two lasting marks.
fn saved_rooms(folder: &Folder) -> Vec<String> {
    let files = fs::read_dir(folder.path("rooms")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".lock" && name != ".initialised").collect()
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let folder = Folder::new();
    folder.run("run drop.json --record tape");
    let streams =
        ["log", "record", "trace"].map(|flag| format!("run stress:gas --bodies 9 {FOR_EVER} --{flag} -"));
    let files = ["out", "save", "png", "gif"]
        .map(|flag| format!("run stress:gas --bodies 2000 --ticks 20 --{flag} -"));
    let others = [
        "--help",
        "run drop.json",
        "import cave.tmx --solid layer:Ground",
        "replay tape",
        "replay tape --save -",
        "diff drop.json drop.json",
        "bench",
        "bench --bodies 9 --json",
        "completions bash",
        SERVE,
    ];
    for line in streams.iter().chain(&files).map(String::as_str).chain(others) {
        let output = unread(&folder, line);
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert_eq!((folder.new_files(), saved_rooms(&folder)), (2, vec!["main.room".into()]));
}

#[test]
fn a_closed_pipe_hides_neither_a_difference_nor_a_lost_file() {
    let folder = Folder::new();
    let output = unread(&folder, &format!("run drop.json {FOR_EVER} --log - --out last.json"));
    assert_eq!((output.status.code(), folder.new_files()), (Some(1), 0));
    assert!(String::from_utf8(output.stderr).unwrap().contains("last.json"));

    folder.run("run drop.json --save later");
    assert_eq!(unread(&folder, "diff drop.json later").status.code(), Some(1));
}

#[test]
fn a_signal_leaves_the_old_files_and_no_others() {
    for signal in [SIGINT, SIGTERM] {
        let folder = Folder::new();
        fs::write(folder.path("log"), "kept").unwrap();
        let mut run =
            Running::new(folder.command(&format!("run drop.json {FOR_EVER} --log log --trace a --gif b")));
        run.wait_until(|| folder.new_files() == 4);
        run.assert_dies_of(signal);
        assert_eq!((folder.read("log").as_str(), folder.new_files()), ("kept", 1));
    }
}

#[test]
fn under_nohup_a_run_outlives_a_hang_up_and_still_tidies_up() {
    let folder = Folder::new();
    let mut run = Running::new(
        folder.shell(&format!(r#"exec nohup "$JOSTLE" run drop.json {FOR_EVER} --out a </dev/null"#)),
    );
    run.wait_until(|| folder.new_files() == 1);
    run.send(SIGHUP);
    sleep(Duration::from_millis(50));
    run.assert_dies_of(SIGTERM);
    assert_eq!(folder.new_files(), 0);
}

#[test]
fn ctrl_c_saves_a_server_that_bots_have_left() {
    let folder = Folder::new();
    let mut server = Running::new(folder.command(SERVE));
    let load = format!("load {} --clients 2", server.first_line());
    let output = unread(&folder, &format!("{load} --seconds 0.1"));
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    server.send(SIGINT);
    assert!(server.0.wait().unwrap().success());
    assert_eq!(saved_rooms(&folder), ["main.room"]);
}
