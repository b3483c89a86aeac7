//! Finding a place for a player's body.

use fastrand::Rng;
use jostle::{Aabb, Body, BodyId, DVec2, Error, Filter, Side, TileGrid, World};
use jostle_protocol::PlayerId;

use crate::room::settings::ResolvedSettings;

const ATTEMPTS: u32 = 64;

/// Spawns a body in the first good place that it finds, or else in the first free one. Failing that it goes
/// on top of the tile grids, or the world has to push it free.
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
    let fallback = free.peek().copied().or_else(|| on_top_of_grids(world, first)).unwrap_or(first);
    let body = free.find(|body| point.is_some() || has_ground(world, settings, body)).unwrap_or(fallback);
    world.spawn(body)
}

fn is_free(world: &World, body: &Body) -> bool {
    world.overlap(body.min, body.size, Filter::default()).is_ok_and(|found| found.is_empty())
}

/// The body on the surface above it, since solid ground can be too deep to be pushed out of.
fn on_top_of_grids(world: &World, body: Body) -> Option<Body> {
    let ground = world.grids().iter().filter_map(TileGrid::bounds).reduce(Aabb::hull)?;
    let down = world.down().unwrap_or(Side::NegY);
    let (axis, mut start) = (down.axis(), body.min);
    start[axis] = match down.normal()[axis] < 0.0 {
        true => ground.max[axis].to_f64() + body.size[axis],
        false => ground.min[axis].to_f64() - 2.0 * body.size[axis],
    };
    let fall = body.min - start;
    let hit = world.cast(start, body.size, fall, Filter::default()).ok()??;
    let landed = body.min(start + fall * hit.fraction - down.normal() * body.size / 16.0);
    let is_in_bounds = world.bounds().is_none_or(|bounds| {
        bounds.min.to_dvec2().cmple(landed.min).all()
            && bounds.max.to_dvec2().cmpge(landed.min + landed.size).all()
    });
    (is_in_bounds && is_free(world, &landed)).then_some(landed)
}

/// Whether it would land on something, or not fall at all.
fn has_ground(world: &World, settings: &ResolvedSettings, body: &Body) -> bool {
    let fall = world.gravity().normalize_or_zero() * DVec2::from(settings.extent.size);
    let middle = body.min + body.size / 2.0;
    fall == DVec2::ZERO || matches!(world.ray(middle, middle + fall, Filter::default()), Ok(Some(_)))
}
