//! Crates, and how the hero picks one up and throws it.

use jostle::{Body, BodyId, DVec2, Error, Filter, World};

use super::Thing;

const REACH: f64 = 8.0;
/// To the right, on top of the hero's own velocity.
const THROW: DVec2 = DVec2::new(220.0, -160.0);
/// One that is let go deeper than this in a wall breaks.
const MAX_EJECT: f64 = 6.0;

pub(super) fn loose_crate(min: DVec2, size: DVec2) -> Body {
    let body = Body::dynamic(min, size).mass(0.5).friction(0.3).inherit().max_eject(MAX_EJECT);
    body.events().user(Thing::Crate.user())
}

#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    held: Option<BodyId>,
}

impl Hands {
    pub(super) fn are_full(&self) -> bool {
        self.held.is_some()
    }

    /// Throws the crate that they hold, or else picks up one that is in front.
    pub(super) fn act(&mut self, world: &mut World, hero: BodyId, facing: f64) -> Result<(), Error> {
        match self.held.take() {
            Some(held) => throw(world, hero, held, facing)?,
            None => self.held = pick_up(world, hero, facing)?,
        }
        Ok(())
    }
}

fn pick_up(world: &mut World, hero: BodyId, facing: f64) -> Result<Option<BodyId>, Error> {
    let (body, filter) = (world.body(hero)?, Filter::default().ignore(hero).skip_one_ways());
    let head = body.center().with_y(body.min().y);
    let ahead = world.cast(body.min(), body.size(), [facing * REACH, 0.0], filter)?;
    let Some(hit) = ahead.filter(|hit| Thing::of(hit.user) == Thing::Crate) else { return Ok(None) };
    world.set(hit.body, |held| {
        let min = head - held.size * DVec2::new(0.5, 1.0);
        // As a sensor, it shoves nothing on its way.
        *held = Body::kinematic(min, held.size).attach(hero).sensor().user(held.user);
    })?;
    Ok(Some(hit.body))
}

/// The crate starts on the hero's head, so it inherits the speed of whatever carries them both.
fn throw(world: &mut World, hero: BodyId, held: BodyId, facing: f64) -> Result<(), Error> {
    let velocity = world.body(hero)?.velocity() + THROW * DVec2::new(facing, 1.0);
    world.set(held, |held| *held = loose_crate(held.min, held.size).velocity(velocity))
}
