//! The scenes that the benchmarks run, at any size.
//!
//! `count` is the number of moving boxes. They start apart and in shuffled order, because a real game's spawn
//! order says nothing about where its bodies are. A count and a seed give the same bodies on every CPU.
//!
//! ```
//! use jostle::World;
//! use jostle_scene::stress;
//!
//! let mut world = stress::pile(500, 1).build(World::builder())?;
//! world.step();
//! assert_eq!(world.len(), 500 + 4);
//! # Ok::<(), jostle::Error>(())
//! ```

mod hard;
mod layout;
mod plain;

pub use hard::{balls, dozer, lift, melee, quarry, rubble, scrum};
use jostle::{Body, DVec2, Error, World, WorldBuilder};
pub use plain::{bullets, gas, hills, horde, level, mixed, pile, swarm};

/// Makes a scene from a count of moving boxes and a seed.
pub type Recipe = fn(count: u32, seed: u64) -> Stress;

const ALL: [(&str, Recipe); 15] = [
    ("gas", gas),
    ("horde", horde),
    ("pile", pile),
    ("level", level),
    ("mixed", mixed),
    ("bullets", bullets),
    ("swarm", swarm),
    ("hills", hills),
    ("rubble", rubble),
    ("balls", balls),
    ("lift", lift),
    ("scrum", scrum),
    ("quarry", quarry),
    ("melee", melee),
    ("dozer", dozer),
];

/// Every scene, with its name.
pub fn all() -> impl ExactSizeIterator<Item = (&'static str, Recipe)> {
    ALL.into_iter()
}

/// The scene of this name, in any letter case.
pub fn named(name: &str) -> Option<Recipe> {
    all().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, recipe)| recipe)
}

/// A stress scene as plain data, made for 60 ticks a second.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stress {
    /// With y up.
    pub gravity: DVec2,
    /// The static and kinematic bodies, and then the dynamic ones.
    pub bodies: Vec<Body>,
}

impl Stress {
    /// A world with this gravity and these bodies, and otherwise as `builder` says.
    ///
    /// # Errors
    /// If the world refuses the builder's settings.
    pub fn build(&self, builder: WorldBuilder) -> Result<World, Error> {
        let mut world = builder.gravity(self.gravity).build()?;
        for &body in &self.bodies {
            world.spawn(body)?;
        }
        Ok(world)
    }
}
