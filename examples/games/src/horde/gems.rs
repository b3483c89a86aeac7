//! The gems that the dead drop. They meet only the player, so the crowd walks over them for free.

use std::collections::VecDeque;

use jostle::{Body, BodyId, DVec2, Error, EventKind, Filter, World};

use super::thing::{GEMS, PLAYER, Thing};

const SIZE: [f64; 2] = [6.0, 6.0];
const TICKS_TO_FADE: u64 = 900;
const MAGNET_RADIUS: f64 = 60.0;
const MAGNET_SPEED: f64 = 220.0;
/// Stops one that the magnet has let go.
const DAMPING: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Gems {
    /// With the tick at which each fades, oldest first. Some have been collected.
    dropped: VecDeque<(u64, BodyId)>,
    /// The magnet's buffers.
    drawn: Vec<BodyId>,
    velocities: Vec<DVec2>,
}

impl Gems {
    pub(super) fn drop_at(&mut self, world: &mut World, center: DVec2) -> Result<(), Error> {
        let gem = Body::dynamic([0, 0], SIZE).center(center).damping(DAMPING).user(Thing::Gem.user());
        let gem = world.spawn(gem.sensor().layer(GEMS).mask(PLAYER))?;
        self.dropped.push_back((world.tick().0 + TICKS_TO_FADE, gem));
        Ok(())
    }

    pub(super) fn draw_to(&mut self, world: &mut World, player: DVec2) -> Result<(), Error> {
        world.within_into(player, MAGNET_RADIUS, Filter::default().mask(GEMS).sensors(), &mut self.drawn)?;
        self.velocities.clear();
        for &gem in &self.drawn {
            self.velocities.push((player - world.body(gem)?.center()).normalize_or_zero() * MAGNET_SPEED);
        }
        world.set_velocities(&self.drawn, &self.velocities)
    }

    pub(super) fn fade(&mut self, world: &mut World) -> Result<(), Error> {
        while let Some((_, gem)) = self.dropped.pop_front_if(|(fades_at, _)| *fades_at <= world.tick().0) {
            if world.contains(gem) {
                world.remove(gem)?;
            }
        }
        Ok(())
    }
}

/// Removes those that reached the player in the last step, and counts them.
pub(super) fn collect(world: &mut World) -> Result<u32, Error> {
    let mut count = 0;
    for event in world.events() {
        if event.kind == EventKind::Enter && Thing::of(event.user) == Thing::Gem {
            world.remove(event.body)?;
            count += 1;
        }
    }
    Ok(count)
}
