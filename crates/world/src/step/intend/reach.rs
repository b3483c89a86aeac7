//! How far a mover might get in one tick.

use crate::geometry::{Displacement, Extents, is_vast, nudge};
use crate::kind::Kind;
use crate::store::{PropertyTable, Record};

/// A mover's reach, once forces have acted on it; `None` for the few that need [`any_reach`].
#[inline(always)]
pub(super) fn plain_reach(
    record: &Record,
    aabb: Extents,
    coasting: Displacement,
    table: &PropertyTable,
) -> Option<Extents> {
    let derived = table.derived(record.property_key);
    let (push, nudge) = (aabb.depths(aabb) >> derived.margin_shift.into(), derived.nudge);
    let leeway = travel(record, coasting) + push + nudge;
    let is_plain =
        !is_vast(record.aabb) && Extents::none_negative([push - nudge, Extents::MAX_MOVE - leeway]);
    is_plain.then_some(aabb + leeway)
}

#[cold]
pub(super) fn any_reach(record: &Record, coasting: Displacement, table: &PropertyTable) -> Extents {
    let leeway = match record.kind {
        Kind::Dynamic => travel(record, coasting) + Extents::margin(margin(record, table)),
        _ => Extents::shift(record.wanted).highest(Extents::ZERO),
    };
    Extents::of(record.aabb) + leeway.lowest(Extents::MAX_MOVE)
}

/// A body may be pushed as it was in the last tick. Without room for that, a crowd that steers against a heavy
/// body would hold it back for ever.
#[inline(always)]
fn travel(record: &Record, coasting: Displacement) -> Extents {
    let travel = Extents::shift(record.wanted).highest(Extents::ZERO).highest(Extents::shift(record.moved));
    if coasting == Displacement::ZERO { travel } else { travel.highest(Extents::shift(coasting)) }
}

/// How far beyond its own move a dynamic body may be pushed or nudged.
pub(crate) fn margin(record: &Record, table: &PropertyTable) -> Displacement {
    let (size, key) = (record.aabb.size(), record.property_key);
    let (push, nudge) = (size / (1 << table.derived(key).margin_shift), table[key].nudge.lowest(size / 2));
    // A character with a real nudge may climb several stairs in one tick.
    let is_slight = nudge.lowest(push) == nudge;
    Displacement::new(push + if is_slight { nudge } else { nudge::range(nudge, record.wanted.get()) })
}
