//! The gun, which aims itself unless the player does.

use jostle::{Body, DVec2, Error, EventKind, Filter, World};

use super::enemy::Blow;
use super::level::is_in_sight;
use super::thing::{BULLETS, ENEMIES, Thing, WALLS};

const TICKS_PER_VOLLEY: u64 = 7;
const RANGE: f64 = 260.0;
/// So many of the nearest are tried, since some may be behind a wall.
const CANDIDATES: usize = 32;
/// The sideways slope of each bullet in a volley.
const SPREAD: [f64; 5] = [0.0, -0.15, 0.15, -0.3, 0.3];

const BULLET_SIZE: [f64; 2] = [3.0, 3.0];
/// More than an enemy's width in a tick. Sensors are swept, so it misses none.
const BULLET_SPEED: f64 = 700.0;
const BULLET_IMPULSE: f64 = 120.0;
const KILLS_PER_BULLET: u8 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Gun {
    ready_at: u64,
}

impl Gun {
    /// Fires if it is ready, at `aim` or else at the nearest enemy in sight.
    pub(super) fn fire(&mut self, world: &mut World, muzzle: DVec2, aim: Option<DVec2>) -> Result<(), Error> {
        if world.tick().0 < self.ready_at {
            return Ok(());
        }
        let target = if aim.is_some() { aim } else { nearest_in_sight(world, muzzle)? };
        let Some(target) = target else { return Ok(()) };
        self.ready_at = world.tick().0 + TICKS_PER_VOLLEY;

        let ahead = (target - muzzle).normalize_or(DVec2::X);
        let bullet =
            Body::dynamic([0, 0], BULLET_SIZE).center(muzzle).user(Thing::Bullet(KILLS_PER_BULLET).user());
        let bullet = bullet.sensor().layer(BULLETS).mask(WALLS | ENEMIES);
        for slope in SPREAD {
            world.spawn(bullet.velocity((ahead + ahead.perp() * slope) * BULLET_SPEED))?;
        }
        Ok(())
    }
}

fn nearest_in_sight(world: &World, from: DVec2) -> Result<Option<DVec2>, Error> {
    for enemy in world.nearest(from, CANDIDATES, RANGE, Filter::default().mask(ENEMIES))? {
        let center = world.body(enemy.body)?.center();
        if is_in_sight(world, from, center)? {
            return Ok(Some(center));
        }
    }
    Ok(None)
}

/// Lands the bullets that hit something in the last step, and adds those they kill to `fallen`.
pub(super) fn land_bullets(world: &mut World, fallen: &mut Vec<DVec2>) -> Result<(), Error> {
    let mut hits: Vec<_> = world.events().filter(|event| event.kind == EventKind::Enter).collect();
    // A bullet may cross several bodies in a tick, and a wall shelters those behind it.
    hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));

    for hit in hits {
        let (Ok(bullet), true) = (world.body(hit.body), world.contains(hit.other)) else { continue };
        let Thing::Bullet(kills_left) = Thing::of(bullet.user()) else { continue };
        let impulse = bullet.velocity().normalize_or_zero() * BULLET_IMPULSE;
        Blow { damage: 1, impulse }.land(world, hit.other, fallen)?;
        // It goes on only through those it kills.
        if world.contains(hit.other) || kills_left == 1 {
            world.remove(hit.body)?;
        } else {
            world.set(hit.body, |body| body.user = Thing::Bullet(kills_left - 1).user())?;
        }
    }
    Ok(())
}
