//! Writes the pinned scenes into a folder, for the packages of other languages to play.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder =
        PathBuf::from(env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: export FOLDER"))?);
    fs::create_dir_all(&folder)?;
    jostle_pins::files().into_iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
}
