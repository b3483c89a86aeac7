//! How far terrain may take one mover beyond its reach, on each axis and either way.

use jostle_math::{Aabb, Length, Side, Vector};

use crate::geometry::{Displacement, Shape, Trip, is_vast};
use crate::limits::MAX_MOVE;
use crate::solver::View;
use crate::step::pair::{NearWall, NearWalls};
use crate::store::Record;
use crate::util::compact::CompactSort;

/// Over the static `walls` of its chunk, in which it is at `offset`.
#[inline]
pub(super) fn over_statics(view: View, mover: u32, walls: &mut NearWalls, offset: usize) -> Displacement {
    let record = &view.bodies.movers[mover as usize];
    if !walls.has_terrain_in_reach(view, mover, offset) {
        return Displacement::ZERO;
    }
    // No face turns most bodies further along one axis than they would have gone along the other.
    let (leeway, aabb) = (view.leeway(mover), view.motions[mover as usize].aabb);
    let turned = leeway.highest(leeway.flipped()).transposed();
    let is_usual = view.bodies.properties.derived(record.property_key).has_usual_footing;
    if is_usual && !is_vast(record.aabb) && aabb.depths(aabb).contains(turned) {
        return Displacement::new(turned.around(Aabb::at(Vector::ZERO)).max);
    }
    let terrain =
        NearWall::within_reach(walls.of(offset), view, mover).filter(|(wall, _)| wall.flags.is_terrain());
    let most = at_most(view, mover, terrain.map(|(_, shape)| shape), Vector::ZERO);
    let usual = most.lowest(record.aabb.size());
    Displacement::new(if usual == most { most } else { usual + scouted(view, mover, most) })
}

pub(super) fn over_kinematic(view: View, mover: u32, kinematic: u32) -> Vector {
    let (table, [own, wall]) =
        (&view.bodies.properties, [mover, kinematic].map(|it| &view.bodies.movers[it as usize]));
    let drift = wall.free_move().get().highest(-wall.free_move().get());
    let most = at_most(view, mover, [wall.shape(table)], drift);
    most.lowest(wall.aabb.size() + drift + Vector::splat(table[own.property_key].snap))
}

/// The most that a mover might go beyond its reach on each axis, over `walls` that `drift` so far.
#[inline]
fn at_most(view: View, mover: u32, walls: impl IntoIterator<Item = Shape>, drift: Vector) -> Vector {
    let record = &view.bodies.movers[mover as usize];
    let (properties, leeway) = (&view.bodies.properties[record.property_key], view.leeway(mover));
    let (own, mut walls) = (Shape::solid(record.aabb), walls.into_iter().peekable());
    if walls.peek().is_none_or(|wall| !wall.is_slope() && properties.snap == Length::ZERO) {
        return Vector::ZERO;
    }
    let travel =
        Vector::from_fn(|axis| leeway.on(Side::new(axis, false)).max(leeway.on(Side::new(axis, true))));
    let slants = walls.filter_map(|wall| own.slant(wall));
    drift + properties.footing(view.settings).detour(slants, travel + drift, properties.snap, MAX_MOVE)
}

/// How far beyond its reach a mover would go over static bodies if it were alone, which is at `most` so far. To give a fast
/// body all that it might need would join everything around it into one island.
#[cold]
fn scouted(view: View, mover: u32, most: Vector) -> Vector {
    let (bodies, record, reach) = (view.bodies, &view.bodies.movers[mover as usize], view.reach(mover));
    let (table, area, mut walls) = (&bodies.properties, reach.grown(most), Vec::<Record>::new());
    bodies.statics.search(bodies.noticed_by(record), area, |_, wall| {
        walls.extend(record.blocks(wall, table).then_some(wall));
    });
    walls.order_by(|a, b| a.canonical_order(b, table));
    let (start, properties) = (Shape::solid(record.aabb), &table[record.property_key]);
    let obstacles = &Vec::from_iter(walls.iter().map(|wall| wall.obstacle(table)));
    let trip = Trip {
        allowance: properties.allowance(record.aabb.size()),
        snap: properties.snap,
        room: Aabb { min: area.min - record.aabb.min, max: area.max - record.aabb.max },
        ..Trip::plain(start, record.free_move().get(), properties.footing(view.settings), obstacles)
    };
    let way = trip.follow().legs(start).fold(reach, |way, leg| way.hull(leg.bounds()));
    (way.max - reach.max).highest(reach.min - way.min)
}
