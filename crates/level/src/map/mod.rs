//! The one model that every format is read into. It may use `base`.

pub(crate) mod geometry;
pub(crate) mod metadata;
pub(crate) mod rect;

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::DVec2;

use self::geometry::{Geometry, ShapeKind};
use self::metadata::Metadata;
use self::rect::Rect;
use crate::base::selector::Selector;

pub(crate) struct Map {
    pub(crate) tile_size: DVec2,
    /// What [`Cell::tile`] indexes.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) layers: Vec<Layer>,
    /// When only part of a project is read, the selectors that its other levels may answer to.
    pub(crate) defined_elsewhere: Vec<Selector>,
}

impl Map {
    /// Each tile that a layer uses, and in how many cells.
    pub(crate) fn tiles_of(&self, layer: &Layer) -> Vec<(&Tile, usize)> {
        let mut counts = BTreeMap::new();
        for run in layer.cells.chunk_by(|a, b| a.tile == b.tile) {
            *counts.entry(run[0].tile).or_default() += run.len();
        }
        counts.into_iter().map(|(tile, count)| (&self.tiles[tile as usize], count)).collect()
    }
}

#[derive(Default)]
pub(crate) struct Layer {
    pub(crate) meta: Arc<Metadata>,
    /// Its other names: its path, and the groups around it.
    pub(crate) aliases: Vec<Arc<str>>,
    pub(crate) level: Option<Arc<str>>,
    /// Its own offset plus those of its groups and its level.
    pub(crate) offset: DVec2,
    pub(crate) cell_size: DVec2,
    /// How many cells it has room for, empty ones included.
    pub(crate) capacity: u64,
    /// An IntGrid layer stands for its values. Any tiles on it are their decoration.
    pub(crate) is_int_grid: bool,
    /// Only the non-empty ones.
    pub(crate) cells: Vec<Cell>,
    pub(crate) objects: Vec<Object>,
}

impl Layer {
    /// A cell's box, before the layer's offset.
    pub(crate) fn cell_bounds(&self, cell: &Cell) -> Rect {
        Rect::new(DVec2::from(cell.at.map(f64::from)) * self.cell_size, self.cell_size)
    }
}

pub(crate) struct Cell {
    pub(crate) at: [i32; 2],
    /// An index into [`Map::tiles`]. Tiles that their tileset says nothing about share one.
    pub(crate) tile: u32,
    pub(crate) id: u32,
    pub(crate) flip: Flip,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flip {
    pub(crate) diagonal: bool,
    /// Horizontal, then vertical.
    pub(crate) mirror: [bool; 2],
}

#[derive(Default)]
pub(crate) struct Tile {
    pub(crate) meta: Arc<Metadata>,
    /// Set if this is an IntGrid value and not a picture.
    pub(crate) value: Option<u32>,
    /// As it is drawn on a tile layer.
    pub(crate) size: DVec2,
    pub(crate) offset: DVec2,
    /// The size of an object that shows it and has none of its own.
    pub(crate) image_size: DVec2,
    /// The [`Geometry::pivot`] of an object that shows it.
    pub(crate) pivot: DVec2,
    /// Its collision shapes from its top left corner, or why each is no box.
    pub(crate) shapes: Vec<Result<Rect, ShapeKind>>,
}

impl Tile {
    pub(crate) fn has_boxes(&self) -> bool {
        self.shapes.iter().any(Result::is_ok)
    }

    /// Where one of its shapes lies when the tile, flipped, stands on the bottom left of a cell.
    pub(crate) fn place(&self, mut shape: Rect, flip: Flip, cell: Rect) -> Rect {
        let mut size = self.size;
        if flip.diagonal {
            for pair in [&mut size, &mut shape.min, &mut shape.max] {
                *pair = DVec2::new(pair.y, pair.x);
            }
        }
        for axis in [0, 1].into_iter().filter(|&axis| flip.mirror[axis]) {
            (shape.min[axis], shape.max[axis]) = (size[axis] - shape.max[axis], size[axis] - shape.min[axis]);
        }
        shape.moved(DVec2::new(cell.min.x, cell.max.y - size.y) + self.offset)
    }
}

pub(crate) struct Object {
    pub(crate) meta: Arc<Metadata>,
    pub(crate) id: Option<u32>,
    pub(crate) tile_id: Option<u32>,
    pub(crate) geometry: Geometry,
}
