//! The one model that every format is read into. It may use `base`.

pub(crate) mod geometry;
pub(crate) mod metadata;
pub(crate) mod rect;
pub(crate) mod tile;

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::DVec2;

use self::geometry::{Geometry, ShapeKind};
use self::metadata::Metadata;
use self::rect::Rect;
use self::tile::{Flip, Tile};
use crate::base::error::Result;
use crate::base::limits::Quota;
use crate::base::selector::Selector;

pub(crate) struct Map {
    pub(crate) tile_size: DVec2,
    /// What [`Cell::tile`] indexes.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) elsewhere: Elsewhere,
    /// An LDtk level that was read without its project, which has the names of its IntGrid values.
    pub(crate) lacks_definitions: bool,
}

/// What the levels that were not read may answer to. One set of selectors serves all of a game's levels.
pub(crate) enum Elsewhere {
    /// Every level was read.
    Nothing,
    /// What an LDtk project defines, and any tile.
    Defined(Vec<Selector>),
    /// Anything, as the other maps of a Tiled world stay closed.
    Unknown,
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

    /// Each layer and each tile object judges its tiles' shapes anew, so a small file could ask for endless work.
    pub(crate) fn check_shape_uses(&self) -> Result<()> {
        let mut quota = Quota::SHAPE_USES;
        for layer in &self.layers {
            let painted = self.tiles_of(layer).into_iter().map(|(tile, _)| tile);
            let mut tiles =
                painted.chain(layer.objects.iter().filter_map(|object| self.tile_shown_by(object)));
            tiles.try_for_each(|tile| quota.spend(tile.shapes.len() as u64))?;
        }
        Ok(())
    }

    pub(crate) fn tile(&self, cell: &Cell) -> &Tile {
        &self.tiles[cell.tile as usize]
    }

    /// The tile that an object shows.
    pub(crate) fn tile_shown_by(&self, object: &Object) -> Option<&Tile> {
        object.shown.map(|shown| &self.tiles[shown.tile as usize])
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
    /// How many of `cells` lie on top of another.
    pub(crate) stacked: usize,
    pub(crate) objects: Vec<Object>,
}

impl Layer {
    /// How many of its places hold a tile.
    pub(crate) fn filled(&self) -> usize {
        self.cells.len() - self.stacked
    }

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
    /// What its layer's data calls it: in Tiled its global id without the flips, and in LDtk its `id`.
    pub(crate) number: u32,
    pub(crate) flip: Flip,
}

pub(crate) struct Object {
    pub(crate) meta: Arc<Metadata>,
    pub(crate) id: Option<u32>,
    pub(crate) shown: Option<Shown>,
    pub(crate) geometry: Geometry,
}

impl Object {
    pub(crate) fn is_turned(&self) -> bool {
        self.geometry.bounds_skip_reason() == Some(ShapeKind::RotatedRectangle)
    }
}

/// The tile of a tile object. The fields are as a [`Cell`]'s.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub(crate) tile: u32,
    pub(crate) id: u32,
    pub(crate) flip: Flip,
}
