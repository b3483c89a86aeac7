//! One module for each subcommand, with its `Args` and its `main`.

mod bench;
mod completions;
mod diff;
mod import;
mod load;
mod replay;
mod run;
mod serve;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// A deterministic 2D physics world for axis-aligned boxes.
#[derive(Parser)]
#[command(
    name = "jostle",
    version,
    after_help = "\
Examples:
  jostle serve                                      # a demo to play in the browser
  jostle bench                                      # times the stress scenes
  jostle run stress:pile --gif pile.gif             # draws one of them
  jostle run scene.json --ticks 120 --log a.jsonl   # runs a scene, and logs each tick
  jostle run level.tmx --drop 200 --png a.png       # drops boxes into a Tiled or LDtk level
  jostle import level.tmx > level.json              # turns a level into a scene"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene file, a snapshot, a Tiled or LDtk map, or a stress scene
    Run(Box<run::Args>),
    /// Print a Tiled or LDtk map as a scene file
    Import(import::Args),
    /// Play a recording, and name the first tick that differs from it
    Replay(replay::Args),
    /// Name the bodies and fields in which two snapshots differ
    Diff(diff::Args),
    /// Time the stress scenes
    Bench(bench::Args),
    /// Host rooms for players over WebSocket, with a viewer; without a file, a demo
    Serve(Box<serve::Args>),
    /// Play bots against a server, and report how it held up
    Load(load::Args),
    /// Print the script with which a shell completes these commands and flags
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            Command::Run(args) => run::main(&args),
            Command::Import(args) => import::main(&args),
            Command::Replay(args) => replay::main(&args),
            Command::Diff(args) => diff::main(&args),
            Command::Bench(args) => bench::main(&args),
            Command::Serve(args) => serve::main(&args),
            Command::Load(args) => load::main(&args),
            Command::Completions(args) => completions::main(&args, Self::command()),
        }
    }
}
