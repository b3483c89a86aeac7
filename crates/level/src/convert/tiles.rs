//! The pieces and spawn points of a layer's tiles.

use super::collector::Collector;
use super::grid::GridMaker;
use super::merge::MergeSets;
use super::plan::Plans;
use super::stacks::Stacks;
use crate::base::error::Result;
use crate::map::Layer;
use crate::map::geometry::Geometry;
use crate::output::source::Source;

pub(super) fn collect(collector: &mut Collector, layer: &Layer) -> Result<()> {
    let (map, mut sets) = (collector.map, MergeSets::default());
    let plans = Plans::new(collector, layer, &mut sets)?;
    let stacks = Stacks::new(map, layer, &plans);
    let mut grid = collector.selection.extras.grid.then(|| GridMaker::new(collector, layer));
    for (index, cell) in layer.cells.iter().enumerate() {
        let (plan, whole) = (plans.of(cell), layer.cell_bounds(cell));
        if plan.spawns && stacks.counts(index, cell.at, None) {
            let geometry = Geometry { position: whole.min, size: layer.cell_size, ..Geometry::default() };
            collector.spawn(layer, &geometry, Source::of_tile(map, layer, cell))?;
        }
        if !plan.first_take.is_some_and(|take| stacks.counts(index, cell.at, Some(take.role))) {
            continue;
        }
        if let Some(grid) = &mut grid {
            grid.add(collector, cell, plan, &sets)?;
            continue;
        }
        for &(what, set) in &plan.yields {
            collector.tally(what)?;
            let set = &mut sets.list[set];
            if let Some(part) = what.part(map.tile(cell), cell.flip, whole, set.role) {
                set.add(part, index, &mut collector.box_quota)?;
            }
        }
    }
    if let Some(grid) = grid {
        return grid.finish(collector);
    }
    for set in sets.list {
        let shape = set.shape.clone();
        let parts = set.into_parts();
        collector.cell_sizes.extend((!parts.is_empty()).then_some(layer.cell_size));
        for (part, cell) in parts {
            let of_tile = Source::of_tile(map, layer, &layer.cells[cell]);
            collector.add(layer, part, Source { meta: shape.clone().unwrap_or(of_tile.meta), ..of_tile });
        }
    }
    Ok(())
}
