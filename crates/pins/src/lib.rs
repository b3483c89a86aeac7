//! Scenes whose hashes are pinned in `pins.txt`: the stress scenes, a platformer, a siege and a fair.
//!
//! A test holds this machine to the pins, and `scripts/other-cpus` holds other builds and CPUs to them. A
//! change to the step that moves a pin must also raise [`STEP_VERSION`]. `scripts/pins` rewrites them.

mod digest;
mod fair;
mod game;
mod siege;

use jostle::{STEP_VERSION, World};
use jostle_scene::stress::{self, Recipe};

use crate::digest::Digest;
use crate::fair::Fair;
pub use crate::game::Game;
use crate::siege::Siege;

/// Enough for a step to be shared between threads.
const MOVERS: u32 = 1600;
/// Enough for the pile to land and the horde to jam.
const STRESS_TICKS: u32 = 180;

/// Runs every scene, and gives a line for each: the world's last hash, and a digest of the whole run.
///
/// # Panics
/// If the world refuses a scene.
pub fn report() -> String {
    let mut lines = vec![format!("STEP_VERSION {STEP_VERSION}\n")];
    lines.extend(stress::all().map(|(name, recipe)| stress_line(name, recipe)));
    lines.extend([game_line(), siege_line(), fair_line()]);
    lines.concat()
}

fn stress_line(name: &str, recipe: Recipe) -> String {
    let mut world = recipe(MOVERS, 1).build(World::builder()).expect("a stress scene is valid");
    let mut digest = Digest::new();
    for _ in 0..STRESS_TICKS {
        world.step();
        digest.step(&world);
    }
    line(name, &world, digest)
}

fn game_line() -> String {
    let mut game = Game::new().expect("the game's level is valid");
    let mut digest = Digest::new();
    for _ in 0..Game::TICKS {
        game.tick().expect("the game's script is valid").iter().for_each(|answer| digest.answer(answer));
        digest.step(game.world());
    }
    line("game", game.world(), digest)
}

fn siege_line() -> String {
    let (mut siege, mut digest) = (Siege::new().expect("the siege's level is valid"), Digest::new());
    for _ in 0..Siege::TICKS {
        siege.tick().expect("the siege's script is valid").iter().for_each(|answer| digest.answer(answer));
        digest.step(&siege.world);
    }
    line("siege", &siege.world, digest)
}

fn fair_line() -> String {
    let (mut fair, mut digest) = (Fair::new().expect("the fair's level is valid"), Digest::new());
    for _ in 0..Fair::TICKS {
        fair.tick().expect("the fair's script is valid").iter().for_each(|answer| digest.answer(answer));
        digest.step(&fair.world);
    }
    line("fair", &fair.world, digest)
}

fn line(name: &str, world: &World, mut digest: Digest) -> String {
    digest.bytes(&world.snapshot());
    format!("{name:<8} hash {:016x}  run {:016x}\n", world.hash(), digest.finish())
}
