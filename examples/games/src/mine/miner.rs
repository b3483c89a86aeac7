//! The miner: a box that runs and jumps, and notices the items that it passes through.

use jostle::{Body, BodyId, DVec2, Error, World};

use super::{GROUND, ITEMS, Input, MINER};

/// It fits a shaft one block wide, and a tunnel two high.
const SIZE: DVec2 = DVec2::new(12.0, 26.0);
const NUDGE: [f64; 2] = [4.0, 4.0];
const MAX_SPEED: [f64; 2] = [600.0, 600.0];
const RUN_SPEED: f64 = 130.0;
/// It clears two blocks.
const JUMP_SPEED: f64 = 290.0;

pub(super) fn body(feet: DVec2) -> Body {
    let body = Body::dynamic(feet - SIZE * DVec2::new(0.5, 1.0), SIZE).nudge(NUDGE).max_speed(MAX_SPEED);
    body.layer(MINER).mask(GROUND).detect(ITEMS)
}

pub(super) fn control(world: &mut World, miner: BodyId, input: Input) -> Result<(), Error> {
    if input.jump && world.body(miner)?.is_grounded() {
        world.set_velocity_y(miner, -JUMP_SPEED)?;
    }
    world.set_velocity_x(miner, input.run * RUN_SPEED)
}
