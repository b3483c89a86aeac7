//! From buttons to a velocity.

use jostle::{Body, BodyId, DVec2, Error, Side, World};

use super::hands::Hands;
use super::{Input, Thing};

const STANDING: [f64; 2] = [12.0, 24.0];
const CROUCHING: [f64; 2] = [12.0, 14.0];
/// It slips past 4 pixels of ceiling, and climbs steps of 6.
const NUDGE: [f64; 2] = [4.0, 6.0];
/// It walks down the steps that it can climb. Slopes need none of this.
const SNAP: f64 = NUDGE[1];
const MAX_SPEED: [f64; 2] = [600.0, 600.0];

const RUN_SPEED: f64 = 130.0;
const CRAWL_SPEED: f64 = 60.0;
const JUMP_SPEED: f64 = 380.0;
/// Letting go of the button leaves this share of a rise.
const HOP: f64 = 0.4;
const GROUND_ACCELERATION: f64 = 1400.0;
const AIR_ACCELERATION: f64 = 700.0;

#[derive(Clone, Debug)]
pub(super) struct Hero {
    pub(super) id: BodyId,
    pub(super) facing: f64,
    start: DVec2,
    hands: Hands,
    /// The buttons of the tick before.
    last: Input,
    /// Whether it is rising by a jump of its own, which it can cut short.
    is_jumping: bool,
}

impl Hero {
    pub(super) fn spawn(world: &mut World, start: DVec2) -> Result<Self, Error> {
        let body = Body::dynamic(start, STANDING).nudge(NUDGE).snap(SNAP).max_speed(MAX_SPEED).inherit();
        let id = world.spawn(body.events().user(Thing::Hero.user()))?;
        Ok(Self {
            id,
            facing: 1.0,
            start,
            hands: Hands::default(),
            last: Input::default(),
            is_jumping: false,
        })
    }

    pub(super) fn respawn(&self, world: &mut World) -> Result<(), Error> {
        world.teleport(self.id, self.start)?;
        world.set_velocity(self.id, DVec2::ZERO)
    }

    pub(super) fn control(&mut self, world: &mut World, input: Input) -> Result<(), Error> {
        if input.run != 0.0 {
            self.facing = input.run.signum();
        }
        let crouching = self.crouch(world, input.crouch && !self.hands.are_full())?;
        self.run(world, input.run * if crouching { CRAWL_SPEED } else { RUN_SPEED })?;
        self.jump(world, input)?;
        if input.grab && !self.last.grab && !crouching {
            self.hands.act(world, self.id, self.facing)?;
        }
        self.last = input;
        Ok(())
    }

    fn run(&self, world: &mut World, goal: f64) -> Result<(), Error> {
        let body = world.body(self.id)?;
        let (speed, grounded) = (body.velocity().x, body.is_grounded());
        // In the air the buttons only push, so it keeps what a lift or a bumper gave it.
        if !grounded && (goal - speed) * goal <= 0.0 {
            return Ok(());
        }
        let most = if grounded { GROUND_ACCELERATION } else { AIR_ACCELERATION } / world.tick_rate();
        world.set_velocity_x(self.id, speed + (goal - speed).clamp(-most, most))
    }

    fn jump(&mut self, world: &mut World, input: Input) -> Result<(), Error> {
        let body = world.body(self.id)?;
        let (fall, presses) = (body.velocity().y, body.is_grounded() && input.jump && !self.last.jump);
        self.is_jumping &= fall < 0.0;
        if presses && input.crouch {
            world.drop_through(self.id)?;
        } else if presses {
            self.is_jumping = true;
            world.set_velocity_y(self.id, -JUMP_SPEED)?;
        } else if self.is_jumping && !input.jump {
            self.is_jumping = false;
            world.set_velocity_y(self.id, fall * HOP)?;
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
