//! Plays the mine by a script, with no window, and takes a picture of the end.
//!
//! ```sh
//! cargo run -p jostle-games --example mine -- docs/images/mine.gif
//! ```

#[path = "../shared/raster.rs"]
mod raster;

use std::error::Error;
use std::process::ExitCode;

use jostle::{DVec2, World};
use jostle_games::mine::{Input, Mine, SKY, TILE, paint};
use raster::{HEIGHT, Raster, WIDTH};

/// How much of the world is shown.
const VIEW: DVec2 = DVec2::new(WIDTH as f64 / 1.5, HEIGHT as f64 / 1.5);

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let done = match &arguments[..] {
        [path] => shoot(path),
        _ => Err("usage: mine FILE.gif".into()),
    };
    done.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn shoot(path: &str) -> Result<(), Box<dyn Error>> {
    let mut game = Mine::new(World::builder())?;
    let center = game.miner().center() + DVec2::new(2.0, 4.0) * TILE;
    play(&mut game)?;
    let mut raster = Raster::new(center, VIEW.x, SKY);
    paint(&game, 1.0, [center - VIEW / 2.0, VIEW], &mut raster);
    let mut encoder = gif::Encoder::new(Vec::new(), WIDTH, HEIGHT, &[])?;
    encoder.write_frame(&raster.frame(0))?;
    Ok(std::fs::write(path, encoder.into_inner()?).map_err(|it| format!("{path}: {it}"))?)
}

/// Digs a pit and builds a pillar of it, then sinks a shaft and tunnels from its foot.
fn play(game: &mut Mine) -> Result<(), jostle::Error> {
    // Points are in blocks from the one on which the miner starts.
    let home = game.miner().center().with_y(game.miner().max().y + TILE / 2.0);
    let at = |x: i32, y: i32| Some(home + DVec2::new(x.into(), y.into()) * TILE);
    let idle = Input::default();

    for [x, y] in [[-1, 0], [-2, 0], [-3, 0], [-2, 1], [-3, 1]] {
        hold(game, 16, |_| Input { dig: at(x, y), ..idle })?;
    }
    hold(game, 50, |_| Input { run: -1.0, ..idle })?;
    hold(game, 120, |miner| {
        let way = home - miner;
        Input { run: (way.x / 4.0).clamp(-1.0, 1.0), jump: way.y < TILE, ..idle }
    })?;
    for y in [-1, -2, -3] {
        hold(game, 1, |_| Input { build: at(2, y), ..idle })?;
    }

    let towards =
        |x: f64, y: f64| move |miner: DVec2| Input { dig: Some(miner + DVec2::new(x, y) * TILE), ..idle };
    hold(game, 110, towards(0.0, 1.0))?;
    hold(game, 20, |_| idle)?;
    for y in [-0.5, 0.3].repeat(8) {
        hold(game, 24, |miner| Input { run: 1.0, ..towards(1.0, y)(miner) })?;
    }
    hold(game, 75, towards(3.0, -1.5))
}

/// `input` is given the miner's centre.
fn hold(game: &mut Mine, ticks: u32, input: impl Fn(DVec2) -> Input) -> Result<(), jostle::Error> {
    (0..ticks).try_for_each(|_| game.tick(input(game.miner().center())))
}
