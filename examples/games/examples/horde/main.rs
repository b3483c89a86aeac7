//! Plays the horde by a script, with no window, to time it or to film it.
//!
//! ```sh
//! cargo run --release -p jostle-games --example horde -- time
//! cargo run --release -p jostle-games --example horde -- film docs/images/horde.gif
//! ```

mod film;
#[path = "../shared/raster.rs"]
mod raster;
mod script;
mod timing;

use std::error::Error;
use std::process::ExitCode;

use jostle::World;
use jostle_games::horde::{ENEMIES, Horde};

const USAGE: &str = "usage: horde time [THREADS]\n       horde film FILE.gif";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let start = |threads| Horde::new(ENEMIES, World::builder().threads(threads));
    match *arguments {
        ["time"] => timing::report(start(2)?)?,
        ["time", threads] => timing::report(start(threads.parse().map_err(|_| USAGE)?)?)?,
        ["film", path] => {
            std::fs::write(path, film::shoot(start(2)?)?).map_err(|it| format!("{path}: {it}"))?
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
