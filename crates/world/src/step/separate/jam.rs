//! A large heap that has no room is *jammed*: its bodies' time stops, and they block nothing. Those that did find room
//! block in their place. So it costs a tick no more than as many bodies that lie apart, until it is tried again.

use crate::body::Properties;
use crate::id::Tick;
use crate::store::{Record, Space, SpaceMut};

/// Ticks between tries.
const INTERVAL: u64 = 16;

pub(super) fn jam(space: &mut SpaceMut, movers: &[u32]) {
    space.retag(movers, |properties| Properties { jammed: true, ..properties.suspended(true) });
}

/// Unjams the bodies that no other hides any more, and now and then all. Their time starts in the next step.
pub(super) fn loosen(space: &mut SpaceMut, tick: Tick) {
    if !space.properties.features().jammed {
        return;
    }
    let is_loose = |record: &Record| {
        space.properties[record.property_key].jammed
            && (tick.0.is_multiple_of(INTERVAL) || !is_hidden(space.read(), record))
    };
    let loose = Vec::from_iter(
        (0..).zip(&space.movers).filter(|(_, record)| is_loose(record)).map(|(mover, _)| mover),
    );
    loose.iter().for_each(|&mover| space.unsettle(mover));
    space.retag(&loose, |properties| Properties { jammed: false, ..*properties });
    for mover in loose.into_iter().map(|mover| mover as usize) {
        space.wake_around(&space.movers[mover].clone(), space.index.fat_boxes.boxes[mover]);
    }
}

/// Whether a jammed body shares area with one that would block it, and is not jammed.
fn is_hidden(space: Space, record: &Record) -> bool {
    let table = &space.properties;
    space.any(space.noticed_by(record), record.aabb, |_, other| {
        let its = &table[other.property_key];
        !(its.jammed || its.sensor)
            && record.meets(other, table)
            && record.shape(table).penetrates(other.shape(table))
    })
}
