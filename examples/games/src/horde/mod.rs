//! A top-down horde that chases a player whom it cannot shove. Units are pixels, and y points down.

mod arena;
mod weapons;

use fastrand::Rng;
use jostle::{Body, BodyId, BodyRef, Chase, DVec2, Error, EventKind, World, WorldBuilder};

pub use arena::SIZE;
pub use weapons::BLAST_RADIUS;

/// The size of the horde in the window.
pub const CHASERS: usize = 20_000;

const PLAYER_SIZE: [f64; 2] = [16.0, 16.0];
const PLAYER_SPEED: f64 = 150.0;
/// Heavy enough to wade through the edge of the crowd.
const PLAYER_MASS: f64 = 400.0;

const CHASER_SIZE: [f64; 2] = [4.0, 4.0];
const CHASER_SPEED: f64 = 40.0;
/// Low enough for a knock-back to show.
const CHASER_ACCELERATION: f64 = 240.0;

const TICKS_PER_SHOT: u64 = 4;
const TICKS_PER_BLAST: u64 = 60;

/// What a body is. It is kept in the body's `user`, which comes back in every event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    /// A wall or a pillar.
    Wall,
    /// The player.
    Player,
    /// One of the horde.
    Chaser,
    /// A chaser that was shot once.
    Wounded,
    /// A shot.
    Bullet,
}

impl Thing {
    /// The thing that a body's `user` stands for.
    pub fn of(user: u64) -> Self {
        let all = [Self::Wall, Self::Player, Self::Chaser, Self::Wounded, Self::Bullet];
        all.get(user as usize).copied().unwrap_or(Self::Wall)
    }

    fn user(self) -> u64 {
        self as u64
    }
}

/// What the player does during a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// The direction to walk in, of any length.
    pub walk: DVec2,
    /// The point to shoot at.
    pub shoot: Option<DVec2>,
    /// Throws back all who are near.
    pub blast: bool,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Horde {
    world: World,
    player: BodyId,
    rng: Rng,
    last_shot: Option<u64>,
    last_blast: Option<u64>,
    kills: u32,
}

impl Horde {
    /// Starts a game with the player in the middle, and the chasers scattered about.
    ///
    /// # Errors
    /// If the builder fails.
    pub fn new(chasers: usize, builder: WorldBuilder) -> Result<Self, Error> {
        let mut world = builder.build()?;
        arena::build(&mut world)?;
        let player = Body::dynamic([0, 0], PLAYER_SIZE).center(SIZE / 2.0);
        let player = world.spawn(player.mass(PLAYER_MASS).pushable(false).user(Thing::Player.user()))?;

        let rng = Rng::with_seed(1);
        let mut game = Self { world, player, rng, last_shot: None, last_blast: None, kills: 0 };
        for _ in 0..chasers {
            game.spawn_chaser()?;
        }
        Ok(game)
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the world refuses an edit.
    pub fn tick(&mut self, input: Input) -> Result<(), Error> {
        let now = self.world.tick().0;
        let is_ready = |last: Option<u64>, wait| last.is_none_or(|last| now >= last + wait);

        self.world.set_velocity(self.player, input.walk.normalize_or_zero() * PLAYER_SPEED)?;
        if let Some(target) = input.shoot.filter(|_| is_ready(self.last_shot, TICKS_PER_SHOT)) {
            weapons::shoot(&mut self.world, self.player, target)?;
            self.last_shot = Some(now);
        }
        if input.blast && is_ready(self.last_blast, TICKS_PER_BLAST) {
            weapons::blast(&mut self.world, self.player)?;
            self.last_blast = Some(now);
        }
        self.world.step();
        self.land_shots()
    }

    /// Only bullets have their events on, so the crowd's contacts cost no reports.
    fn land_shots(&mut self) -> Result<(), Error> {
        let mut hits: Vec<_> = self.world.events().filter(|event| event.kind == EventKind::Enter).collect();
        // A bullet may cross several bodies in a tick, and is spent on the first.
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));

        for hit in hits {
            let Ok(bullet) = self.world.body(hit.body) else { continue };
            let Ok(victim) = self.world.body(hit.other) else { continue };
            let (id, heading) = (victim.id(), bullet.velocity().normalize_or_zero());
            match Thing::of(victim.user()) {
                Thing::Chaser => weapons::wound(&mut self.world, id, heading)?,
                Thing::Wounded => {
                    self.world.remove(id)?;
                    self.kills += 1;
                    self.spawn_chaser()?;
                }
                _ => {}
            }
            self.world.remove(hit.body)?;
        }
        Ok(())
    }

    fn spawn_chaser(&mut self) -> Result<BodyId, Error> {
        let player = self.player().center();
        let min = arena::free_place(&self.world, &mut self.rng, CHASER_SIZE.into(), player)?;
        let chase = Chase::body(self.player, CHASER_SPEED).acceleration(CHASER_ACCELERATION);
        self.world.spawn(Body::dynamic(min, CHASER_SIZE).chase(chase).user(Thing::Chaser.user()))
    }

    /// Every body. [`Thing::of`] tells what each one is.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The player's body.
    pub fn player(&self) -> BodyRef<'_> {
        self.world.body(self.player).expect("the player is never removed")
    }

    /// How many chasers were shot twice. Each was replaced.
    pub fn kills(&self) -> u32 {
        self.kills
    }

    /// Ticks since the last blast, if there was one.
    pub fn blast_age(&self) -> Option<u64> {
        self.last_blast.map(|tick| self.world.tick().0 - tick)
    }
}
