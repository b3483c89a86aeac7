//! `jostle replay`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use jostle::{FileKind, Replay, STEP_VERSION, World};
use serde::Serialize;

use crate::effort::Effort;
use crate::output::Outputs;
use crate::report::{Cells, Hash};
use crate::terminal::{is_closed_pipe, note};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle run scene.json --record match.recording
  jostle replay match.recording
  jostle replay match.recording --ticks 300 --save here.snapshot
  jostle replay match.recording --to-end")]
pub(crate) struct Args {
    /// A recording, as from `jostle run --record`
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Stop after this many steps [default: play them all]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Go on by today's rules past a tick that differs, as one may after an upgrade, and say which was first
    #[arg(long)]
    to_end: bool,
    #[command(flatten)]
    effort: Effort,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Write a snapshot of where it stopped, be it at a tick that differs
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
}

#[derive(Serialize)]
struct Summary {
    bodies: usize,
    #[serde(flatten)]
    cells: Cells,
    ticks: u64,
    hash: Hash,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_difference: Option<u64>,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    let file = || args.file.display().to_string();
    let recording = read(&args.file).with_context(file)?;
    let mut replay = World::builder().sleep(args.effort.may_sleep()).replay(&recording).with_context(file)?;
    if args.to_end {
        replay = replay.lenient();
    }
    if replay.step_version() != STEP_VERSION {
        let recorded = replay.step_version();
        note(format_args!(
            "note: recorded with version {recorded} of the step; this is version {STEP_VERSION}"
        ));
    }

    let mut outputs = Outputs::default();
    let save = args.save.as_deref().map(|path| outputs.create(path)).transpose()?;
    let played = args.effort.in_pool(|| play(&mut replay, args.ticks).with_context(file));
    // A tick that differs is worth saving, but a file that cannot be read is not.
    let played = match played {
        Err(error) if !matches!(error.downcast_ref(), Some(jostle::Error::Diverged { .. })) => {
            return Err(error);
        }
        Err(error) if replay.step_version() != STEP_VERSION => {
            Err(anyhow!("{error:#}. Add --to-end to play all of it by today's rules"))
        }
        played => played,
    };
    let mut console = outputs.console();
    let saved = save.map_or(Ok(()), |mut output| {
        output.write_all(&replay.world().snapshot())?;
        output.flush()?;
        outputs.commit()
    });
    // A closed pipe counts as success, and so must not hide a tick that differs.
    if played.is_ok() || !saved.as_ref().is_err_and(is_closed_pipe) {
        saved?;
    }

    let (world, complete) = (replay.world(), replay.has_ended());
    let first_difference = replay.first_difference().map(|tick| tick.0);
    let summary = Summary {
        bodies: world.len(),
        cells: Cells::of(world),
        ticks: played?,
        hash: Hash(world.hash()),
        complete,
        first_difference,
    };
    if !complete && args.ticks != Some(summary.ticks) {
        note("note: the recording has no end; it was cut off, or is still being written");
    }
    if args.json {
        return Ok(writeln!(console, "{}", serde_json::to_string(&summary)?)?);
    }
    let Summary { bodies, cells, ticks, hash, .. } = summary;
    let verdict = first_difference
        .map_or("all as recorded".to_owned(), |tick| format!("the first to differ is tick {tick}"));
    Ok(writeln!(console, "bodies   {bodies}\n{cells}ticks    {ticks}, {verdict}\nhash     {hash}")?)
}

/// Reads no more than the start of what is not a recording, as it might be endless.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(64).read_to_end(&mut bytes)?;
    if FileKind::of(&bytes) == Some(FileKind::Recording) {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Returns how many steps it took.
fn play(replay: &mut Replay, most: Option<u64>) -> Result<u64, jostle::Error> {
    let mut ticks = 0;
    while Some(ticks) != most && replay.step()? {
        ticks += 1;
    }
    Ok(ticks)
}
