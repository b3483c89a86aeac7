//! `jostle import`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::map::MapOptions;
use crate::output::Outputs;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle import level.tmx > level.json
  jostle import level.tmx --solid layer:Ground --one-way class:plank --spawn name:hero
  jostle import level.tmx --solid layer:Ground --polygons --slope tile:1=0,0.5 --slope tile:2=0.5,1
  jostle import level.tmx --grid
  jostle import world.ldtk --level Cave --solid layer:Collisions=1 --out cave.json")]
pub(crate) struct Args {
    /// A Tiled map or world, or an LDtk project
    #[arg(value_name = "MAP")]
    file: PathBuf,
    /// Write the scene to a file, in place of standard output
    #[arg(long, value_name = "F", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    #[command(flatten)]
    map: MapOptions,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    let mut outputs = Outputs::default();
    let mut out = outputs.create(&args.out)?;
    args.map.load(&args.file, None)?.0.write(&mut out)?;
    out.flush()?;
    outputs.commit()
}
