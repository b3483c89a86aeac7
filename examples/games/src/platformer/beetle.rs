//! An enemy that bites from the side, and can be ridden.

use jostle::{Body, BodyId, DVec2, Error, Side, World};

use super::Thing;

const WALK_SPEED: f64 = 40.0;

/// It walks until something is in its way, and turns round. The world carries what is on its back.
#[derive(Clone, Debug)]
pub(super) struct Beetle {
    pub(super) id: BodyId,
    heading: Side,
}

impl Beetle {
    pub(super) fn spawn(world: &mut World, min: DVec2, size: DVec2) -> Result<Self, Error> {
        let body = Body::dynamic(min, size).rideable().events().user(Thing::Beetle.user());
        Ok(Self { id: world.spawn(body)?, heading: Side::NegX })
    }

    pub(super) fn walk(&mut self, world: &mut World) -> Result<(), Error> {
        let body = world.body(self.id)?;
        // A knock runs its course.
        if !body.is_grounded() || body.velocity().y < 0.0 {
            return Ok(());
        }
        if body.touching().contains(self.heading) {
            self.heading = self.heading.opposite();
        }
        world.set_velocity_x(self.id, self.heading.normal().x * WALK_SPEED)
    }
}
