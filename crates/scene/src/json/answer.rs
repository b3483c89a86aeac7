//! What commands give back.

use jostle::Side;
use serde::{Deserialize, Serialize};

use super::form::Spell;
use super::{Cell, Fill, GridReference, Reference};
use crate::Names;

/// The JSON form of [`jostle::Answer`]: the bare value, with no tag. An empty list reads back as `Hits`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Answer {
    /// The new body.
    Spawned(Reference),
    /// Whether there was room.
    Resized(bool),
    /// The first hit, or `null`.
    Hit(Option<Hit>),
    /// Every hit, in order.
    Hits(Vec<Hit>),
    /// The bodies found, sorted.
    Bodies(Vec<Reference>),
    /// The bodies found, nearest first.
    Nearby(Vec<Nearby>),
    /// The cells that are filled.
    Fills(Vec<Fill>),
    /// The new grid.
    Grid {
        /// What it is called.
        grid: GridReference,
    },
    /// The new kind of cell.
    CellKind {
        /// Its index.
        kind: u16,
    },
}

impl Answer {
    /// The answer with its bodies called by name; `None` if it has nothing to tell.
    pub fn new(answer: &jostle::Answer, names: &Names) -> Option<Self> {
        let hit = |hit| Hit::new(hit, names);
        Some(match answer {
            jostle::Answer::Spawned(id) => Self::Spawned(names.refer(*id)),
            jostle::Answer::Resized(room) => Self::Resized(*room),
            jostle::Answer::Hit(first) => Self::Hit(first.as_ref().map(hit)),
            jostle::Answer::Hits(all) => Self::Hits(all.iter().map(hit).collect()),
            jostle::Answer::Bodies(ids) => {
                let mut bodies: Vec<_> = ids.iter().map(|&id| names.refer(id)).collect();
                bodies.sort();
                Self::Bodies(bodies)
            }
            jostle::Answer::Nearby(all) => {
                Self::Nearby(all.iter().map(|near| Nearby::new(near, names)).collect())
            }
            jostle::Answer::Fills(fills) => Self::Fills(fills.iter().map(|&fill| fill.into()).collect()),
            jostle::Answer::Grid(id) => Self::Grid { grid: names.refer_to_grid(*id) },
            jostle::Answer::CellKind(kind) => Self::CellKind { kind: *kind },
            _ => return None,
        })
    }
}

/// The JSON form of [`jostle::Hit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: Reference,
    /// Its place, if it is a cell of a grid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Its `user`.
    pub user: u64,
    /// Its face that was hit.
    #[serde(with = "Spell")]
    pub side: Side,
    /// The unit vector that points out of that face. It reads as zero from a program that sent none.
    #[serde(default, with = "Spell")]
    pub normal: [f64; 2],
    /// How far along the move, from 0 to 1.
    #[serde(with = "Spell")]
    pub fraction: f64,
    /// Where.
    #[serde(with = "Spell")]
    pub point: [f64; 2],
}

impl Hit {
    /// The hit with its body called by name.
    pub fn new(hit: &jostle::Hit, names: &Names) -> Self {
        let jostle::Hit { body, user, side, fraction, point, .. } = *hit;
        Self {
            body: names.refer(body),
            cell: Cell::of(body, names),
            user,
            side,
            normal: hit.normal().into(),
            fraction,
            point: point.into(),
        }
    }
}

/// The JSON form of [`jostle::Nearby`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Nearby {
    /// The body.
    pub body: Reference,
    /// Its place, if it is a cell of a grid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Its `user`.
    pub user: u64,
    /// From the point to the nearest part of it.
    #[serde(with = "Spell")]
    pub distance: f64,
}

impl Nearby {
    fn new(near: &jostle::Nearby, names: &Names) -> Self {
        Self {
            body: names.refer(near.body),
            cell: Cell::of(near.body, names),
            user: near.user,
            distance: near.distance,
        }
    }
}
