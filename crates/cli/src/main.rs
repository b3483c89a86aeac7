//! The `jostle` command.

mod commands;
mod effort;
mod input;
mod map;
mod output;
mod recorders;
mod remarks;
mod report;
mod runner;
mod signal;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    signal::survive_file_size_limit();
    match commands::Cli::parse().run() {
        Err(error) if !terminal::is_closed_pipe(&error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
