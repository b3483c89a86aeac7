//! The `jostle` command.

mod commands;
mod draw;
mod input;
mod log;
mod map;
mod output;
mod recorder;
mod report;
mod runner;
mod terminal;
mod trace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{bench, diff, import, load, replay, run, serve};

/// A deterministic 2D physics world for axis-aligned boxes.
#[derive(Parser)]
#[command(
    name = "jostle",
    version,
    after_help = "\
Examples:
  jostle serve                                     Play a demo in the browser
  jostle bench                                     Time the six stress scenes
  jostle run stress:pile --gif pile.gif            Watch one of them
  jostle run scene.json --ticks 120 --log a.jsonl  Run a scene, and log each tick
  jostle run level.tmx --drop 500 --png a.png      Drop boxes into a Tiled or LDtk level
  jostle import level.tmx > scene.json             Turn a level into a scene"
)]
struct Cli {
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
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(args) => run::main(&args),
        Command::Import(args) => import::main(&args),
        Command::Replay(args) => replay::main(&args),
        Command::Diff(args) => diff::main(&args),
        Command::Bench(args) => bench::main(&args),
        Command::Serve(args) => serve::main(&args),
        Command::Load(args) => load::main(&args),
    };
    match result {
        Err(error) if !terminal::is_closed_pipe(&error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
