//! What there is to tell after a step.

use jostle::{BodyRef, EventKind, Side};
use serde::{Deserialize, Serialize};

use super::form::Spell;
use super::{Cell, Reference};
use crate::Names;

/// The JSON form of [`jostle::Event`]. Keys that mean nothing for its kind are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    #[serde(with = "Spell")]
    pub kind: EventKind,
    /// To whom.
    pub body: Reference,
    /// With whom; `null` for `left`.
    pub other: Option<Reference>,
    /// The place of whichever of the two is a cell of a grid. They never both are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// The face of `body`.
    #[serde(with = "Spell")]
    pub side: Side,
    /// The unit vector from the face of `other` towards `body`. It reads as zero from a program that sent none.
    #[serde(default, with = "Spell")]
    pub normal: [f64; 2],
    /// The `user` of `body`.
    pub user: u64,
    /// The `user` of `other`, or 0.
    pub other_user: u64,
    /// On `begin` and `ongoing`, the speed at which the two were closing.
    #[serde(default, with = "Spell", skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// On `begin` and `ongoing`, the momentum that `body` took through that face. It is a vector, as the key
    /// is in a command.
    #[serde(default, with = "Spell", skip_serializing_if = "Option::is_none")]
    pub impulse: Option<[f64; 2]>,
    /// On `enter`, the fraction of the tick at which it happened.
    #[serde(default, with = "Spell", skip_serializing_if = "Option::is_none")]
    pub fraction: Option<f64>,
}

impl Event {
    /// The event with its bodies called by name.
    pub fn new(event: &jostle::Event, names: &Names) -> Self {
        let pressed = matches!(event.kind, EventKind::Begin | EventKind::Ongoing).then_some(event.normal());
        let has_other = event.other != event.body;
        Self {
            kind: event.kind,
            body: names.refer(event.body),
            other: has_other.then(|| names.refer(event.other)),
            cell: Cell::of(event.body.max(event.other), names),
            side: event.side,
            normal: event.normal().into(),
            user: event.user,
            other_user: if has_other { event.other_user } else { 0 },
            speed: pressed.map(|_| event.speed),
            impulse: pressed.map(|normal| (normal * event.impulse).into()),
            fraction: (event.kind == EventKind::Enter).then_some(event.fraction),
        }
    }
}

/// Where a body is, and what the last step did to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyState {
    /// Its name or, failing that, its id.
    pub name: Reference,
    /// The corner with the smallest coordinates.
    #[serde(with = "Spell")]
    pub min: [f64; 2],
    /// Width and height.
    #[serde(with = "Spell")]
    pub size: [f64; 2],
    /// Units a second.
    #[serde(with = "Spell")]
    pub velocity: [f64; 2],
    /// What it moved, less what it wanted to.
    #[serde(with = "Spell")]
    pub push: [f64; 2],
    /// Its sides that touch a body that blocks it.
    #[serde(with = "Spell")]
    pub touching: Vec<Side>,
}

impl BodyState {
    /// The state of `body` now.
    pub fn new(body: &BodyRef<'_>, names: &Names) -> Self {
        Self {
            name: names.refer(body.id()),
            min: body.min().into(),
            size: body.size().into(),
            velocity: body.velocity().into(),
            push: body.push().into(),
            touching: body.touching().iter().collect(),
        }
    }
}
