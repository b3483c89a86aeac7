//! `jostle completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eval \"$(jostle completions bash)\"           # in ~/.bashrc
  jostle completions zsh > ~/.zfunc/_jostle   # a folder in $fpath
  jostle completions fish > ~/.config/fish/completions/jostle.fish")]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn main(args: &Args, mut command: clap::Command) -> Result<()> {
    // Into memory first, as the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "jostle", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
