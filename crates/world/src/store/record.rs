//! One body, as the world keeps it.

use std::cmp::Ordering;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, DVec2, Length, Vector};

use super::{Traits, TraitsKey, TraitsTable};
use crate::limits::MAX_MOVE;
use crate::state::digest;
use crate::{BodyId, Kind};

/// One tick's move. It is within the speed limit, so it takes half the room of a [`Vector`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stride([i32; 2]);

impl Stride {
    pub(crate) const ZERO: Self = Self([0; 2]);

    /// Cuts `travel` to the speed limit.
    #[inline]
    pub(crate) fn new(travel: Vector) -> Self {
        let on = |axis| travel[axis].max(-MAX_MOVE).min(MAX_MOVE).steps() as i32;
        Self([on(X), on(Y)])
    }

    #[inline]
    pub(crate) fn from_steps(steps: [i32; 2]) -> Self {
        Self(steps)
    }

    #[inline]
    pub(crate) fn steps(self) -> [i32; 2] {
        self.0
    }

    #[inline]
    pub(crate) fn on(self, axis: Axis) -> Length {
        Length::from_steps(self.0[axis].into())
    }

    #[inline]
    pub(crate) fn get(self) -> Vector {
        Vector::from_fn(|axis| self.on(axis))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) aabb: Aabb,
    pub(crate) velocity: DVec2,
    pub(crate) mass: f64,
    /// What its velocity asked for in the last step.
    pub(crate) wanted: Stride,
    /// What its carrier added.
    pub(crate) lent: Stride,
    /// How far it went. The next step's reach covers as much again.
    pub(crate) moved: Stride,
    pub(crate) id: BodyId,
    pub(crate) user: u64,
    pub(crate) traits: TraitsKey,
    pub(crate) kind: Kind,
    /// It was put somewhere, or crushed, and so may be inside another body.
    pub(crate) unsettled: bool,
    /// It was sent to a place, and stops after the next step.
    pub(crate) arriving: bool,
}

/// What two bodies are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Strangers,
    Blocking,
    /// One detects the other, and somebody is listening.
    Detecting,
}

impl Record {
    /// Its move in this step if nothing is in the way.
    #[inline]
    pub(crate) fn free_move(&self) -> Stride {
        if self.lent == Stride::ZERO { self.wanted } else { Stride::new(self.wanted.get() + self.lent.get()) }
    }

    /// Whether their layers and masks let them meet, and neither ignores the other.
    pub(crate) fn meets(&self, other: &Self, table: &TraitsTable) -> bool {
        let (a, b) = (&table[self.traits], &table[other.traits]);
        !self.ignores(a, other, b) && a.masks_admit(b)
    }

    #[inline]
    fn ignores(&self, traits: &Traits, other: &Self, others: &Traits) -> bool {
        traits.ignore == Some(other.id) || others.ignore == Some(self.id) || self.id == other.id
    }

    #[inline]
    pub(crate) fn relation(&self, other: &Self, table: &TraitsTable) -> Relation {
        let (a, b) = (&table[self.traits], &table[other.traits]);
        if self.ignores(a, other, b) { Relation::Strangers } else { a.relation(b) }
    }

    #[inline]
    pub(crate) fn blocks(&self, other: &Self, table: &TraitsTable) -> bool {
        self.relation(other, table) == Relation::Blocking
    }

    /// Whether the two overlap and may not. Being inside a one-way body is allowed.
    pub(crate) fn is_inside(&self, other: &Self, table: &TraitsTable) -> bool {
        self.aabb.overlaps(other.aabb)
            && self.blocks(other, table)
            && [self, other].iter().all(|body| table[body.traits].one_way.is_none())
    }

    /// Orders bodies by place, then by their other properties, and by id only if they are alike in all.
    #[inline]
    pub(crate) fn canonical_order(&self, other: &Self, table: &TraitsTable) -> Ordering {
        let rest = |body: &Self| {
            let numbers = [body.mass, body.velocity.x, body.velocity.y].map(f64::to_bits);
            (numbers, body.moved.0, body.user, table[body.traits].words(), body.id)
        };
        self.aabb.cmp(&other.aabb).then_with(|| rest(self).cmp(&rest(other)))
    }

    /// A hash of all in it that decides the future.
    pub(crate) fn digest(&self, table: &TraitsTable) -> u64 {
        let (Aabb { min, max }, moved) = (self.aabb, self.moved.get());
        let lengths = [min[X], min[Y], max[X], max[Y], moved[X], moved[Y]];
        let [a, b, c, d, e, f] = lengths.map(|length| length.steps() as u64);
        let [g, h, i] = [self.velocity.x, self.velocity.y, self.mass].map(f64::to_bits);
        let flags = u64::from(self.unsettled) | (u64::from(self.arriving) << 1);
        digest([a, b, c, d, e, f, g, h, i, flags, self.id.get(), self.user, table.digest(self.traits)])
    }
}
