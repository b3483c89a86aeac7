//! Two players run, jump and shoot among crates. It knows nothing of rollback.

use jostle::{Body, BodyId, Error, EventKind, World};

/// The buttons that a player holds, a bit each.
pub type Input = u8;

const LEFT: Input = 1;
const RIGHT: Input = 2;
const JUMP: Input = 4;
const FIRE: Input = 8;

/// All that changes is in the world, so a checkpoint saves the whole game. Scores or timers would have to be
/// saved beside it.
#[derive(Debug)]
pub struct Game {
    /// The bodies.
    pub world: World,
    players: [BodyId; 2],
}

impl Game {
    /// Builds the level.
    ///
    /// # Errors
    /// If the world refuses a body.
    pub fn new() -> Result<Self, Error> {
        let mut world = World::builder().gravity([0, -30]).build()?;
        world.spawn(Body::fixed([-13, -1], [26, 1]))?;
        world.spawn(Body::fixed([-13, 0], [1, 20]))?;
        world.spawn(Body::fixed([12, 0], [1, 20]))?;
        for index in 0..12 {
            world.spawn(Body::dynamic([index % 4 * 2 - 4, index / 4], [1, 1]).friction(0.3))?;
        }
        let player = |x| Body::dynamic([x, 0.0], [0.8, 1.6]).mass(4);
        let players = [world.spawn(player(-8.0))?, world.spawn(player(8.0))?];
        Ok(Self { world, players })
    }

    /// Plays one frame.
    ///
    /// # Errors
    /// If the world refuses an edit.
    pub fn advance(&mut self, inputs: [Input; 2]) -> Result<(), Error> {
        self.remove_spent_shots()?;
        for (player, input) in self.players.into_iter().zip(inputs) {
            self.steer(player, input)?;
        }
        self.world.step();
        Ok(())
    }

    /// Only shots have their events on. A restore brings back the last step's events too.
    fn remove_spent_shots(&mut self) -> Result<(), Error> {
        let hits = self.world.events().filter(|event| event.kind == EventKind::Begin);
        for shot in hits.map(|event| event.body) {
            if self.world.contains(shot) {
                self.world.remove(shot)?;
            }
        }
        Ok(())
    }

    fn steer(&mut self, player: BodyId, input: Input) -> Result<(), Error> {
        let holds = |button| input & button != 0;
        let heading = f64::from(holds(RIGHT)) - f64::from(holds(LEFT));
        self.world.set_velocity_x(player, 7.0 * heading)?;
        if holds(JUMP) && self.world.body(player)?.is_grounded() {
            self.world.set_velocity_y(player, 13)?;
        }
        if holds(FIRE) && self.world.tick().0.is_multiple_of(10) {
            let shot = Body::dynamic(self.world.body(player)?.center(), [0.2, 0.2]).mass(0.2);
            self.world.spawn(shot.velocity([40.0 * heading, 5.0]).ignore(player).events())?;
        }
        Ok(())
    }
}

/// Stands in for a gamepad: random buttons, each held for a fifth of a second.
pub fn bot(player: usize, frame: u64) -> Input {
    fastrand::Rng::with_seed(frame / 12 * 2 + player as u64).u8(..16)
}
