//! A level in the making, and what it may still cost.

use glam::DAffine2;
use jostle::DVec2;

use super::plan::Yield;
use crate::base::error::Result;
use crate::base::limits::Quota;
use crate::map::geometry::{Geometry, ShapeKind, THINNEST};
use crate::map::{Layer, Map};
use crate::outline::{self, Budget, Part};
use crate::output::grid::Grid;
use crate::output::hint::Hint;
use crate::output::level::{Level, Piece, Role, SpawnPoint};
use crate::output::skipped::Skipped;
use crate::output::source::Source;
use crate::select::selection::Selection;

pub(super) struct Collector<'a> {
    pub(super) map: &'a Map,
    pub(super) selection: &'a Selection,
    pub(super) pieces: Vec<Piece>,
    pub(super) grids: Vec<Grid>,
    /// How many tiles gave pieces as no cell could hold them, and how many as there could be no more grids.
    pub(super) loose_tiles: usize,
    pub(super) tiles_past_grids: usize,
    spawn_points: Vec<SpawnPoint>,
    pub(super) skipped: Skipped,
    /// Whether `polygons` would have followed a shape that was skipped or made square.
    pub(super) wants_polygons: bool,
    pub(super) wants_tile_objects: bool,
    /// The cell sizes of the layers whose tiles gave pieces or cells.
    pub(super) cell_sizes: Vec<DVec2>,
    pub(super) shape_quota: Quota,
    pub(super) box_quota: Quota,
    pub(super) budget: Budget,
}

/// The parts of a shape, or the kind as which it is skipped.
pub(super) type Parts = Result<Vec<Part>, ShapeKind>;

impl<'a> Collector<'a> {
    pub(super) fn new(map: &'a Map, selection: &'a Selection) -> Self {
        Self {
            map,
            selection,
            pieces: Vec::new(),
            grids: Vec::new(),
            loose_tiles: 0,
            tiles_past_grids: 0,
            spawn_points: Vec::new(),
            skipped: Skipped::default(),
            wants_polygons: false,
            wants_tile_objects: false,
            cell_sizes: Vec::new(),
            shape_quota: Quota::SHAPES,
            box_quota: Quota::BOXES,
            budget: Budget::FULL,
        }
    }

    /// Follows the outline of a shape that is no box because it is of `kind`, if the import asks for that.
    pub(super) fn follow(
        &mut self,
        outline: Option<&Geometry>,
        kind: ShapeKind,
        frame: DAffine2,
        role: Role,
    ) -> Result<Parts> {
        let Some(outline) = outline.filter(|it| it.has_outline()) else { return Ok(Err(kind)) };
        if !self.selection.extras.polygons {
            self.wants_polygons = true;
            return Ok(Err(kind));
        }
        let parts = outline::cut(outline, frame, role, &mut self.budget)?;
        Ok(if parts.is_empty() { Err(kind) } else { Ok(parts) })
    }

    /// Counts what one tile yields against the limit, and among what is skipped.
    pub(super) fn tally(&mut self, what: Yield) -> Result<()> {
        if let Yield::Skip(kind) = what {
            self.skipped.add(kind);
        }
        self.shape_quota.spend((!matches!(what, Yield::Cell)).into())
    }

    pub(super) fn add(&mut self, layer: &Layer, Part { bounds, slope, role }: Part, source: Source) {
        // The difference of two floats can fall a hair short.
        let size = bounds.size().max(DVec2::splat(THINNEST));
        self.pieces.push(Piece { min: bounds.min + layer.offset, size, slope, role, user: 0, source });
    }

    pub(super) fn spawn(&mut self, layer: &Layer, geometry: &Geometry, source: Source) -> Result<()> {
        self.box_quota.spend(1)?;
        self.spawn_points.push(SpawnPoint {
            name: source.name().or(source.class()).unwrap_or(source.layer()).to_owned(),
            position: geometry.position + layer.offset,
            min: geometry.min() + layer.offset,
            size: geometry.size,
            rotation: geometry.rotation,
            source,
        });
        Ok(())
    }

    pub(super) fn finish(self) -> Level {
        let wanted = [
            (self.wants_polygons, Hint::Polygons),
            (self.wants_tile_objects, Hint::TileObjects),
            (self.loose_tiles > 0, Hint::LooseTiles(self.loose_tiles)),
            (self.tiles_past_grids > 0, Hint::TooManyGrids(self.tiles_past_grids)),
        ];
        Level {
            pieces: self.pieces,
            grids: self.grids,
            spawn_points: self.spawn_points,
            skipped: self.skipped,
            picked: Vec::new(),
            picked_one_way: Vec::new(),
            hints: wanted.into_iter().filter_map(|(is_wanted, hint)| is_wanted.then_some(hint)).collect(),
            tile_size: self
                .cell_sizes
                .into_iter()
                .min_by(|a, b| a.x.total_cmp(&b.x))
                .unwrap_or(self.map.tile_size),
        }
    }
}
