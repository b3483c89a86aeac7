//! The parts of a snapshot, as they are written.

use jostle_math::{Aabb, DVec2, Vector};

use crate::geometry::Displacement;
use crate::id::BodyId;
use crate::persist::values::Facing;
use crate::persist::wire::wire_struct;

/// The first version in which a dynamic body can be `under_way`.
pub(super) const DROPS_SINCE: u32 = 2;

/// What a snapshot begins with.
pub(super) struct Head {
    pub(super) gravity: DVec2,
    pub(super) tick_rate: f64,
    pub(super) bounds: Option<Aabb>,
    pub(super) tick: u64,
    pub(super) next_id: BodyId,
}
wire_struct! { Head { gravity, tick_rate, bounds, tick, next_id } }

/// A body. They come in order of id.
pub(super) struct Row {
    /// How many ids lie between the last body's and its own.
    pub(super) skipped: u64,
    /// An index into the snapshot's list of properties.
    pub(super) properties: u32,
    pub(super) aabb: Aabb,
    pub(super) mass: f64,
    pub(super) user: u64,
    /// `None` if it is all zero, as it is for every static body.
    pub(super) movement: Option<Movement>,
}
wire_struct! { Row { skipped, properties, aabb, mass, user, movement } }

#[derive(Default, PartialEq)]
pub(super) struct Movement {
    pub(super) velocity: DVec2,
    pub(super) wanted: Displacement,
    pub(super) lent: Displacement,
    pub(super) moved: Displacement,
    pub(super) unsettled: bool,
    /// A kinematic body is arriving somewhere, or a dynamic one is dropping through a ledge.
    pub(super) under_way: bool,
    pub(super) ejected: Option<Vector>,
    pub(super) walked: Option<Vector>,
    pub(super) walking: Option<Vector>,
}
wire_struct! { Movement { velocity, wanted, lent, moved, unsettled, under_way, ejected, walked, walking } }

/// What later steps read of a meeting.
pub(super) struct Pair {
    pub(super) ids: [BodyId; 2],
    pub(super) users: [u64; 2],
    pub(super) listening: [bool; 2],
    pub(super) facing: Facing,
}
wire_struct! { Pair { ids, users, listening, facing } }
