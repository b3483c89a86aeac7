//! Tile grids, their cells, and rectangles of those.

use std::fmt;

use jostle::{BodyId, DVec2, GridId, Kind};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_untagged::UntaggedEnumVisitor;

use super::form::{Spell, spell_as_usual, spelled};
use super::keys::{keys, required};
use super::{Body, Reference};
use crate::{CommandError, Names};

/// A grid, by its name (a string) or by its id (a number).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GridReference {
    /// The grid in the world that has this name.
    Name(String),
    /// The grid with this id. Those of a scene file have the ids 0, 1, 2 and so on.
    Id(GridId),
}

impl From<&str> for GridReference {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<GridId> for GridReference {
    fn from(id: GridId) -> Self {
        Self::Id(id)
    }
}

/// A name is quoted and escaped, as a body's is.
impl fmt::Display for GridReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Id(id) => id.fmt(f),
        }
    }
}

impl Serialize for GridReference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Name(name) => serializer.serialize_str(name),
            Self::Id(id) => Spell::serialize(id, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for GridReference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        grid_visitor("a grid's name or id", |grid| grid).deserialize(deserializer)
    }
}

/// Reads a string or a number as a reference, and makes a `T` of that.
pub(super) fn grid_visitor<'de, T: 'static>(
    expecting: &'static str,
    wrap: fn(GridReference) -> T,
) -> UntaggedEnumVisitor<'static, 'de, T> {
    UntaggedEnumVisitor::new()
        .expecting(expecting)
        .string(move |name| Ok(wrap(name.into())))
        .u64(move |id| spelled(id).map(GridReference::Id).map(wrap))
        .i64(move |id| spelled(id).map(GridReference::Id).map(wrap))
        .f64(move |id| spelled(id).map(GridReference::Id).map(wrap))
}

/// The JSON form of [`jostle::Cell`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// The grid that it is in.
    pub grid: GridReference,
    /// Its column and its row.
    #[serde(with = "Spell")]
    pub at: [i32; 2],
}

impl Cell {
    /// The cell that `id` names, if it is one.
    pub fn of(id: BodyId, names: &Names) -> Option<Self> {
        id.cell().map(|cell| Self { grid: names.refer_to_grid(cell.grid), at: cell.at })
    }

    /// What it is called where a body is wanted, such as `ground[40,-3]`.
    pub(crate) fn to_reference(&self) -> Reference {
        let [x, y] = self.at;
        Reference::Name(match &self.grid {
            GridReference::Name(name) => format!("{name}[{x},{y}]"),
            GridReference::Id(id) => format!("{id}[{x},{y}]"),
        })
    }

    /// The grid and the place in such a name.
    pub(crate) fn split(name: &str) -> Option<(&str, [i32; 2])> {
        let (grid, at) = name.strip_suffix(']')?.rsplit_once('[')?;
        let (x, y) = at.split_once(',')?;
        Some((grid, [x.trim().parse().ok()?, y.trim().parse().ok()?]))
    }
}

/// The JSON form of [`jostle::Fill`]. `count` may be left out for one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Fill {
    /// Its cell with the smallest coordinates.
    #[serde(with = "Spell")]
    pub at: [i32; 2],
    /// How many columns and rows it has.
    #[serde(with = "Spell")]
    pub count: [u32; 2],
    /// An index into the grid's `kinds`, or `null` for empty cells.
    pub kind: Option<u16>,
}

impl From<jostle::Fill> for Fill {
    fn from(jostle::Fill { at, count, kind }: jostle::Fill) -> Self {
        Self { at, count, kind }
    }
}

impl From<Fill> for jostle::Fill {
    fn from(Fill { at, count, kind }: Fill) -> Self {
        Self { at, count, kind }
    }
}

keys! {
    "a fill";
    struct FillKeys {
        at: [i32; 2],
        count: [u32; 2],
        kind: Option<u16>,
    }
}

impl<'de> Deserialize<'de> for Fill {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let FillKeys { at, count, kind } = &mut FillKeys::deserialize(deserializer)?;
        Ok(Self { at: required(at, "at")?, count: count.unwrap_or([1, 1]), kind: required(kind, "kind")? })
    }
}

spell_as_usual!(Fill, Body);

keys! {
    "a grid";
    /// The JSON form of a [`jostle::TileGrid`]. Only `cell` must be given.
    #[non_exhaustive]
    pub struct Grid {
        /// What scripts and logs call it.
        name: String,
        /// The smallest corner of cell (0, 0); by default, the origin.
        min: [f64; 2],
        /// The width and height of a cell.
        cell: [f64; 2],
        /// Its palette, as the keys of static bodies. Each fills its cell, unless it has a `size` or a place within that.
        kinds: Vec<Body>,
        /// Its cells. A later fill covers an earlier one.
        fills: Vec<Fill>,
    }
}

impl Body {
    /// As [`describing`](Self::describing), for a kind of a grid whose cells have this size.
    pub fn describing_cell_kind(
        kind: &jostle::Body,
        cell: DVec2,
        refer: impl Fn(BodyId) -> Reference,
    ) -> Self {
        let keys = Self { kind: None, ..Self::describing(kind, refer) };
        if kind.size == cell { Self { min: None, size: None, ..keys } } else { keys }
    }

    /// As [`to_body`](Self::to_body), for a kind of a grid whose cells have this size. With a `min` and no `size`, it takes
    /// the rest of its cell.
    ///
    /// # Errors
    /// If it has a `name`, or a `center` with a `min` or with no `size`.
    pub fn to_cell_kind(
        &self,
        cell: DVec2,
        find: impl Fn(&Reference) -> Option<BodyId>,
    ) -> Result<jostle::Body, CommandError> {
        if self.new_name().is_some() {
            return Err(CommandError::NoBox("a kind of cell has no `name`; `user` can tell it from others"));
        }
        if self.center.is_some() && self.size.is_none() {
            return Err(CommandError::NoBox("a kind with a `center` needs a `size`"));
        }
        let min = DVec2::from(self.min.unwrap_or_default());
        let mut kind = jostle::Body::new(Kind::Static, min, cell - min);
        kind.events = self.sensor == Some(true);
        self.over(kind, find)
    }
}
