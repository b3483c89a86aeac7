//! Finding a place for a player's body.

use fastrand::Rng;
use jostle::{Body, BodyId, DVec2, Error, Filter, World};
use jostle_protocol::PlayerId;

use crate::room::settings::ResolvedSettings;

const ATTEMPTS: u32 = 64;

/// Spawns a body in the first good place that it finds, or else in the first free one. Failing that the world
/// has to push it free.
pub(crate) fn spawn(
    world: &mut World,
    settings: &ResolvedSettings,
    player: PlayerId,
) -> Result<BodyId, Error> {
    let mut rng = Rng::with_seed((player.0 << 32) ^ world.tick().0);
    let point = (player.0 as usize).wrapping_sub(1).checked_rem(settings.spawns.len());
    let mut place = |attempt: u32| {
        let random = DVec2::new(rng.f64(), rng.f64());
        settings.player.center(match point {
            Some(index) => {
                let spread = settings.player.size * f64::from(attempt) / 2.0;
                DVec2::from(settings.spawns[index]) + (random - 0.5) * spread
            }
            None => DVec2::from(settings.extent.min) + random * DVec2::from(settings.extent.size),
        })
    };
    let first = place(0);
    let places = std::iter::once(first).chain((1..ATTEMPTS).map(place));
    let mut free = places.filter(|body| is_free(world, body)).peekable();
    let fallback = free.peek().copied().unwrap_or(first);
    let body = free.find(|body| point.is_some() || has_ground(world, settings, body)).unwrap_or(fallback);
    world.spawn(body)
}

fn is_free(world: &World, body: &Body) -> bool {
    world.overlap(body.min, body.size, Filter::default()).is_ok_and(|found| found.is_empty())
}

/// Whether it would land on something, or not fall at all.
fn has_ground(world: &World, settings: &ResolvedSettings, body: &Body) -> bool {
    let fall = world.gravity().normalize_or_zero() * DVec2::from(settings.extent.size);
    let middle = body.min + body.size / 2.0;
    fall == DVec2::ZERO || matches!(world.ray(middle, middle + fall, Filter::default()), Ok(Some(_)))
}
