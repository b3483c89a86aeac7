//! A body that drops through a sinking ledge sinks with it until it is out. Otherwise the ledge could get out from
//! under it, and catch it again.

use jostle_math::{Length, Side, Vector};
use rustc_hash::FxHashSet;

use super::riders::speed_up;
use crate::geometry::{Displacement, Shape};
use crate::id::BodyId;
use crate::settings::Settings;
use crate::store::{Bodies, SpaceMut};
use crate::util::compact::CompactSort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Drop {
    pub(super) mover: u32,
    /// How far the ledge sinks.
    sink: Length,
    ledge: u32,
    down: Side,
}

/// Finds those that were `dropping` and still are, and those that `drop_through` has just put one step into a ledge.
pub(super) fn lend(
    settings: &Settings,
    space: &mut SpaceMut,
    kinematics: &[u32],
    dropping: &FxHashSet<BodyId>,
    drops: &mut Vec<Drop>,
) {
    let table = &space.properties;
    for (ledge, floor) in kinematics.iter().map(|&mover| (mover, &space.movers[mover as usize])) {
        let Some(down) = table[floor.property_key].one_way.map(Side::opposite) else { continue };
        let sink = floor.free_move().get().along(down);
        if sink <= Length::ZERO {
            continue;
        }
        space.index.fat_boxes.grid.search_among(space.noticed_by(floor), floor.aabb, |mover, _| {
            let record = &space.movers[mover as usize];
            let (own, its) = (record.shape(table), floor.shape(table));
            let is_dropping = (own.gap(down, its) == -Length::STEP || dropping.contains(&record.id))
                && own.overlaps(its)
                && record.blocks(floor, table)
                && table[record.property_key].down(settings) == Some(down)
                && record.wanted.get().along(down) >= Length::ZERO
                && record.lent == Displacement::ZERO;
            drops.extend(is_dropping.then_some(Drop { mover, sink, ledge, down }));
        });
    }
    // Of several ledges, the fastest counts.
    drops.order();
    for &Drop { mover, sink, down, .. } in drops.iter() {
        space.movers[mover as usize].lent = Displacement::new(Vector::towards(down, sink));
    }
}

/// Once all have moved, notes who is still `dropping`. The others take their ledges' speed with them.
pub(super) fn finish(
    settings: &Settings,
    drops: &[Drop],
    bodies: &mut Bodies,
    dropping: &mut FxHashSet<BodyId>,
) {
    dropping.clear();
    for ledges in drops.chunk_by(|a, b| a.mover == b.mover) {
        let shape = |mover: u32| Shape::solid(bodies.movers[mover as usize].aabb);
        let is_in = ledges.iter().any(|drop| shape(drop.mover).overlaps(shape(drop.ledge)));
        let (mover, axis) = (ledges[0].mover, ledges[0].down.axis());
        let record = bodies.movers[mover as usize];
        if is_in {
            dropping.insert(record.id);
        } else if record.moved.on(axis) == record.free_move().on(axis) {
            speed_up(settings, bodies, mover, axis, record.lent.on(axis));
        }
    }
}
