//! The pause that gives a blow its weight.

use jostle::{BodyId, Error, World};

const TICKS: u64 = 8;

/// Bodies whose time stands still, while the rest of the world goes on. Each keeps its velocity for afterwards.
#[derive(Clone, Debug, Default)]
pub(super) struct HitStop {
    /// Each with the last tick that it misses.
    frozen: Vec<(BodyId, u64)>,
}

impl HitStop {
    pub(super) fn holds(&self, id: BodyId) -> bool {
        self.frozen.iter().any(|&(frozen, _)| frozen == id)
    }

    pub(super) fn freeze(&mut self, world: &mut World, id: BodyId) -> Result<(), Error> {
        if !self.holds(id) {
            self.frozen.push((id, world.tick().0 + TICKS));
        }
        world.set(id, |body| body.time_scale = 0.0)
    }

    /// Lets go of those whose pause is over.
    pub(super) fn thaw(&mut self, world: &mut World) -> Result<(), Error> {
        let now = world.tick().0;
        for &(id, last) in &self.frozen {
            if last <= now && world.contains(id) {
                world.set(id, |body| body.time_scale = 1.0)?;
            }
        }
        self.frozen.retain(|&(_, last)| last > now);
        Ok(())
    }
}
