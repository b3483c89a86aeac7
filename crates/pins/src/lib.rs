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
use jostle_scene::Scene;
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
pub const STRESS_TICKS: u32 = 180;

/// A pinned scene that has a script.
trait Scripted {
    fn tick(&mut self) -> Result<Vec<Answer>, Error>;
    fn world_mut(&mut self) -> &mut World;
}

macro_rules! scripted {
    ($($name:literal: $scene:ident),*) => {
        $(impl Scripted for $scene {
            fn tick(&mut self) -> Result<Vec<Answer>, Error> {
                $scene::tick(self)
            }

            fn world_mut(&mut self) -> &mut World {
                &mut self.world
            }
        })*

        /// Each with its name and the length of its script.
        fn scripted() -> Vec<(&'static str, Box<dyn Scripted>, u32)> {
            vec![$(($name, Box::new($scene::new().expect("a pinned level is valid")), $scene::TICKS)),*]
        }
    };
}

scripted!("game": Game, "siege": Siege, "fair": Fair, "ravine": Ravine, "mine": Mine);

/// Runs every scene, and gives a line for each: the world's last hash, and a digest of the whole run.
///
/// # Panics
/// If the world refuses a scene.
pub fn report() -> String {
    let mut lines = vec![format!("STEP_VERSION {STEP_VERSION}\n")];
    lines.extend(stress::all().map(|(name, recipe)| stress_line(name, recipe)));
    lines.extend(
        scripted().into_iter().map(|(name, mut scene, ticks)| scripted_line(name, &mut *scene, ticks)),
    );
    lines.concat()
}

/// The scenes as files that any language can play, each with its name.
///
/// A stress scene is `NAME.json`, to be run for [`STRESS_TICKS`]. One with a script is `NAME.0.recording`, and a further
/// recording each time that it replaces its world.
///
/// # Panics
/// If the world refuses a scene.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for (name, recipe) in stress::all() {
        let mut json = Vec::new();
        Scene::from(stress_world(recipe)).write(&mut json).expect("memory takes any write");
        files.push((format!("{name}.json"), json));
    }
    for (name, mut scene, ticks) in scripted() {
        let parts = recordings(&mut *scene, ticks).into_iter().enumerate();
        files.extend(parts.map(|(index, recording)| (format!("{name}.{index}.recording"), recording)));
    }
    files
}

fn stress_world(recipe: Recipe) -> World {
    recipe(MOVERS, 1).build(World::builder()).expect("a stress scene is valid")
}

fn stress_line(name: &str, recipe: Recipe) -> String {
    let (mut world, mut digest) = (stress_world(recipe), Digest::new());
    for _ in 0..STRESS_TICKS {
        world.step();
        digest.step(&world);
    }
    line(name, &world, digest)
}

fn scripted_line(name: &str, scene: &mut dyn Scripted, ticks: u32) -> String {
    let mut digest = Digest::new();
    for _ in 0..ticks {
        scene.tick().expect("a pinned script is valid").iter().for_each(|answer| digest.answer(answer));
        digest.step(scene.world_mut());
    }
    line(name, scene.world_mut(), digest)
}

fn recordings(scene: &mut dyn Scripted, ticks: u32) -> Vec<Vec<u8>> {
    let mut recordings = Vec::new();
    for _ in 0..ticks {
        if !scene.world_mut().is_recording() {
            scene.world_mut().start_recording();
            recordings.push(Vec::new());
        }
        scene.tick().expect("a pinned script is valid");
        if let (Some(recording), Some(part)) = (recordings.last_mut(), scene.world_mut().flush_recording()) {
            recording.extend(part);
        }
    }
    recordings
}

fn line(name: &str, world: &World, mut digest: Digest) -> String {
    digest.bytes(&world.snapshot());
    format!("{name:<8} hash {:016x}  run {:016x}\n", world.hash(), digest.finish())
}
