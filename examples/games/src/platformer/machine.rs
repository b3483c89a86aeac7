//! Lifts and crushers.

use jostle::{Body, BodyId, DVec2, Error, World};

/// The share of each leg that is spent waiting, at either end of it.
const PAUSE: f64 = 0.15;

/// A kinematic body that goes there and back. The world does the carrying and the crushing.
#[derive(Clone, Debug)]
pub(super) struct Machine {
    id: BodyId,
    home: DVec2,
    travel: DVec2,
    /// Ticks for the round trip.
    period: u64,
}

impl Machine {
    pub(super) fn spawn(world: &mut World, body: Body, travel: DVec2, seconds: f64) -> Result<Self, Error> {
        let period = ((seconds * world.tick_rate()) as u64).max(1);
        Ok(Self { id: world.spawn(body)?, home: body.min, travel, period })
    }

    pub(super) fn drive(&self, world: &mut World) -> Result<(), Error> {
        let phase = (world.tick().next().0 % self.period) as f64 / self.period as f64;
        let there_and_back = 1.0 - (2.0 * phase - 1.0).abs();
        let share = ((there_and_back - PAUSE) / (1.0 - 2.0 * PAUSE)).clamp(0.0, 1.0);
        // A polynomial, because `sin` may differ from one platform to the next.
        let eased = share * share * (3.0 - 2.0 * share);
        world.move_to(self.id, self.home + self.travel * eased)
    }
}
