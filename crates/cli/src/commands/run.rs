//! `jostle run`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use jostle_scene::Scene;

use crate::draw::{Animation, Picture};
use crate::input::Input;
use crate::log::Log;
use crate::output::Outputs;
use crate::recorder::{FinalState, Recorder, Recording, Snapshot};
use crate::runner::Runner;
use crate::trace::Trace;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle run scene.json --ticks 120 --log ticks.jsonl
  jostle run world.ldtk --solid layer:Collisions --drop 2000 --gif settling.gif
  jostle run stress:horde --bodies 50000 --ticks 60 --trace trace.json
  jostle run stress:pile --bodies 3000 --ticks 0 --out pile.json")]
pub(crate) struct Args {
    #[command(flatten)]
    runner: Runner,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write (- is standard output)")]
struct Files {
    /// The final state, as a scene file
    #[arg(long, value_name = "F")]
    out: Option<PathBuf>,
    /// The final state, as a snapshot that `jostle run` goes on from
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// The start, every edit and each hash, for `jostle replay`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// A line of JSON after each step: hash, events, answers and bodies
    #[arg(long, value_name = "F")]
    log: Option<PathBuf>,
    /// The spans of each step, as a Chrome trace for Perfetto
    #[arg(long, value_name = "F")]
    trace: Option<PathBuf>,
    /// A picture of the final state
    #[arg(long, value_name = "F")]
    png: Option<PathBuf>,
    /// An animation of the run
    #[arg(long, value_name = "F")]
    gif: Option<PathBuf>,
    /// The longer side of a picture or animation
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u16).range(64..=4096))]
    pixels: u16,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    let mut outputs = Outputs::default();
    let report = args.runner.effort.in_pool(|| {
        let mut scene = args.input.load()?;
        let mut recorders = args.files.open(&mut outputs, &mut scene, args.runner.ticks)?;
        let report = args.runner.play("running", &mut scene, &mut recorders)?;
        recorders.into_iter().try_for_each(|recorder| recorder.finish(&mut scene))?;
        Ok(report)
    })?;

    let mut console = outputs.console();
    outputs.commit()?;
    let summary = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
    Ok(writeln!(console, "{summary}")?)
}

impl Files {
    /// Opens them all before the first step, so that a bad path costs no run.
    fn open(&self, outputs: &mut Outputs, scene: &mut Scene, ticks: u64) -> Result<Vec<Box<dyn Recorder>>> {
        let mut recorders: Vec<Box<dyn Recorder>> = Vec::new();
        if let Some(path) = &self.out {
            recorders.push(Box::new(FinalState(outputs.create(path)?)));
        }
        if let Some(path) = &self.save {
            recorders.push(Box::new(Snapshot(outputs.create(path)?)));
        }
        if let Some(path) = &self.record {
            recorders.push(Box::new(Recording::start(outputs.create(path)?, &mut scene.world)));
        }
        if let Some(path) = &self.log {
            recorders.push(Box::new(Log(outputs.create(path)?)));
        }
        if let Some(path) = &self.trace {
            recorders.push(Box::new(Trace::start(outputs.create(path)?)?));
        }
        if let Some(path) = &self.png {
            recorders.push(Box::new(Picture { output: outputs.create(path)?, pixels: self.pixels }));
        }
        if let Some(path) = &self.gif {
            recorders.push(Box::new(Animation::start(
                outputs.create(path)?,
                self.pixels,
                &scene.world,
                ticks,
            )?));
        }
        Ok(recorders)
    }
}
