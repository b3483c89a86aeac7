//! A top-down horde in a keep of rooms and doors. Kills drop gems, and bites take them away again.
//!
//! Units are pixels, and y points down.

mod blast;
mod door;
mod enemy;
mod gems;
mod gun;
mod level;
mod picture;
mod player;
mod thing;

use fastrand::Rng;
use jostle::{BodyId, BodyRef, DVec2, Error, World, WorldBuilder};

pub use blast::BLAST_RADIUS;
pub use door::Door;
pub use enemy::Breed;
pub use level::SIZE;
pub use picture::{FLOOR, paint};
pub use thing::Thing;

use blast::Blast;
use gems::Gems;
use gun::Gun;
use level::SpawningGround;

/// The size of the horde, unless another is asked for.
pub const ENEMIES: usize = 20_000;

/// The dead are replaced this far from the player, which is off the screen.
const RESPAWN_DISTANCE: f64 = 700.0;
const KILLS_PER_GEM: u32 = 12;
/// A player who is touched loses a gem this often.
const TICKS_PER_BITE: u64 = 6;

/// What the player does during a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// The direction to walk in, of any length.
    pub walk: DVec2,
    /// Fires the gun.
    pub shoot: bool,
    /// The point to shoot at. With `None`, the nearest enemy in sight.
    pub aim: Option<DVec2>,
    /// Sets off the blast, if it is charged.
    pub blast: bool,
    /// Slams the doors that are in reach.
    pub slam: bool,
}

/// How the player is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Enemies killed. Each was replaced.
    pub kills: u32,
    /// Gems collected, less those lost to bites.
    pub gems: u32,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Horde {
    world: World,
    player: BodyId,
    doors: Vec<Door>,
    gun: Gun,
    blast: Blast,
    gems: Gems,
    /// Where enemies died in this tick.
    fallen: Vec<DVec2>,
    ground: SpawningGround,
    rng: Rng,
    score: Score,
}

impl Horde {
    /// Starts a game with the player in the middle hall, and the enemies all round it.
    ///
    /// # Errors
    /// If the builder fails.
    pub fn new(enemies: usize, builder: WorldBuilder) -> Result<Self, Error> {
        let mut world = builder.build()?;
        for wall in level::walls() {
            world.spawn(wall)?;
        }
        let mut game = Self {
            player: world.spawn(player::body(SIZE / 2.0))?,
            world,
            doors: level::doors().map(Door::new).collect(),
            gun: Gun::default(),
            blast: Blast::default(),
            gems: Gems::default(),
            fallen: Vec::new(),
            ground: SpawningGround::new(),
            rng: Rng::with_seed(1),
            score: Score::default(),
        };
        for _ in 0..enemies {
            game.spawn_enemy(0.0)?;
        }
        Ok(game)
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the world refuses an edit.
    pub fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.act(input)?;
        self.world.step();
        self.react()
    }

    fn act(&mut self, input: Input) -> Result<(), Error> {
        let (at, world) = (self.player().center(), &mut self.world);
        world.set_velocity(self.player, input.walk.normalize_or_zero() * player::SPEED)?;
        if input.shoot {
            self.gun.fire(world, at, input.aim)?;
        }
        if input.blast {
            self.blast.set_off(world, at, &mut self.fallen)?;
        }
        for door in &mut self.doors {
            door.burst_if_due(world)?;
            if input.slam && door.is_in_reach(at) {
                door.slam(world)?;
            }
        }
        self.gems.draw_to(world, at)
    }

    fn react(&mut self) -> Result<(), Error> {
        self.score.gems += gems::collect(&mut self.world)?;
        self.gems.fade(&mut self.world)?;
        if self.world.tick().0.is_multiple_of(TICKS_PER_BITE) && player::is_bitten(&self.world) {
            self.score.gems = self.score.gems.saturating_sub(1);
        }
        gun::land_bullets(&mut self.world, &mut self.fallen)?;
        while let Some(place) = self.fallen.pop() {
            self.count_kill(place)?;
        }
        Ok(())
    }

    fn count_kill(&mut self, place: DVec2) -> Result<(), Error> {
        self.score.kills += 1;
        if self.score.kills.is_multiple_of(KILLS_PER_GEM) {
            self.gems.drop_at(&mut self.world, place)?;
        }
        self.spawn_enemy(RESPAWN_DISTANCE)
    }

    fn spawn_enemy(&mut self, distance: f64) -> Result<(), Error> {
        let (enemy, player) = (Breed::random(&mut self.rng).body(self.player), self.player().center());
        let enemy = self.ground.place(&self.world, &mut self.rng, enemy, player, distance)?;
        self.world.spawn(enemy)?;
        Ok(())
    }

    /// Every body. [`Thing::of`] tells what each one is.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The player's body.
    pub fn player(&self) -> BodyRef<'_> {
        self.world.body(self.player).expect("the player is never removed")
    }

    /// Every door, open or shut.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// How the player is doing.
    pub fn score(&self) -> Score {
        self.score
    }
}
