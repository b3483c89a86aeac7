//! Turning the selected tiles and objects into pieces and spawn points.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::DVec2;

use super::merge::{Patch, merge};
use crate::base::error::{Result, Within};
use crate::base::limits::Quota;
use crate::map::geometry::{Outline, ShapeKind};
use crate::map::rect::Rect;
use crate::map::{Cell, Layer, Map, Object, Tile};
use crate::output::level::{Level, Piece, Role, SpawnPoint};
use crate::output::skipped::Skipped;
use crate::output::source::Source;
use crate::select::matching;
use crate::select::selection::{Boxes, Rules, Verdict};

pub(crate) fn collect(map: &Map, rules: &Rules) -> Result<Level> {
    let mut collector = Collector {
        map,
        rules,
        pieces: Vec::new(),
        spawn_points: Vec::new(),
        skipped: Skipped::default(),
        grids: Vec::new(),
        shape_quota: Quota::SHAPES,
        box_quota: Quota::BOXES,
    };
    for layer in &map.layers {
        collector.layer(layer).within(|| format!("layer `{}`", layer.label.name))?;
    }
    let Collector { pieces, spawn_points, skipped, grids, .. } = collector;
    let tile_size = grids.into_iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(map.tile_size);
    Ok(Level { pieces, spawn_points, skipped, picked: Vec::new(), tile_size })
}

struct Collector<'a> {
    map: &'a Map,
    rules: &'a Rules,
    pieces: Vec<Piece>,
    spawn_points: Vec<SpawnPoint>,
    skipped: Skipped,
    /// The cell sizes of the layers whose tiles gave pieces.
    grids: Vec<DVec2>,
    shape_quota: Quota,
    box_quota: Quota,
}

/// The boxes of tiles that a game cannot tell apart, so that merging them loses nothing.
struct Batch {
    boxes: Boxes,
    patches: Vec<Patch>,
}

#[derive(Default)]
struct Batches {
    list: Vec<Batch>,
    by_traits: BTreeMap<(Role, bool, Option<u32>, String), usize>,
}

impl Batches {
    fn index_for(&mut self, tile: &Tile, boxes: Boxes) -> usize {
        let written = format!("{:?}", (&tile.label.class, &tile.label.properties));
        *self.by_traits.entry((boxes.role, boxes.merged, tile.value, written)).or_insert_with(|| {
            self.list.push(Batch { boxes, patches: Vec::new() });
            self.list.len() - 1
        })
    }
}

impl Collector<'_> {
    fn layer(&mut self, layer: &Layer) -> Result<()> {
        for batch in self.batch_cells(layer)? {
            self.finish_batch(layer, batch);
        }
        layer.objects.iter().try_for_each(|object| self.object(layer, object))
    }

    fn batch_cells(&mut self, layer: &Layer) -> Result<Vec<Batch>> {
        let mut batches = Batches::default();
        let mut judged = BTreeMap::new();
        for (index, cell) in layer.cells.iter().enumerate() {
            let tile = &self.map.tiles[cell.tile as usize];
            let (spawns, destination) = *judged.entry(cell.tile).or_insert_with(|| {
                let Verdict { spawns, boxes } = self.rules.judge(&matching::of_tile(layer, tile));
                (spawns, boxes.map(|boxes| (boxes, batches.index_for(tile, boxes))))
            });
            let whole = layer.cell_bounds(cell);
            if spawns {
                let (position, size) = (whole.min, layer.cell_size);
                let outline = Outline { kind: None, position, pivot: DVec2::ZERO, size, rotation: 0.0 };
                self.spawn(layer, &outline, self.cell_source(layer, cell))?;
            }
            let Some((boxes, batch)) = destination else { continue };
            let batch = &mut batches.list[batch];
            if boxes.cell {
                self.patch(batch, whole, index)?;
            }
            if boxes.shapes {
                self.shape_quota.spend(tile.shapes.len() as u64)?;
                for &shape in &tile.shapes {
                    match shape {
                        Ok(shape) => self.patch(batch, tile.place(shape, cell.flip, whole), index)?,
                        Err(kind) => self.skipped.add(kind),
                    }
                }
            }
        }
        Ok(batches.list)
    }

    fn patch(&mut self, batch: &mut Batch, bounds: Rect, cell: usize) -> Result<()> {
        let patch = Patch { bounds, cell };
        // Cells mostly come row by row, so joining on arrival leaves far less to store and sort.
        if !(batch.boxes.merged && batch.patches.last_mut().is_some_and(|last| last.absorb(&patch, 0))) {
            self.box_quota.spend(1)?;
            batch.patches.push(patch);
        }
        Ok(())
    }

    fn finish_batch(&mut self, layer: &Layer, Batch { boxes, mut patches }: Batch) {
        if boxes.merged {
            merge(&mut patches);
        }
        if !patches.is_empty() {
            self.grids.push(layer.cell_size);
        }
        for Patch { bounds, cell } in patches {
            let source = self.cell_source(layer, &layer.cells[cell]);
            let min = bounds.min + layer.offset;
            self.pieces.push(Piece { min, size: bounds.size(), role: boxes.role, source });
        }
    }

    fn object(&mut self, layer: &Layer, object: &Object) -> Result<()> {
        let Verdict { spawns, boxes } = self.rules.judge(&matching::of_object(layer, object));
        let outline = &object.outline;
        if spawns {
            self.spawn(layer, outline, object_source(layer, object))?;
        }
        let Some(Boxes { role, merged, .. }) = boxes else { return Ok(()) };
        // Among plain solids a tile object is scenery. Singled out, it is a coin, a lift or a crate.
        let singled_out = role != Role::Solid || !merged;
        let flaw = match outline.kind {
            Some(ShapeKind::TileObject) if singled_out => outline.frame_flaw(),
            _ => outline.flaw(),
        };
        if let Some(kind) = flaw {
            self.skipped.add(kind);
        } else {
            self.box_quota.spend(1)?;
            let min = outline.min() + layer.offset;
            self.pieces.push(Piece { min, size: outline.size, role, source: object_source(layer, object) });
        }
        Ok(())
    }

    fn spawn(&mut self, layer: &Layer, outline: &Outline, source: Source) -> Result<()> {
        self.box_quota.spend(1)?;
        self.spawn_points.push(SpawnPoint {
            name: source.name().or(source.class()).unwrap_or(source.layer()).to_owned(),
            position: outline.position + layer.offset,
            min: outline.min() + layer.offset,
            size: outline.size,
            rotation: outline.rotation,
            source,
        });
        Ok(())
    }

    fn cell_source(&self, layer: &Layer, cell: &Cell) -> Source {
        Source {
            level: layer.level.clone(),
            layer: Arc::clone(&layer.label),
            label: Arc::clone(&self.map.tiles[cell.tile as usize].label),
            cell: Some(cell.at),
            tile_id: Some(cell.id),
            object_id: None,
        }
    }
}

fn object_source(layer: &Layer, object: &Object) -> Source {
    Source {
        level: layer.level.clone(),
        layer: Arc::clone(&layer.label),
        label: Arc::clone(&object.label),
        cell: None,
        tile_id: object.tile_id,
        object_id: object.id,
    }
}
