//! Turning the selected tiles and objects into pieces and spawn points.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::DVec2;

use super::merge::{TileBox, merge};
use crate::base::error::{Result, Within};
use crate::base::limits::Quota;
use crate::map::geometry::{Geometry, ShapeKind};
use crate::map::rect::Rect;
use crate::map::{Cell, Layer, Map, Object, Tile};
use crate::output::level::{Level, Piece, Role, SpawnPoint};
use crate::output::skipped::Skipped;
use crate::output::source::Source;
use crate::select::matching;
use crate::select::selection::{Boxes, Decision, Selection};

pub(crate) fn collect(map: &Map, selection: &Selection) -> Result<Level> {
    let mut collector = Collector {
        map,
        selection,
        pieces: Vec::new(),
        spawn_points: Vec::new(),
        skipped: Skipped::default(),
        grids: Vec::new(),
        shape_quota: Quota::SHAPES,
        box_quota: Quota::BOXES,
    };
    for layer in &map.layers {
        collector.layer(layer).within(|| format!("layer `{}`", layer.meta.name))?;
    }
    let Collector { pieces, spawn_points, skipped, grids, .. } = collector;
    let tile_size = grids.into_iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(map.tile_size);
    Ok(Level { pieces, spawn_points, skipped, picked: Vec::new(), tile_size })
}

struct Collector<'a> {
    map: &'a Map,
    selection: &'a Selection,
    pieces: Vec<Piece>,
    spawn_points: Vec<SpawnPoint>,
    skipped: Skipped,
    /// The cell sizes of the layers whose tiles gave pieces.
    grids: Vec<DVec2>,
    shape_quota: Quota,
    box_quota: Quota,
}

/// The boxes of tiles that a game cannot tell apart, so that merging them loses nothing.
struct MergeSet {
    boxes: Boxes,
    tile_boxes: Vec<TileBox>,
}

#[derive(Default)]
struct MergeSets {
    list: Vec<MergeSet>,
    by_key: BTreeMap<(Role, bool, Option<u32>, String), usize>,
}

impl MergeSets {
    fn index_for(&mut self, tile: &Tile, boxes: Boxes) -> usize {
        let written = format!("{:?}", (&tile.meta.class, &tile.meta.properties));
        *self.by_key.entry((boxes.role, boxes.merged, tile.value, written)).or_insert_with(|| {
            self.list.push(MergeSet { boxes, tile_boxes: Vec::new() });
            self.list.len() - 1
        })
    }
}

impl Collector<'_> {
    fn layer(&mut self, layer: &Layer) -> Result<()> {
        for set in self.cells_by_merge_set(layer)? {
            self.emit_pieces(layer, set);
        }
        layer.objects.iter().try_for_each(|object| self.object(layer, object))
    }

    fn cells_by_merge_set(&mut self, layer: &Layer) -> Result<Vec<MergeSet>> {
        let mut sets = MergeSets::default();
        let mut decided = BTreeMap::new();
        for (index, cell) in layer.cells.iter().enumerate() {
            let tile = &self.map.tiles[cell.tile as usize];
            let (spawns, destination) = *decided.entry(cell.tile).or_insert_with(|| {
                let Decision { spawns, boxes } = self.selection.decide(&matching::of_tile(layer, tile));
                (spawns, boxes.map(|boxes| (boxes, sets.index_for(tile, boxes))))
            });
            let whole = layer.cell_bounds(cell);
            if spawns {
                let (position, size) = (whole.min, layer.cell_size);
                let geometry = Geometry { kind: None, position, pivot: DVec2::ZERO, size, rotation: 0.0 };
                self.spawn(layer, &geometry, self.cell_source(layer, cell))?;
            }
            let Some((boxes, set)) = destination else { continue };
            let set = &mut sets.list[set];
            if boxes.cell {
                self.add_box(set, whole, index)?;
            }
            if boxes.shapes {
                self.shape_quota.spend(tile.shapes.len() as u64)?;
                for &shape in &tile.shapes {
                    match shape {
                        Ok(shape) => self.add_box(set, tile.place(shape, cell.flip, whole), index)?,
                        Err(kind) => self.skipped.add(kind),
                    }
                }
            }
        }
        Ok(sets.list)
    }

    fn add_box(&mut self, set: &mut MergeSet, bounds: Rect, cell: usize) -> Result<()> {
        let tile_box = TileBox { bounds, cell };
        // Cells mostly come row by row, so joining on arrival leaves far less to store and sort.
        if !(set.boxes.merged && set.tile_boxes.last_mut().is_some_and(|last| last.absorb(&tile_box, 0))) {
            self.box_quota.spend(1)?;
            set.tile_boxes.push(tile_box);
        }
        Ok(())
    }

    fn emit_pieces(&mut self, layer: &Layer, MergeSet { boxes, mut tile_boxes }: MergeSet) {
        if boxes.merged {
            merge(&mut tile_boxes);
        }
        if !tile_boxes.is_empty() {
            self.grids.push(layer.cell_size);
        }
        for TileBox { bounds, cell } in tile_boxes {
            let source = self.cell_source(layer, &layer.cells[cell]);
            let min = bounds.min + layer.offset;
            self.pieces.push(Piece { min, size: bounds.size(), role: boxes.role, source });
        }
    }

    fn object(&mut self, layer: &Layer, object: &Object) -> Result<()> {
        let Decision { spawns, boxes } = self.selection.decide(&matching::of_object(layer, object));
        let geometry = &object.geometry;
        if spawns {
            self.spawn(layer, geometry, object_source(layer, object))?;
        }
        let Some(Boxes { role, merged, .. }) = boxes else { return Ok(()) };
        // Among plain solids a tile object is scenery. Singled out, it is a coin, a lift or a crate.
        let singled_out = role != Role::Solid || !merged;
        let skip_reason = match geometry.kind {
            Some(ShapeKind::TileObject) if singled_out => geometry.bounds_skip_reason(),
            _ => geometry.skip_reason(),
        };
        if let Some(kind) = skip_reason {
            self.skipped.add(kind);
        } else {
            self.box_quota.spend(1)?;
            let min = geometry.min() + layer.offset;
            self.pieces.push(Piece { min, size: geometry.size, role, source: object_source(layer, object) });
        }
        Ok(())
    }

    fn spawn(&mut self, layer: &Layer, geometry: &Geometry, source: Source) -> Result<()> {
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

    fn cell_source(&self, layer: &Layer, cell: &Cell) -> Source {
        Source {
            level: layer.level.clone(),
            layer: Arc::clone(&layer.meta),
            meta: Arc::clone(&self.map.tiles[cell.tile as usize].meta),
            cell: Some(cell.at),
            tile_id: Some(cell.id),
            object_id: None,
        }
    }
}

fn object_source(layer: &Layer, object: &Object) -> Source {
    Source {
        level: layer.level.clone(),
        layer: Arc::clone(&layer.meta),
        meta: Arc::clone(&object.meta),
        cell: None,
        tile_id: object.tile_id,
        object_id: object.id,
    }
}
