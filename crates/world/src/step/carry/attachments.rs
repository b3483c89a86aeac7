//! A *follower* is attached to its *leader*, and is lent what that one moves.

use jostle_math::{Aabb, Axis, Length, Vector};
use rustc_hash::FxHashMap;

use super::Solved;
use crate::geometry::Displacement;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::step::intend::Widening;
use crate::step::shove::Reaches;
use crate::store::{Bodies, Record, Space, SpaceMut};

#[derive(Clone, Copy, Debug)]
pub(super) struct Attachment {
    pub(super) mover: u32,
    pub(super) leader: u32,
    /// How far the leader was pushed out of others as the step began.
    ejection: Vector,
}

/// Lists each after that of its leader. Those that go round in a ring have no first, and are left out.
pub(super) fn list(space: Space, ejections: &FxHashMap<BodyId, Vector>, attachments: &mut Vec<Attachment>) {
    let leader_of = |record: &Record| space.place(space.properties[record.property_key].attach?);
    let is_first = |&id: &BodyId| space.get(id).is_some_and(|record| leader_of(&record).is_none());
    for mover in space.index.leaders().filter(is_first).flat_map(|first| space.index.followers(first)) {
        let record = &space.movers[mover as usize];
        if let Some(leader) = leader_of(record).and_then(|place| place.mover()).filter(|_| !record.arriving) {
            let ejection = ejections.get(&space.movers[leader as usize].id).copied().unwrap_or_default();
            attachments.push(Attachment { mover, leader, ejection });
        }
    }
}

impl Attachment {
    /// Returns whether the loan changed.
    pub(super) fn lend(&self, settings: &Settings, bodies: &mut Bodies, solved: Option<Solved>) -> bool {
        let leader = &bodies.movers[self.leader as usize];
        let travel = match (leader.kind, solved) {
            (Kind::Dynamic, Some(solved)) => solved[&self.leader],
            (Kind::Dynamic, None) => likely_move(settings, bodies, leader),
            _ => leader.free_move().get(),
        };
        let lent = Displacement::new(self.ejection + travel);
        std::mem::replace(&mut bodies.movers[self.mover as usize].lent, lent) != lent
    }

    /// Lets a sensor go wherever its leader may. It moves nothing, so no more has to change when that is known.
    pub(super) fn shadow_leader(&self, space: &mut SpaceMut, reaches: &mut Widening) {
        let [own, leader] = [self.mover, self.leader].map(|mover| &space.movers[mover as usize]);
        if space.properties[own.property_key].sensor {
            let (reach, from) =
                (reaches.get(space, self.leader), own.aabb.shifted(own.wanted.get() + self.ejection));
            let area = Aabb {
                min: from.min + (reach.min - leader.aabb.min),
                max: from.max + (reach.max - leader.aabb.max),
            };
            reaches.widen(space, self.mover, area);
        }
    }
}

/// One that only gravity moves along an axis, and that did not fall in the last tick, is likely to stand.
fn likely_move(settings: &Settings, bodies: &Bodies, record: &Record) -> Vector {
    let fall = super::riders::fall(settings, bodies, record);
    let stands =
        |axis: Axis| record.wanted.on(axis) == fall[axis] && record.moved.on(axis) == record.lent.on(axis);
    record.lent.get()
        + Vector::from_fn(|axis| if stands(axis) { Length::ZERO } else { record.wanted.on(axis) })
}
