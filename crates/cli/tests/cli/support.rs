use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder with the fixtures in it, in which to run the binary.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in ["cave.tmx", "drop.json"] {
            fs::copy(format!("tests/fixtures/{name}"), folder.path(name)).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// How many files there are besides the fixtures.
    pub(crate) fn new_files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count() - 2
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jostle"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// A Bash script, in which `$JOSTLE` is the binary and `~` is this folder.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-c", script]).current_dir(&self.0);
        command.env("JOSTLE", env!("CARGO_BIN_EXE_jostle")).env("HOME", self.0.path());
        command
    }

    /// The standard output and standard error of a command that succeeds.
    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{}", texts[1]);
        texts
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line)[0]).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, line: &str, naming: &str) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {message}", output.status);
        assert!(message.contains(naming), "`{naming}` is missing from: {message}");
    }
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
