//! Opens one of the games in a window.

mod window;

use std::error::Error;
use std::process::ExitCode;

use jostle::World;
use jostle_games::horde::{ENEMIES, Horde};
use jostle_games::mine::Mine;
use jostle_games::platformer::{Platformer, QUARRY};

const USAGE: &str =
    "usage: jostle-games platformer [MAP]\n       jostle-games horde [ENEMIES]\n       jostle-games mine";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match play(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let builder = World::builder();
    match *arguments {
        ["platformer"] => window::open(Platformer::load(QUARRY, builder)?),
        ["platformer", map] => window::open(Platformer::load(map, builder)?),
        ["horde"] => window::open(Horde::new(ENEMIES, builder)?),
        ["horde", enemies] => window::open(Horde::new(enemies.parse().map_err(|_| USAGE)?, builder)?),
        ["mine"] => window::open(Mine::new(builder)?),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
