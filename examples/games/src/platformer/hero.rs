//! From buttons to a velocity.

use jostle::{Body, BodyId, DVec2, Error, Side, World};

use super::{Input, Thing};

const STANDING: [f64; 2] = [12.0, 24.0];
const CROUCHING: [f64; 2] = [12.0, 14.0];
/// It slips past 4 pixels of ceiling, and climbs steps of 6.
const NUDGE: [f64; 2] = [4.0, 6.0];
const MAX_SPEED: [f64; 2] = [600.0, 600.0];

const RUN_SPEED: f64 = 130.0;
const CRAWL_SPEED: f64 = 60.0;
const JUMP_SPEED: f64 = 380.0;
/// Letting go of the button slows a rise to this.
const HOP_SPEED: f64 = 150.0;
const GROUND_ACCELERATION: f64 = 1400.0;
const AIR_ACCELERATION: f64 = 700.0;

#[derive(Clone, Debug)]
pub(super) struct Hero {
    pub(super) id: BodyId,
    pub(super) facing: f64,
    start: DVec2,
    jump_was_held: bool,
    /// What its carrier gave to the jump that it is in.
    momentum: DVec2,
}

impl Hero {
    pub(super) fn spawn(world: &mut World, start: DVec2) -> Result<Self, Error> {
        let body = Body::dynamic(start, STANDING).nudge(NUDGE).max_speed(MAX_SPEED);
        let id = world.spawn(body.events().user(Thing::Hero.user()))?;
        Ok(Self { id, facing: 1.0, start, jump_was_held: false, momentum: DVec2::ZERO })
    }

    pub(super) fn respawn(&mut self, world: &mut World) -> Result<(), Error> {
        self.momentum = DVec2::ZERO;
        world.teleport(self.id, self.start)?;
        world.set_velocity(self.id, DVec2::ZERO)
    }

    pub(super) fn control(&mut self, world: &mut World, input: Input) -> Result<(), Error> {
        let crouching = self.crouch(world, input.crouch)?;
        let body = world.body(self.id)?;
        let (grounded, lent) = (body.is_grounded(), body.carrier_velocity());
        let jumps = grounded && input.jump && !self.jump_was_held;
        self.jump_was_held = input.jump;
        if input.run != 0.0 {
            self.facing = input.run.signum();
        }

        // The buttons steer what is left without the momentum. On landing, the next carrier takes over.
        let mut own = body.velocity() - self.momentum;
        if grounded {
            own.y = body.velocity().y;
            self.momentum = DVec2::ZERO;
        }
        let goal = input.run * if crouching { CRAWL_SPEED } else { RUN_SPEED };
        let most = if grounded { GROUND_ACCELERATION } else { AIR_ACCELERATION } / world.tick_rate();
        own.x += (goal - own.x).clamp(-most, most);

        if jumps && !input.crouch {
            own.y = -JUMP_SPEED;
            // A sinking lift would spoil the jump.
            self.momentum = lent.with_y(lent.y.min(0.0));
        } else if !input.jump {
            own.y = own.y.max(-HOP_SPEED);
        }
        world.set_velocity(self.id, own + self.momentum)?;

        if jumps && input.crouch {
            world.drop_through(self.id)?;
        }
        Ok(())
    }

    /// Returns whether it ends up crouching, as it must under a low roof.
    fn crouch(&self, world: &mut World, wanted: bool) -> Result<bool, Error> {
        let size = DVec2::from(if wanted { CROUCHING } else { STANDING });
        if world.body(self.id)?.size() == size {
            return Ok(wanted);
        }
        match world.resize(self.id, size, Side::PosY) {
            Err(Error::NoRoom { .. }) => Ok(true),
            resized => resized.map(|()| wanted),
        }
    }
}
