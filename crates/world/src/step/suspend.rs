//! Stops the time of the movers that have come to the suspended region, and starts that of those no longer in it.

use crate::state::Region;
use crate::store::SpaceMut;

/// A sleeper needs no look: it has not moved, and an edit of the region near it wakes it.
pub(super) fn suspend(region: &Region, space: &mut SpaceMut) {
    if region.pieces().is_empty() && !space.properties.features().suspended {
        return;
    }
    for mover in 0..space.movers.len() {
        let record = &space.movers[mover];
        let (properties, is_in) = (&space.properties[record.property_key], region.meets(record.aabb));
        if is_in != properties.is_suspended() {
            space.swap_properties(mover as u32, properties.suspended(is_in));
        }
    }
}
