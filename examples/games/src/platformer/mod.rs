//! A platformer on a Tiled map: collect every coin. Units are pixels, and y points down.

mod beetle;
mod hands;
mod hero;
mod hit_stop;
mod machine;
mod map;
mod thing;

use std::path::Path;

use jostle::{Axis, BodyId, BodyRef, DVec2, EventKind, Side, World, WorldBuilder};

use beetle::Beetle;
use hero::Hero;
use hit_stop::HitStop;
use machine::Machine;
use map::Actors;
pub use thing::Thing;

/// The map that comes with the game.
pub const QUARRY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/quarry.tmx");

const GRAVITY: f64 = 1200.0;
/// The velocity of whoever is struck from the left.
const KNOCK: DVec2 = DVec2::new(110.0, -200.0);
/// A slower crate does not hurt a beetle.
const HURTING_SPEED: f64 = 150.0;

/// The buttons that are held during a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// From -1, left, to 1, right.
    pub run: f64,
    /// Jumps, and higher for as long as it is held. With `crouch`, drops through a ledge.
    pub jump: bool,
    /// Crouches.
    pub crouch: bool,
    /// Picks up the crate in front, or throws the one that is held.
    pub grab: bool,
}

/// Why a map cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file cannot be imported.
    #[error(transparent)]
    Level(#[from] jostle_level::Error),
    /// The world refused something in it.
    #[error(transparent)]
    World(#[from] jostle::Error),
    /// There is nobody to play.
    #[error("the map has no object of class `hero` on its `Actors` layer")]
    NoHero,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Platformer {
    world: World,
    actors: Actors,
    hit_stop: HitStop,
    coins_left: usize,
    deaths: u32,
}

impl Platformer {
    /// Starts a game on a map with the layers and classes of [`QUARRY`].
    ///
    /// # Errors
    /// If the map cannot be read, or lacks one of them.
    pub fn load(path: impl AsRef<Path>, builder: WorldBuilder) -> Result<Self, LoadError> {
        let mut world = builder.gravity([0.0, GRAVITY]).build()?;
        let actors = map::spawn(path.as_ref(), &mut world)?;
        let coins_left = world.bodies().filter(|body| Thing::of(body.user()) == Thing::Coin).count();
        Ok(Self { world, actors, hit_stop: HitStop::default(), coins_left, deaths: 0 })
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the world refuses an edit, as for a lift that travels out of its range.
    pub fn tick(&mut self, input: Input) -> Result<(), jostle::Error> {
        let Self { world, actors: Actors { hero, machines, beetles }, hit_stop, .. } = self;
        hit_stop.thaw(world)?;
        for machine in machines {
            machine.drive(world)?;
        }
        for beetle in beetles.iter_mut().filter(|beetle| !hit_stop.holds(beetle.id)) {
            beetle.walk(world)?;
        }
        if !hit_stop.holds(hero.id) {
            hero.control(world, input)?;
        }
        world.step();
        self.react()
    }

    fn react(&mut self) -> Result<(), jostle::Error> {
        for event in self.world.events() {
            match (Thing::of(event.user), event.kind, Thing::of(event.other_user)) {
                (Thing::Hero, EventKind::Enter, Thing::Coin) => {
                    self.world.remove(event.other)?;
                    self.coins_left -= 1;
                }
                (Thing::Hero, EventKind::Begin, Thing::Brick) if event.side == Side::NegY => {
                    self.world.remove(event.other)?;
                }
                (Thing::Hero, EventKind::Begin, Thing::Beetle) if event.side.axis() == Axis::X => {
                    self.strike(event.other, event.body)?;
                }
                (Thing::Crate, EventKind::Begin, Thing::Beetle) if event.speed > HURTING_SPEED => {
                    self.strike(event.body, event.other)?;
                }
                (Thing::Hero, EventKind::Crushed, _) => {
                    self.actors.hero.respawn(&mut self.world)?;
                    self.deaths += 1;
                }
                // Two machines may crush one body in the same tick.
                (Thing::Crate | Thing::Beetle, EventKind::Crushed, _) if self.world.contains(event.body) => {
                    self.world.remove(event.body)?;
                    self.actors.beetles.retain(|beetle| beetle.id != event.body);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Knocks `victim` away, after a pause for both.
    fn strike(&mut self, striker: BodyId, victim: BodyId) -> Result<(), jostle::Error> {
        // Either may have been crushed in the same tick.
        let (Ok(from), Ok(to)) = (self.world.body(striker), self.world.body(victim)) else { return Ok(()) };
        let away = (to.center().x - from.center().x).signum();
        self.world.set_velocity(victim, KNOCK * DVec2::new(away, 1.0))?;
        [striker, victim].into_iter().try_for_each(|id| self.hit_stop.freeze(&mut self.world, id))
    }

    /// Every body. [`Thing::of`] tells what each one is.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The player's body.
    pub fn hero(&self) -> BodyRef<'_> {
        self.world.body(self.actors.hero.id).expect("the hero is never removed")
    }

    /// The way that the hero last ran: -1 or 1.
    pub fn facing(&self) -> f64 {
        self.actors.hero.facing
    }

    /// The game is won at 0.
    pub fn coins_left(&self) -> usize {
        self.coins_left
    }

    /// How often the hero was crushed.
    pub fn deaths(&self) -> u32 {
        self.deaths
    }
}
