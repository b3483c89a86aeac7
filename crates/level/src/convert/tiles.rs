//! The pieces and spawn points of a layer's tiles.

use std::sync::Arc;

use super::collector::Collector;
use super::merge::{MergeSet, MergeSets};
use super::plan::{Plans, Yield};
use super::stacks::Stacks;
use crate::base::error::Result;
use crate::map::geometry::Geometry;
use crate::map::{Cell, Layer, Map};
use crate::outline::Part;
use crate::output::source::Source;

pub(super) fn collect(collector: &mut Collector, layer: &Layer) -> Result<()> {
    let (map, mut sets) = (collector.map, MergeSets::default());
    let plans = Plans::new(collector, layer, &mut sets)?;
    let stacks = Stacks::new(map, layer, &plans);
    for (index, cell) in layer.cells.iter().enumerate() {
        let (plan, whole) = (plans.of(cell), layer.cell_bounds(cell));
        if plan.spawns && stacks.counts(index, cell.at, None) {
            let geometry = Geometry { position: whole.min, size: layer.cell_size, ..Geometry::default() };
            collector.spawn(layer, &geometry, source(map, layer, cell))?;
        }
        if plan.first_take.is_some_and(|take| stacks.counts(index, cell.at, Some(take.role))) {
            for &(what, set) in &plan.yields {
                place(collector, layer, index, what, &mut sets.list[set])?;
            }
        }
    }
    for set in sets.list {
        let shape = set.shape.clone();
        let parts = set.into_parts();
        collector.grids.extend((!parts.is_empty()).then_some(layer.cell_size));
        for (part, cell) in parts {
            let of_tile = source(map, layer, &layer.cells[cell]);
            collector.add(layer, part, Source { meta: shape.clone().unwrap_or(of_tile.meta), ..of_tile });
        }
    }
    Ok(())
}

fn place(
    collector: &mut Collector,
    layer: &Layer,
    index: usize,
    what: Yield,
    set: &mut MergeSet,
) -> Result<()> {
    let cell = &layer.cells[index];
    let whole = Part { bounds: layer.cell_bounds(cell), slope: None, role: set.role };
    collector.shape_quota.spend((!matches!(what, Yield::Cell)).into())?;
    let part = match what {
        Yield::Cell => whole,
        Yield::Shape(shape) => {
            Part { bounds: collector.map.tile(cell).place(shape, cell.flip, whole.bounds), ..whole }
        }
        Yield::Part(part) => Part { bounds: part.bounds.moved(whole.bounds.min), ..part },
        Yield::Skip(kind) => {
            collector.skipped.add(kind);
            return Ok(());
        }
    };
    set.add(part, index, &mut collector.box_quota)
}

fn source(map: &Map, layer: &Layer, cell: &Cell) -> Source {
    Source {
        level: layer.level.clone(),
        layer: Arc::clone(&layer.meta),
        meta: Arc::clone(&map.tile(cell).meta),
        cell: Some(cell.at),
        tile_id: Some(cell.id),
        object_id: None,
    }
}
