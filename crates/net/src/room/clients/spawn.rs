//! Finding a place for a player's body.

use std::collections::HashSet;

use fastrand::Rng;
use jostle::{Aabb, Body, BodyId, DVec2, Error, Filter, Kind, Side, TileGrid, World};
use jostle_protocol::PlayerId;

use crate::room::settings::ResolvedSettings;

const ATTEMPTS: u32 = 64;
/// How many good places are compared for the room around them.
const CHOICES: usize = 8;
/// A space of so many probes is open enough.
const OPEN_SPACE: usize = 2048;

/// Spawns a body of this `sort` in a good place, or else in the first free one. Failing that it goes
/// on top of the tile grids, or the world has to push it free.
pub(crate) fn spawn(
    world: &mut World,
    settings: &ResolvedSettings,
    player: PlayerId,
    sort: Body,
) -> Result<BodyId, Error> {
    let mut rng = Rng::with_seed((player.0 << 32) ^ world.tick().0);
    let point = (player.0 as usize).wrapping_sub(1).checked_rem(settings.spawns.len());
    let mut place = |attempt: u32| {
        let random = DVec2::new(rng.f64(), rng.f64());
        sort.center(match point {
            Some(index) => {
                let spread = sort.size * f64::from(attempt) / 2.0;
                DVec2::from(settings.spawns[index]) + (random - 0.5) * spread
            }
            None => DVec2::from(settings.extent.min) + random * DVec2::from(settings.extent.size),
        })
    };
    let first = place(0);
    let places = std::iter::once(first).chain((1..ATTEMPTS).map(place));
    let mut free = places.filter(|body| is_free(world, body)).peekable();
    let fallback = free.peek().copied().or_else(|| on_top_of_grids(world, first)).unwrap_or(first);
    let grounded = free.filter(|body| has_ground(world, settings, body)).take(CHOICES);
    let body = point.is_none().then(|| roomiest(world, settings, grounded)).flatten().unwrap_or(fallback);
    world.spawn(body)
}

/// The first in open space, or else the one with the most room, so that nobody starts in a sealed chamber.
fn roomiest(world: &World, settings: &ResolvedSettings, places: impl Iterator<Item = Body>) -> Option<Body> {
    let mut best = (0, None);
    for body in places {
        let room = room_around(world, settings, &body);
        if room >= OPEN_SPACE {
            return Some(body);
        }
        best = if room > best.0 { (room, Some(body)) } else { best };
    }
    best.1
}

/// Floods the space around a body with probes, which are small enough to find a gap that it only just fits.
fn room_around(world: &World, settings: &ResolvedSettings, body: &Body) -> usize {
    let (probe, least) = (body.size / 2.0, DVec2::from(settings.extent.min));
    let most = least + DVec2::from(settings.extent.size);
    let is_wall = |id: &BodyId| {
        let wall = world.body(*id).ok().filter(|wall| wall.kind() == Kind::Static);
        wall.is_some_and(|wall| wall.to_body().one_way.is_none())
    };
    let is_open = |at: [i32; 2]| {
        let min = body.min + probe * DVec2::from(at.map(f64::from));
        let found = || world.overlap(min, probe, Filter::default().mask(body.mask));
        min.cmpge(least).all()
            && min.cmple(most).all()
            && found().is_ok_and(|found| !found.iter().any(is_wall))
    };
    let (mut tried, mut open, mut next) = (HashSet::from([[0, 0]]), vec![[0, 0]], 0);
    while let Some(&[x, y]) = open.get(next).filter(|_| open.len() < OPEN_SPACE) {
        let neighbours = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        open.extend(neighbours.into_iter().filter(|&at| tried.insert(at) && is_open(at)));
        next += 1;
    }
    open.len()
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
