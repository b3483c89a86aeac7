//! Moves bodies before the step proper, and notes how far, so that what is attached or drawn can follow.

use jostle_math::Vector;
use rustc_hash::FxHashMap;

use crate::id::BodyId;
use crate::store::SpaceMut;

/// How far each body has been pushed out of the way of others in this step.
pub(super) type Ejections = FxHashMap<BodyId, Vector>;

/// Shifts each of the movers, which come once each.
pub(super) fn shift(
    space: &mut SpaceMut,
    ejections: &mut Ejections,
    moves: impl IntoIterator<Item = (u32, Vector)>,
) {
    let moved = moves.into_iter().filter(|&(_, by)| by != Vector::ZERO).map(|(mover, by)| {
        let record = &mut space.movers[mover as usize];
        *ejections.entry(record.id).or_default() += by;
        record.aabb = record.aabb.shifted(by);
        (mover, record.aabb)
    });
    let areas = moved.collect();
    space.fit_all(areas);
}
