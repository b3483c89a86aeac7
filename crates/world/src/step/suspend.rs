//! Stops the time of the movers that have come to the suspended region, and starts that of those no longer in it.

use crate::state::Region;
use crate::store::{Record, SpaceMut};

/// A sleeper needs no look: it has not moved, and an edit of the region near it wakes it.
pub(super) fn suspend(region: &Region, space: &mut SpaceMut) {
    if region.pieces().is_empty() && !space.properties.features().suspended {
        return;
    }
    let crosses = |record: &Record| {
        let properties = &space.properties[record.property_key];
        region.meets(record.aabb) != properties.is_suspended() && !properties.jammed
    };
    let crossing = Vec::from_iter(
        (0..).zip(&space.movers).filter(|(_, record)| crosses(record)).map(|(mover, _)| mover),
    );
    space.retag(&crossing, |properties| properties.suspended(!properties.is_suspended()));
}
