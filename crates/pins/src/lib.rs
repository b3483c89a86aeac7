//! Scenes whose hashes are pinned in `pins.txt`: the stress scenes, a platformer, a siege, a fair, a ravine and a mine.
//!
//! A test holds this machine to the pins, and `scripts/other-cpus` holds other builds and CPUs to them. A
//! change to the step that moves a pin must also raise [`STEP_VERSION`]. `scripts/pins` rewrites them.

mod digest;
mod fair;
mod game;
mod mine;
mod ravine;
mod siege;

use jostle::{Answer, Error, STEP_VERSION, World};
use jostle_scene::stress::{self, Recipe};

use crate::digest::Digest;
use crate::fair::Fair;
pub use crate::game::Game;
use crate::mine::Mine;
use crate::ravine::Ravine;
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
    lines.extend([
        scripted_line("game", Game::new(), Game::TICKS, Game::tick, Game::world),
        scripted_line("siege", Siege::new(), Siege::TICKS, Siege::tick, |siege| &siege.world),
        scripted_line("fair", Fair::new(), Fair::TICKS, Fair::tick, |fair| &fair.world),
        scripted_line("ravine", Ravine::new(), Ravine::TICKS, Ravine::tick, |ravine| &ravine.world),
        scripted_line("mine", Mine::new(), Mine::TICKS, Mine::tick, |mine| &mine.world),
    ]);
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

fn scripted_line<S>(
    name: &str,
    scene: Result<S, Error>,
    ticks: u32,
    tick: fn(&mut S) -> Result<Vec<Answer>, Error>,
    world: fn(&S) -> &World,
) -> String {
    let (mut scene, mut digest) = (scene.expect("a pinned level is valid"), Digest::new());
    for _ in 0..ticks {
        tick(&mut scene).expect("a pinned script is valid").iter().for_each(|answer| digest.answer(answer));
        digest.step(world(&scene));
    }
    line(name, world(&scene), digest)
}

fn line(name: &str, world: &World, mut digest: Digest) -> String {
    digest.bytes(&world.snapshot());
    format!("{name:<8} hash {:016x}  run {:016x}\n", world.hash(), digest.finish())
}
