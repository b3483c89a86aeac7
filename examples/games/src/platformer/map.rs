//! From a Tiled map to bodies.

use std::path::Path;

use jostle::{Body, DVec2, Side, World};
use jostle_level::{Import, Piece, Selector, Source, Value};

use super::hands::loose_crate;
use super::{Beetle, Hero, LoadError, Machine, Thing};

const COIN_SIZE: [f64; 2] = [10.0, 10.0];

/// The bodies that the game steers.
#[derive(Clone, Debug)]
pub(super) struct Actors {
    pub(super) hero: Hero,
    pub(super) machines: Vec<Machine>,
    pub(super) beetles: Vec<Beetle>,
}

pub(super) fn spawn(path: &Path, world: &mut World) -> Result<Actors, LoadError> {
    let level = Import::new()
        .polygons()
        .solid(Selector::layer("Ground"))
        .solid(Selector::layer("Steps"))
        .one_way(Selector::class("ledge"))
        .sensor(Selector::class("coin"))
        .unmerged(Selector::class("coin"))
        .unmerged(Selector::class("brick"))
        .spawn(Selector::layer("Actors"))
        .read(path)?;
    level.spawn_with(world, scenery)?;

    let (mut hero, mut machines, mut beetles) = (None, Vec::new(), Vec::new());
    for point in level.spawn_points() {
        let thing = Thing::of_class(point.source.class());
        match thing {
            Thing::Hero => hero = Some(Hero::spawn(world, point.min)?),
            Thing::Beetle => beetles.push(Beetle::spawn(world, point.min, point.size)?),
            Thing::Crate => {
                world.spawn(loose_crate(point.min, point.size))?;
            }
            Thing::Bumper => {
                let body = Body::fixed(point.min, point.size).restitution(number(&point.source, "bounce"));
                world.spawn(body.user(thing.user()))?;
            }
            Thing::Lift | Thing::Crusher => {
                let mut body = Body::kinematic(point.min, point.size).user(thing.user());
                // A one-way lift passes over whoever is under it, where a solid one would crush them.
                body.one_way = (thing == Thing::Lift).then_some(Side::NegY);
                let [x, y, period] = ["travel_x", "travel_y", "period"].map(|key| number(&point.source, key));
                machines.push(Machine::spawn(world, body, DVec2::new(x, y), period)?);
            }
            _ => {}
        }
    }
    Ok(Actors { hero: hero.ok_or(LoadError::NoHero)?, machines, beetles })
}

fn scenery(piece: &Piece) -> Body {
    let thing = Thing::of_class(piece.source.class());
    let mut body = piece.to_body().user(thing.user());
    match thing {
        Thing::Conveyor => body.surface_velocity([number(&piece.source, "speed"), 0.0]),
        Thing::Coin => {
            let center = body.min + body.size / 2.0;
            body.size = COIN_SIZE.into();
            body.center(center)
        }
        _ => body,
    }
}

/// A custom property, or 0.
fn number(source: &Source, key: &str) -> f64 {
    source.property(key).and_then(Value::as_f64).unwrap_or_default()
}
