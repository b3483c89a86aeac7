//! Kinematic bodies that the rules send somewhere on every tick. Between steps they have no velocity to go by.

use jostle::{BodyId, DVec2, Kind, World};

#[derive(Clone, Debug, Default)]
pub(super) struct Lifts(Vec<Lift>);

#[derive(Clone, Copy, Debug)]
struct Lift {
    body: BodyId,
    stride: DVec2,
    /// It was so in the excerpt before too, and so has not just made a single move.
    is_steady: bool,
}

impl Lifts {
    pub(super) fn spot(&mut self, excerpt: &World) {
        let sent = excerpt.moved().filter(|body| {
            body.kind() == Kind::Kinematic
                && body.velocity() == DVec2::ZERO
                && body.to_body().attach.is_none()
        });
        let lifts = sent.map(|body| Lift {
            body: body.id(),
            stride: body.min() - body.previous_min(),
            is_steady: self.0.iter().any(|known| known.body == body.id()),
        });
        self.0 = lifts.collect();
    }

    /// Sends each as far again.
    pub(super) fn drive(&self, world: &mut World) {
        for lift in self.0.iter().filter(|lift| lift.is_steady) {
            if let Ok(min) = world.body(lift.body).map(|body| body.min()) {
                _ = world.move_to(lift.body, min + lift.stride);
            }
        }
    }
}
