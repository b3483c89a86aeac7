//! What an import gives.

use jostle::{DVec2, Slope};

use super::grid::Grid;
use super::hint::Hint;
use super::skipped::Skipped;
use super::source::Source;
use crate::base::selector::Selector;
use crate::map::geometry::turn;

/// The boxes, slopes and spawn points of a level, in pixels with y down.
///
/// The same file and selectors always give the same pieces in the same order.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) grids: Vec<Grid>,
    pub(crate) spawn_points: Vec<SpawnPoint>,
    pub(crate) skipped: Skipped,
    pub(crate) picked: Vec<Selector>,
    pub(crate) picked_one_way: Vec<Selector>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) tile_size: DVec2,
}

impl Level {
    /// Every box and slope that is in no [grid](Self::grids), layer by layer. Pieces may overlap.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// With [`Import::grid`](crate::Import::grid), a grid for each layer that has a tile to put in one.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// Every spawn point, in the order of the file.
    pub fn spawn_points(&self) -> &[SpawnPoint] {
        &self.spawn_points
    }

    /// The selected shapes that gave no piece.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// The solid selectors that were picked because none was given.
    pub fn picked(&self) -> &[Selector] {
        &self.picked
    }

    /// The one-way selectors that were picked because none was given. See [`Import::auto`](crate::Import::auto).
    pub fn picked_one_way(&self) -> &[Selector] {
        &self.picked_one_way
    }

    /// What the import may have got wrong, and how to put that right.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// The width and height of a grid cell. Where layers differ, the finest that gave pieces or cells counts.
    pub fn tile_size(&self) -> DVec2 {
        self.tile_size
    }
}

/// One box or slope of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// The top left corner.
    pub min: DVec2,
    /// The width and height, each at least 0.001.
    pub size: DVec2,
    /// Which half of its box it fills, if it is a slope.
    pub slope: Option<Slope>,
    /// What it does to bodies.
    pub role: Role,
    /// The `user` of its body. With [`Import::grid`](crate::Import::grid), that of a layer's tile is its global id in
    /// Tiled, without the flips, and its IntGrid value or its id in LDtk. Otherwise it is 0.
    pub user: u64,
    /// Where it came from, and its custom properties.
    pub source: Source,
}

/// What a [`Piece`] does to bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Blocks from every side.
    Solid,
    /// Blocks only what comes from above or, if it is a slope, what comes at its slanted face.
    OneWay,
    /// Blocks nothing, and notices what overlaps it.
    Sensor,
}

/// A place where the game puts something of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Its name or, failing that, its class or its layer's name.
    pub name: String,
    /// The position that the editor shows: an object's anchor, an entity's pivot, a cell's top left.
    pub position: DVec2,
    /// The top left corner of its box, before any rotation.
    pub min: DVec2,
    /// The size of its box, which is zero for a point.
    pub size: DVec2,
    /// Degrees clockwise around `position`.
    pub rotation: f64,
    /// Where it came from, and its custom properties.
    pub source: Source,
}

impl SpawnPoint {
    /// The top left corner and the size of the upright box around it, once it is turned by its rotation.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        if self.rotation % 360.0 == 0.0 {
            return (self.min, self.size);
        }
        let turned = turn(self.rotation);
        let center = self.position + turned.transform_vector2(self.min + self.size / 2.0 - self.position);
        let size = turned.x_axis.abs() * self.size.x + turned.y_axis.abs() * self.size.y;
        (center - size / 2.0, size)
    }
}
