//! Edits and queries.

use jostle::{BodyId, Side, Tick};
use serde::Serialize;

use super::form::Spell;
use super::{Body, Grid, GridReference, Reference};

/// The JSON form of [`jostle::Command`]: an object whose `do` is the variant's name in snake case.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of `jostle::Command`")]
#[rustfmt::skip]
pub enum Command {
    /// Adds a body.
    Spawn { body: Box<Body> },
    /// Removes a body.
    Remove { body: Reference },
    /// Changes the keys that are given, which stand beside `body`.
    Set { body: Reference, #[serde(flatten)] keys: Box<Body> },
    /// Sets the velocity; a component that is `null` is left alone.
    SetVelocity { body: Reference, velocity: [Option<f64>; 2] },
    /// Adds momentum.
    Impulse { body: Reference, impulse: [f64; 2] },
    /// Puts a body somewhere else, meeting nothing on the way.
    Teleport { body: Reference, min: [f64; 2] },
    /// Sends a kinematic body to a place by the end of the next step.
    MoveTo { body: Reference, min: [f64; 2] },
    /// Moves a body now, sliding along what it meets. Answers its hits.
    Move { body: Reference, by: [f64; 2] },
    /// Answers what `move` would, and moves nothing.
    TestMove { body: Reference, by: [f64; 2] },
    /// Changes the size while one side stays put. Answers whether there was room.
    Resize { body: Reference, size: [f64; 2], #[serde(with = "Spell")] anchor: Side },
    /// Lets a body fall through the one-way bodies that it stands on.
    DropThrough { body: Reference },
    /// Changes the world's gravity.
    SetGravity { gravity: [f64; 2] },
    /// Answers the first hit along a segment.
    Ray { from: [f64; 2], to: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers every hit along a segment.
    RayAll { from: [f64; 2], to: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers the first hit of a moving box.
    Cast { min: [f64; 2], size: [f64; 2], by: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers every hit of a moving box.
    CastAll { min: [f64; 2], size: [f64; 2], by: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers the bodies that share area with a box.
    Overlap { min: [f64; 2], size: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers the bodies at a point.
    Point { at: [f64; 2], #[serde(flatten)] filter: Filter },
    /// Answers the bodies no further than `radius` from a point.
    Within { at: [f64; 2], radius: f64, #[serde(flatten)] filter: Filter },
    /// Answers the nearest bodies: at most `count`, and within `radius` if there is one.
    Nearest {
        at: [f64; 2],
        count: u32,
        #[serde(skip_serializing_if = "Option::is_none")] radius: Option<f64>,
        #[serde(flatten)] filter: Filter,
    },
    /// Adds a tile grid, with its kinds and cells. Answers what it is called.
    AddGrid { grid: Box<Grid> },
    /// Removes a grid and all its cells.
    RemoveGrid { grid: GridReference },
    /// Adds a kind of cell to a grid. Answers its index.
    AddCellKind { grid: GridReference, kind: Box<Body> },
    /// Fills a rectangle of cells with a kind, or empties it.
    SetCells { grid: GridReference, at: [i32; 2], count: [u32; 2], kind: Option<u16> },
    /// Answers the filled cells of a rectangle, as fills.
    GetCells { grid: GridReference, at: [i32; 2], count: [u32; 2] },
    /// Stops time for all that touches a box.
    SuspendRegion { min: [f64; 2], size: [f64; 2] },
    /// Takes a box out of the suspended region.
    ResumeRegion { min: [f64; 2], size: [f64; 2] },
}

/// The filter of a command that is a query, borrowed as the command is.
macro_rules! filter_of {
    ($command:expr) => {
        match $command {
            Command::Ray { filter, .. }
            | Command::RayAll { filter, .. }
            | Command::Cast { filter, .. }
            | Command::CastAll { filter, .. }
            | Command::Overlap { filter, .. }
            | Command::Point { filter, .. }
            | Command::Within { filter, .. }
            | Command::Nearest { filter, .. } => Some(filter),
            _ => None,
        }
    };
}

impl Command {
    /// Its `do`.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Spawn { .. } => "spawn",
            Self::Remove { .. } => "remove",
            Self::Set { .. } => "set",
            Self::SetVelocity { .. } => "set_velocity",
            Self::Impulse { .. } => "impulse",
            Self::Teleport { .. } => "teleport",
            Self::MoveTo { .. } => "move_to",
            Self::Move { .. } => "move",
            Self::TestMove { .. } => "test_move",
            Self::Resize { .. } => "resize",
            Self::DropThrough { .. } => "drop_through",
            Self::SetGravity { .. } => "set_gravity",
            Self::Ray { .. } => "ray",
            Self::RayAll { .. } => "ray_all",
            Self::Cast { .. } => "cast",
            Self::CastAll { .. } => "cast_all",
            Self::Overlap { .. } => "overlap",
            Self::Point { .. } => "point",
            Self::Within { .. } => "within",
            Self::Nearest { .. } => "nearest",
            Self::AddGrid { .. } => "add_grid",
            Self::RemoveGrid { .. } => "remove_grid",
            Self::AddCellKind { .. } => "add_cell_kind",
            Self::SetCells { .. } => "set_cells",
            Self::GetCells { .. } => "get_cells",
            Self::SuspendRegion { .. } => "suspend_region",
            Self::ResumeRegion { .. } => "resume_region",
        }
    }

    /// Its filter, if it is a query.
    pub fn filter(&self) -> Option<&Filter> {
        filter_of!(self)
    }

    /// As [`filter`](Self::filter), to be changed.
    pub fn filter_mut(&mut self) -> Option<&mut Filter> {
        filter_of!(self)
    }

    /// The body that it acts on, or the name of the one that it spawns.
    pub(crate) fn subject(&self) -> Option<Reference> {
        self.body().cloned().or_else(|| self.keys()?.new_name().map(Reference::from))
    }

    /// Every body that it counts on.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        let linked = self.keys().into_iter().flat_map(Body::references);
        self.body().into_iter().chain(linked).chain(self.filter().and_then(|filter| filter.ignore.as_ref()))
    }

    /// The grid that it counts on.
    pub(crate) fn grid(&self) -> Option<&GridReference> {
        match self {
            Self::RemoveGrid { grid }
            | Self::AddCellKind { grid, .. }
            | Self::SetCells { grid, .. }
            | Self::GetCells { grid, .. } => Some(grid),
            _ => None,
        }
    }

    pub(crate) fn keys(&self) -> Option<&Body> {
        match self {
            Self::Spawn { body: keys } | Self::Set { keys, .. } => Some(keys),
            _ => None,
        }
    }

    fn body(&self) -> Option<&Reference> {
        match self {
            Self::Remove { body }
            | Self::Set { body, .. }
            | Self::SetVelocity { body, .. }
            | Self::Impulse { body, .. }
            | Self::Teleport { body, .. }
            | Self::MoveTo { body, .. }
            | Self::Move { body, .. }
            | Self::TestMove { body, .. }
            | Self::Resize { body, .. }
            | Self::DropThrough { body } => Some(body),
            _ => None,
        }
    }
}

/// The keys that every query takes: the JSON form of [`jostle::Filter`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Filter {
    /// The layers to look at; all of them if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask: Option<u32>,
    /// A body to look past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore: Option<Reference>,
    /// Whether sensors count.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sensors: bool,
    /// Whether one-way bodies count, as they do if it is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_ways: Option<bool>,
    /// An earlier tick to look at, which must be in the world's history.
    #[serde(with = "Spell", skip_serializing_if = "Option::is_none")]
    pub as_of: Option<Tick>,
}

impl Filter {
    pub(crate) fn to_filter(&self, find: impl Fn(&Reference) -> Option<BodyId>) -> jostle::Filter {
        let mut filter = jostle::Filter::default();
        filter.mask = self.mask.unwrap_or(filter.mask);
        filter.ignore = self.ignore.as_ref().and_then(find);
        filter.sensors = self.sensors;
        filter.one_ways = self.one_ways.unwrap_or(filter.one_ways);
        filter.as_of = self.as_of;
        filter
    }
}
