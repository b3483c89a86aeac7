//! `jostle diff`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use jostle::{BodyId, Cell, Difference};
use jostle_scene::Scene;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle run scene.json --threads 1 --save one.snapshot
  jostle run scene.json --threads 8 --save eight.snapshot
  jostle diff one.snapshot eight.snapshot   # prints nothing, as they are the same")]
pub(crate) struct Args {
    /// A snapshot or a scene file
    #[arg(value_name = "A")]
    first: PathBuf,
    /// Another, whose bodies are matched with the first's by id
    #[arg(value_name = "B")]
    second: PathBuf,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    let scenes = [Scene::read(&args.first)?, Scene::read(&args.second)?];
    let differences = scenes[0].world.diff(&scenes[1].world);
    match print(&differences, &scenes) {
        // The exit status is the answer, even if `head` has stopped reading.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if differences.is_empty() => Ok(()),
        _ => bail!("the worlds differ in {} of their fields", differences.len()),
    }
}

fn print(differences: &[Difference], scenes: &[Scene; 2]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for Difference { body, field, values: [first, second], .. } in differences {
        if let Some(Cell { grid, at: [x, y] }) = body.and_then(BodyId::cell) {
            match scenes.iter().find_map(|scene| scene.director.names().grid_name(grid)) {
                Some(name) => write!(out, "grid {grid} {name:?} at [{x}, {y}]: ")?,
                None => write!(out, "grid {grid} at [{x}, {y}]: ")?,
            }
        } else if let Some(id) = *body {
            match scenes.iter().find_map(|scene| scene.director.names().name(id)) {
                Some(name) => write!(out, "body {id} {name:?}: ")?,
                None => write!(out, "body {id}: ")?,
            }
        }
        writeln!(out, "{field}: {first} != {second}")?;
    }
    out.flush()
}
