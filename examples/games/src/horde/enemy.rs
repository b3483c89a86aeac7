//! The breeds of enemy. They have no code to move them: each is a soft body that chases around walls.

use fastrand::Rng;
use jostle::{Body, BodyId, Chase, DVec2, Error, World};

use super::thing::{ENEMIES, Thing};

/// Low enough for a knock-back to show.
const ACCELERATION: f64 = 600.0;
/// The side of a cell in the fields that lead round walls: half a tile.
const ROUTE_CELL: f64 = 16.0;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breed {
    /// Small and quick, so it arrives first.
    Runner,
    /// Most of the horde.
    Walker,
    /// Rare, hard to kill, and too heavy for a blast to throw.
    Brute,
}

struct Build {
    width: f64,
    mass: f64,
    speed: f64,
    health: u8,
}

impl Breed {
    pub(super) const ALL: [Self; 3] = [Self::Runner, Self::Walker, Self::Brute];

    pub(super) fn random(rng: &mut Rng) -> Self {
        match rng.u32(..200) {
            0 => Self::Brute,
            1..=30 => Self::Runner,
            _ => Self::Walker,
        }
    }

    pub(super) fn body(self, player: BodyId) -> Body {
        let Build { width, mass, speed, health } = self.build();
        Body::dynamic([0, 0], [width, width])
            .mass(mass)
            .soft()
            .chase(Chase::body(player, speed).acceleration(ACCELERATION).around(ROUTE_CELL))
            .layer(ENEMIES)
            .user(Thing::Enemy(self, health).user())
    }

    fn build(self) -> Build {
        match self {
            Self::Runner => Build { width: 5.0, mass: 0.7, speed: 115.0, health: 1 },
            Self::Walker => Build { width: 7.0, mass: 1.0, speed: 75.0, health: 1 },
            Self::Brute => Build { width: 18.0, mass: 8.0, speed: 60.0, health: 15 },
        }
    }
}

/// What a weapon does to whatever it hits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow {
    pub(super) damage: u8,
    pub(super) impulse: DVec2,
}

impl Blow {
    /// Throws an enemy back, or kills it and adds its place to `fallen`.
    pub(super) fn land(
        self,
        world: &mut World,
        victim: BodyId,
        fallen: &mut Vec<DVec2>,
    ) -> Result<(), Error> {
        let body = world.body(victim)?;
        let Thing::Enemy(breed, health) = Thing::of(body.user()) else { return Ok(()) };
        if self.damage >= health {
            fallen.push(body.center());
            return world.remove(victim);
        }
        if self.damage > 0 {
            world.set(victim, |body| body.user = Thing::Enemy(breed, health - self.damage).user())?;
        }
        world.impulse(victim, self.impulse)
    }
}
