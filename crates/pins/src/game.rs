//! A level with every kind of body, and with each property and command that the siege and the fair lack.

use jostle::{Answer, Body, BodyId, Chase, Command, DVec2, Error, Filter, Side, Tick, World};

const GHOSTS: u32 = 2;
const SHOTS: u32 = 4;

/// A scripted platformer.
#[derive(Debug)]
pub struct Game {
    pub(crate) world: World,
    hero: BodyId,
    lift: BodyId,
    door: BodyId,
    ball: BodyId,
}

impl Game {
    /// The length of the script.
    pub const TICKS: u32 = 600;

    /// Builds the level.
    ///
    /// # Errors
    /// If the world refuses a body.
    pub fn new() -> Result<Self, Error> {
        let mut world =
            World::builder().gravity([0, -30]).bounds([-60, -20], [120, 80]).history(8).build()?;
        let hero = Body::dynamic([0, 0], [0.8, 1.6]).nudge([0.2, 0.3]).max_speed([20, 25]).detect(GHOSTS);
        let hero = world.spawn(hero.user(1))?;
        let lift = world.spawn(Body::kinematic([-10, 0], [3.0, 0.5]))?;
        let door = world.spawn(Body::kinematic([20, 0], [1, 4]))?;
        let ball = world.spawn(Body::dynamic([-4, 9], [0.5, 0.5]).restitution(0.8).events())?;
        let tiles = (-40..40).map(|x| Body::fixed([x, -1], [1, 1]));
        let crates = (0..12).map(|index| {
            let min = [12.0 + f64::from(index % 3) * 1.1, f64::from(index / 3) * 1.2];
            Body::dynamic(min, [1, 1]).mass(1 + index % 5).friction(0.4)
        });
        let heap = (0..10).map(|index| Body::dynamic([30.0 + f64::from(index) / 7.0, 0.5], [1, 1]));
        for body in tiles.chain(crates).chain(heap).chain(props(hero)) {
            world.spawn(body)?;
        }
        Ok(Self { world, hero, lift, door, ball })
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Plays the next tick, and gives the answers to its commands.
    ///
    /// # Errors
    /// If the world refuses one.
    pub fn tick(&mut self) -> Result<Vec<Answer>, Error> {
        let Tick(tick) = self.world.tick().next();
        let commands = [self.edits(tick)?, self.queries(tick)?].concat();
        let answers = commands.into_iter().map(|command| self.world.apply(command)).collect();
        if tick == 250 {
            let checkpoint = self.world.checkpoint();
            self.world.step();
            self.world.restore(&checkpoint);
        }
        self.world.step();
        if tick == 350 {
            self.world = World::builder().history(8).load(&self.world.snapshot())?;
        }
        answers
    }

    fn edits(&self, tick: u64) -> Result<Vec<Command>, Error> {
        let Self { ref world, hero, lift, door, ball } = *self;
        let to_and_fro =
            |speed: f64, ticks: u64| if (tick / ticks).is_multiple_of(2) { speed } else { -speed };
        let mut edits = vec![
            Command::SetVelocity { body: hero, velocity: [Some(to_and_fro(6.3, 150)), None] },
            Command::SetVelocity {
                body: lift,
                velocity: [0.7, 2.1].map(|speed| Some(to_and_fro(speed, 70))),
            },
        ];
        if tick.is_multiple_of(40) {
            let shot =
                Body::dynamic(world.body(hero)?.center(), [0.1, 0.1]).velocity([to_and_fro(400.0, 40), 9.0]);
            edits.push(Command::Spawn {
                body: shot.layer(SHOTS).mass(0.01).gravity_scale(0).ignore(hero).events(),
            });
        }
        edits.extend(match tick {
            70 | 200 | 480 => Some(Command::Impulse { body: hero, impulse: DVec2::new(0.0, 14.0) }),
            100 => Some(Command::MoveTo { body: door, min: DVec2::new(20.0, 3.3) }),
            160 | 165 => Some(Command::Resize { body: hero, size: DVec2::new(0.8, 0.9), anchor: Side::NegY }),
            260 => {
                Some(Command::Set { body: ball, to: world.body(ball)?.to_body().mass(7).velocity([-3, 11]) })
            }
            300 => Some(Command::Teleport { body: hero, min: DVec2::new(-3.0, 3.2) }),
            305 => Some(Command::DropThrough { body: hero }),
            380 => Some(Command::Move { body: hero, by: DVec2::new(-2.7, -1.3) }),
            420 => Some(Command::SetGravity { gravity: DVec2::new(-1.7, -23.9) }),
            450 => Some(Command::Remove { body: ball }),
            _ => None,
        });
        Ok(edits)
    }

    fn queries(&self, tick: u64) -> Result<Vec<Command>, Error> {
        if !tick.is_multiple_of(10) {
            return Ok(Vec::new());
        }
        let from = self.world.body(self.hero)?.center();
        let (by, size) = (DVec2::new(tick as f64 / 7.0 - 40.0, -1.9), DVec2::new(0.3, 0.7));
        let filter = Filter::default().ignore(self.hero);
        Ok(vec![
            Command::Ray { from, to: from + by, filter: filter.as_of(Tick(tick - 6)) },
            Command::RayAll { from, to: from - by, filter: filter.sensors() },
            Command::Cast { min: from, size, by, filter },
            Command::CastAll { min: from, size, by, filter: filter.mask(!SHOTS) },
            Command::Overlap { min: from - 3.0, size: DVec2::splat(6.0), filter },
            Command::Point { at: from, filter: Filter::default() },
            Command::TestMove { body: self.hero, by },
        ])
    }
}

fn props(hero: BodyId) -> Vec<Body> {
    let crate_at = |min: [f64; 2]| Body::dynamic(min, [1, 1]).friction(0.6);
    vec![
        // A step to be nudged up, a ledge to drop through, and a zone to cross.
        Body::fixed([3, 0], [2.0, 0.25]),
        Body::fixed([-5, 3], [5.0, 0.2]).one_way(Side::PosY),
        Body::fixed([6, 0], [1, 6]).sensor(),
        // A stack on the lift, and a crate on a cart that leaves it to friction.
        crate_at([-9.0, 0.5]),
        crate_at([-8.8, 1.5]),
        Body::kinematic([-30, 8], [6.0, 0.5]).velocity([1.3, 0.0]).carry(false),
        crate_at([-27.0, 8.5]),
        // A conveyor that tips a crate out of bounds.
        Body::fixed([-44, -1], [4, 1]).surface_velocity([-2.9, 0.0]),
        crate_at([-42.0, 0.0]).events(),
        // A piston that crushes a crate.
        Body::kinematic([-20, 3], [2, 1]).velocity([0.0, -0.9]),
        crate_at([-19.5, 0.0]).events(),
        // A crate that starts inside the floor, a guard whom nobody moves, and a balloon on the ceiling.
        crate_at([-15.0, -0.6]),
        Body::dynamic([17, 0], [1, 2]).pushable(false).velocity([-0.4, 0.0]),
        Body::fixed([24, 12], [4, 1]),
        Body::dynamic([25, 5], [1, 1]).gravity_scale(-0.3).down(Side::PosY).damping(0.7),
        // A ghost that haunts the hero, and a moth.
        Body::dynamic([9, 9], [1, 1])
            .layer(GHOSTS)
            .mask(0)
            .gravity_scale(0)
            .chase(Chase::body(hero, 5).acceleration(9)),
        Body::dynamic([-25, 20], [0.3, 0.3]).gravity_scale(0).chase(Chase::point([13.3, 7.7], 6.1)),
    ]
}
