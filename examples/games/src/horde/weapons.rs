//! Shots and blasts.

use jostle::{Body, BodyId, DVec2, Error, Filter, World};

use super::Thing;

/// How far a blast reaches.
pub const BLAST_RADIUS: f64 = 170.0;
const BLAST_IMPULSE: f64 = 420.0;

const BULLET_SIZE: [f64; 2] = [3.0, 3.0];
/// Several chasers' widths in a tick. Sensors are swept, so it misses none.
const BULLET_SPEED: f64 = 900.0;
const BULLET_IMPULSE: f64 = 260.0;
/// The sideways slope of each bullet in a shot.
const SPREAD: [f64; 5] = [0.0, -0.07, 0.07, -0.14, 0.14];

/// Bullets are on a layer that they do not meet, so those of one shot do not hit each other.
const BULLETS: u32 = 1 << 1;

pub(super) fn shoot(world: &mut World, shooter: BodyId, target: DVec2) -> Result<(), Error> {
    let muzzle = world.body(shooter)?.center();
    let aim = (target - muzzle).normalize_or(DVec2::X);
    let bullet = Body::dynamic([0, 0], BULLET_SIZE)
        .center(muzzle)
        .sensor()
        .ignore(shooter)
        .layer(BULLETS)
        .mask(!BULLETS)
        .user(Thing::Bullet.user());
    for slope in SPREAD {
        world.spawn(bullet.velocity((aim + aim.perp() * slope) * BULLET_SPEED))?;
    }
    Ok(())
}

pub(super) fn wound(world: &mut World, victim: BodyId, heading: DVec2) -> Result<(), Error> {
    world.set(victim, |body| body.user = Thing::Wounded.user())?;
    world.impulse(victim, heading * BULLET_IMPULSE)
}

pub(super) fn blast(world: &mut World, source: BodyId) -> Result<(), Error> {
    let (center, reach) = (world.body(source)?.center(), DVec2::splat(BLAST_RADIUS));
    for id in world.overlap(center - reach, reach * 2.0, Filter::default())? {
        let body = world.body(id)?;
        let away = body.center() - center;
        if matches!(Thing::of(body.user()), Thing::Chaser | Thing::Wounded) && away.length() < BLAST_RADIUS {
            world.impulse(id, away.normalize_or_zero() * BLAST_IMPULSE)?;
        }
    }
    Ok(())
}
