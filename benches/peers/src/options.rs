//! The command line.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Parser, value_parser};
use jostle_scene::stress::{self, Recipe};

/// Times jostle, Box2D and Rapier on the same scenes, and prints a Markdown table.
#[derive(Parser)]
pub struct Options {
    /// The scenes to run [default: all]
    #[arg(value_name = "SCENE", value_parser = PossibleValuesParser::new(stress::all().map(|(name, _)| name)))]
    scenes: Vec<String>,
    /// Moving boxes in each scene
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u32).range(1..=4_000_000))]
    pub bodies: u32,
    /// Steps in each round
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    pub ticks: u32,
    /// Threads for each engine
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=32))]
    pub threads: u8,
    /// Turns that each engine gets; its best counts
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Let bodies at rest fall asleep, in every engine
    #[arg(long)]
    pub sleep: bool,
    /// Time pair finding alone, against broccoli
    #[arg(long, conflicts_with = "sleep")]
    pub pairs: bool,
    /// Draw the times as a bar chart
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
}

impl Options {
    pub fn scenes(&self) -> impl Iterator<Item = (&'static str, Recipe)> {
        let is_chosen = |name| self.scenes.is_empty() || self.scenes.iter().any(|chosen| chosen == name);
        stress::all().filter(move |&(name, _)| is_chosen(name))
    }

    pub fn summary(&self) -> String {
        let Self { bodies, ticks, threads, rounds, .. } = self;
        format!("Moving boxes: {bodies}; ticks: {ticks}; threads: {threads}; best of {rounds}.")
    }
}
