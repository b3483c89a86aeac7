//! How far a mover might get in one tick.

use crate::quad::{Quad, is_vast};
use crate::store::{Record, Stride, Traits, TraitsTable};
use crate::{Kind, nudge};

/// The share of its size by which a body can be pushed beyond where it was going, in one tick.
const MARGIN: i64 = 16;

/// A mover's reach, once forces have acted on it; `None` for the few that need [`any_reach`].
#[inline(always)]
pub(super) fn plain_reach(
    record: &Record,
    aabb: Quad,
    coasting: Stride,
    table: &TraitsTable,
) -> Option<Quad> {
    let (push, nudge) = (aabb.depths(aabb) >> MARGIN.ilog2(), table.brief(record.traits).nudge);
    let leeway = travel(record, coasting) + push + nudge;
    let is_plain = !is_vast(record.aabb) && Quad::none_negative([push - nudge, Quad::MAX_MOVE - leeway]);
    is_plain.then_some(aabb + leeway)
}

#[cold]
pub(super) fn any_reach(record: &Record, coasting: Stride, table: &TraitsTable) -> Quad {
    let leeway = match record.kind {
        Kind::Dynamic => travel(record, coasting) + Quad::margin(margin(record, &table[record.traits])),
        _ => Quad::shift(record.wanted).highest(Quad::ZERO),
    };
    Quad::of(record.aabb) + leeway.lowest(Quad::MAX_MOVE)
}

/// A body may be pushed as it was in the last tick. Without room for that, a crowd that steers against a heavy
/// body would hold it back for ever.
#[inline(always)]
fn travel(record: &Record, coasting: Stride) -> Quad {
    let travel = Quad::shift(record.wanted).highest(Quad::ZERO).highest(Quad::shift(record.moved));
    if coasting == Stride::ZERO { travel } else { travel.highest(Quad::shift(coasting)) }
}

/// How far beyond its own move a dynamic body may be pushed or nudged.
pub(crate) fn margin(record: &Record, traits: &Traits) -> Stride {
    let size = record.aabb.size();
    let (push, nudge) = (size / MARGIN, traits.nudge.lowest(size / 2));
    // A character with a real nudge may climb several stairs in one tick.
    let is_slight = nudge.lowest(push) == nudge;
    Stride::new(push + if is_slight { nudge } else { nudge::range(nudge, record.wanted.get()) })
}
