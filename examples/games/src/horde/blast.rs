//! The blast, which kills those who are close and throws back the rest. Walls give shelter.

use jostle::{BodyId, DVec2, Error, Filter, World};

use super::enemy::Blow;
use super::level::is_in_sight;
use super::thing::ENEMIES;

/// How far a blast reaches.
pub const BLAST_RADIUS: f64 = 180.0;
const DEADLY_RADIUS: f64 = 70.0;
const DAMAGE: u8 = 8;
const IMPULSE: f64 = 380.0;
const TICKS_TO_CHARGE: u64 = 120;

#[derive(Clone, Debug, Default)]
pub(super) struct Blast {
    /// The tick and the place of the last one.
    pub(super) last: Option<(u64, DVec2)>,
    /// Kept for its capacity: a blast reaches thousands.
    reached: Vec<BodyId>,
}

impl Blast {
    pub(super) fn is_charged(&self, world: &World) -> bool {
        self.last.is_none_or(|(tick, _)| world.tick().0 >= tick + TICKS_TO_CHARGE)
    }

    /// Goes off if it is charged, and adds those it kills to `fallen`.
    pub(super) fn set_off(
        &mut self,
        world: &mut World,
        at: DVec2,
        fallen: &mut Vec<DVec2>,
    ) -> Result<(), Error> {
        if !self.is_charged(world) {
            return Ok(());
        }
        self.last = Some((world.tick().0, at));
        world.within_into(at, BLAST_RADIUS, Filter::default().mask(ENEMIES), &mut self.reached)?;
        for &victim in &self.reached {
            let center = world.body(victim)?.center();
            if is_in_sight(world, at, center)? {
                let damage = if center.distance(at) < DEADLY_RADIUS { DAMAGE } else { 0 };
                let impulse = (center - at).normalize_or_zero() * IMPULSE;
                Blow { damage, impulse }.land(world, victim, fallen)?;
            }
        }
        Ok(())
    }
}
