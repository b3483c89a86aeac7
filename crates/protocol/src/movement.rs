//! The built-in rules, which turn an input into a velocity.

use jostle::{BodyId, DVec2, Error, Side, World};
use serde::{Deserialize, Serialize};

use crate::Input;

/// Walks and jumps under gravity, and moves in any direction without it. A client that predicts runs the
/// same code as the server.
///
/// ```
/// use jostle::{Body, World};
/// use jostle_protocol::{Input, Movement};
///
/// let mut world = World::builder().gravity([0, -30]).build()?;
/// world.spawn(Body::fixed([-50, -1], [100, 1]))?;
/// let hero = world.spawn(Body::dynamic([0, 0], [1, 2]))?;
///
/// let movement = Movement::fitting(2.0, world.gravity());
/// let leap = Input { direction: [127, 0], buttons: Input::JUMP, ..Input::default() };
/// movement.steer(&mut world, hero, &leap)?;
/// world.step();
/// assert!(world.body(hero)?.min().min_element() > 0.0);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Movement {
    /// The top speed.
    pub speed: f64,
    /// The change of speed in a second, on the ground or without gravity.
    pub acceleration: f64,
    /// The same in the air.
    pub air_acceleration: f64,
    /// The speed at which a jump starts.
    pub jump_speed: f64,
}

impl Movement {
    /// Rules that suit a body this tall: it runs 7 heights a second, and jumps 3.
    pub fn fitting(height: f64, gravity: DVec2) -> Self {
        let speed = 7.0 * height;
        let jump_speed = (2.0 * gravity.length() * 3.0 * height).sqrt();
        Self { speed, acceleration: 10.0 * speed, air_acceleration: 5.0 * speed, jump_speed }
    }

    /// Applies the input that a body's player holds. Call it once before each step.
    ///
    /// # Errors
    /// If the body is gone or static, or the speed is past the world's limit.
    pub fn steer(&self, world: &mut World, id: BodyId, input: &Input) -> Result<(), Error> {
        let body = world.body(id)?;
        let (before, heading) = (body.velocity(), input.heading());
        let mut velocity = before;
        if let Some(down) = world.down() {
            let grounded = body.touching().contains(down);
            let grip = if grounded { self.acceleration } else { self.air_acceleration };
            let along = Side::new(down.axis().other(), true).normal();
            velocity += limited((heading * self.speed - before) * along, grip / world.tick_rate());

            if grounded && input.buttons & Input::JUMP != 0 {
                velocity[down.axis()] = -down.normal()[down.axis()] * self.jump_speed;
            } else if grounded && input.buttons & Input::DROP != 0 {
                world.drop_through(id)?;
            }
        } else {
            let wanted = limited(heading, 1.0) * self.speed;
            velocity += limited(wanted - before, self.acceleration / world.tick_rate());
        }
        // An edit would wake a body that is standing still.
        if velocity == before { Ok(()) } else { world.set_velocity(id, velocity) }
    }
}

/// `vector`, cut to a length of at most `most`, with operations that every CPU rounds alike.
fn limited(vector: DVec2, most: f64) -> DVec2 {
    let length = (vector.x * vector.x + vector.y * vector.y).sqrt();
    if length > most { vector * (most / length) } else { vector }
}
