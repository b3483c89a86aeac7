//! `jostle run`.

use std::io::Write;

use anyhow::Result;

use crate::input::Input;
use crate::output::Outputs;
use crate::recorders::Files;
use crate::runner::Runner;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle run scene.json --ticks 120 --log ticks.jsonl
  jostle run world.ldtk --solid layer:Collisions --drop 200 --gif settling.gif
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

pub(crate) fn main(args: &Args) -> Result<()> {
    let mut outputs = Outputs::default();
    let report = args.runner.effort.in_pool(|| {
        let mut scene = args.input.load()?;
        let mut recorders = args.files.open(&mut outputs, &mut scene, args.runner.ticks)?;
        let report = args.runner.play("running", &mut scene, &mut recorders)?;
        recorders.into_iter().try_for_each(|recorder| recorder.finish(&mut scene))?;
        Ok(report)
    });
    let report = report.map_err(|error| outputs.explain(error))?;

    let mut console = outputs.console();
    outputs.commit()?;
    let summary = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
    Ok(writeln!(console, "{summary}")?)
}
