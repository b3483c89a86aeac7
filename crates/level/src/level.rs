//! What an import gives.

use crate::{Selector, Skipped, Source};

/// The boxes and spawn points of a level, in pixels with y down.
///
/// The same file and selectors always give the same pieces in the same order.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) spawn_points: Vec<SpawnPoint>,
    pub(crate) skipped: Skipped,
    pub(crate) picked: Vec<Selector>,
    pub(crate) tile_size: [f64; 2],
}

impl Level {
    /// Every box, layer by layer. Pieces may overlap.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Every spawn point, in the order of the file.
    pub fn spawn_points(&self) -> &[SpawnPoint] {
        &self.spawn_points
    }

    /// The selected shapes that are not boxes, and so gave no piece.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// The solid selectors that were picked because none was given.
    pub fn picked(&self) -> &[Selector] {
        &self.picked
    }

    /// The width and height of a grid cell. Where layers differ, the finest that gave pieces counts.
    pub fn tile_size(&self) -> [f64; 2] {
        self.tile_size
    }

    /// The smallest box around all pieces, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.pieces.iter().map(|piece| Bounds::new(piece.min, piece.size)).reduce(|a, b| Bounds {
            min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
            max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
        })
    }
}

/// One box of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// The top left corner.
    pub min: [f64; 2],
    /// The width and height, each at least 0.001.
    pub size: [f64; 2],
    /// What it does to bodies.
    pub role: Role,
    /// Where it came from, and its custom properties.
    pub source: Source,
}

/// What a [`Piece`] does to bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Blocks from every side.
    Solid,
    /// Blocks only what comes from above.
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
    pub position: [f64; 2],
    /// The top left corner of its box, before any rotation.
    pub min: [f64; 2],
    /// The size of its box, which is zero for a point.
    pub size: [f64; 2],
    /// Degrees clockwise around `position`.
    pub rotation: f64,
    /// Where it came from, and its custom properties.
    pub source: Source,
}

/// A box given by two corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The top left corner.
    pub min: [f64; 2],
    /// The bottom right corner.
    pub max: [f64; 2],
}

impl Bounds {
    pub(crate) fn new(min: [f64; 2], size: [f64; 2]) -> Self {
        Self { min, max: add(min, size) }
    }

    /// The width and height.
    pub fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub(crate) fn moved(self, offset: [f64; 2]) -> Self {
        Self { min: add(self.min, offset), max: add(self.max, offset) }
    }
}

pub(crate) fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

pub(crate) fn scale(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] * b[0], a[1] * b[1]]
}
