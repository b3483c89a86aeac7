//! `jostle bench`.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use jostle_scene::stress;
use serde::Serialize;

use crate::input::{DEFAULT_BODIES, DEFAULT_SEED, MAX_BODIES, stress_scene};
use crate::report::{Report, Spread};
use crate::runner::Runner;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle bench
  jostle bench pile horde --bodies 100000 --ticks 120
  jostle bench --threads 1 --no-sleep --json")]
pub(crate) struct Args {
    /// The scenes to time [default: all]
    #[arg(value_name = "SCENE", ignore_case = true, value_parser = PossibleValuesParser::new(names()))]
    scenes: Vec<String>,
    /// Moving boxes in each scene
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BODIES)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_BODIES))]
    bodies: u32,
    /// Chooses the scenes' random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    runner: Runner,
    /// Print a line of JSON for each scene
    #[arg(long)]
    json: bool,
}

fn names() -> impl Iterator<Item = &'static str> {
    stress::all().map(|(name, _)| name)
}

#[derive(Serialize)]
struct Row {
    scene: String,
    #[serde(flatten)]
    report: Report,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    let scenes =
        if args.scenes.is_empty() { names().map(String::from).collect() } else { args.scenes.clone() };
    args.runner.effort.in_pool(|| {
        let mut out = io::stdout();
        if !args.json {
            heading(&mut out, args)?;
        }
        let mut rows = Vec::new();
        for scene in scenes.iter().map(|name| name.to_ascii_lowercase()) {
            let report =
                args.runner.play(&scene, &mut stress_scene(&scene, args.bodies, args.seed)?, &mut [])?;
            let row = Row { scene, report };
            if args.json {
                writeln!(out, "{}", serde_json::to_string(&row)?)?;
            } else {
                times(&mut out, &row)?;
                rows.push(row);
            }
        }
        Ok(phases(&mut out, &rows)?)
    })
}

fn heading(out: &mut impl Write, args: &Args) -> io::Result<()> {
    let (bodies, ticks, threads) = (args.bodies, args.runner.ticks, rayon::current_num_threads());
    writeln!(out, "Milliseconds a step. Moving boxes: {bodies}; ticks: {ticks}; threads: {threads}.\n")?;
    writeln!(out, "{:12}{:>9}{:>9}{:>9}{:>9}{:>9}  hash", "scene", "bodies", "mean", "p50", "p99", "max")
}

fn times(out: &mut impl Write, Row { scene, report }: &Row) -> io::Result<()> {
    let Report { bodies, hash, step_ms: Spread { mean, p50, p99, max }, .. } = report;
    writeln!(out, "{scene:12}{bodies:9} {mean:8.3} {p50:8.3} {p99:8.3} {max:8.3}  {hash}")
}

/// The mean of each phase, with a column for each scene.
fn phases(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let mut names = Vec::new();
    for (name, _) in rows.iter().flat_map(|row| &row.report.phases_ms) {
        if !names.contains(name) {
            names.push(*name);
        }
    }
    if names.is_empty() {
        return Ok(());
    }
    write!(out, "\n{:12}", "phase")?;
    rows.iter().try_for_each(|row| write!(out, "{:>9}", row.scene))?;
    for name in names {
        write!(out, "\n{name:12}")?;
        for row in rows {
            let phase = row.report.phases_ms.iter().find(|&&(known, _)| known == name);
            write!(out, " {:8.3}", phase.map_or(0.0, |&(_, ms)| ms))?;
        }
    }
    writeln!(out)
}
