//! What a tile gives wherever it stands. It is worked out once for each tile and flip of a layer.

use std::collections::BTreeMap;

use super::collector::Collector;
use super::merge::MergeSets;
use crate::base::error::{Result, Within};
use crate::map::geometry::ShapeKind;
use crate::map::rect::Rect;
use crate::map::tile::{Flip, Tile};
use crate::map::{Cell, Layer};
use crate::outline::{self, Part};
use crate::output::level::Role;
use crate::select::decision::{Form, Take};

pub(super) struct Plan {
    pub(super) spawns: bool,
    /// What it is taken as, apart from any other of its collision shapes.
    pub(super) first_take: Option<Take>,
    /// Each with the index of its merge set.
    pub(super) yields: Vec<(Yield, usize)>,
}

#[derive(Clone, Copy)]
pub(super) enum Yield {
    Cell,
    /// A rectangular collision shape, before flips.
    Shape(Rect),
    /// A part of an outline, from the top left of the cell.
    Part(Part),
    Skip(ShapeKind),
}

impl Yield {
    /// What it is for a tile that stands in the box `cell`; `None` if it is skipped.
    pub(super) fn part(self, tile: &Tile, flip: Flip, cell: Rect, role: Role) -> Option<Part> {
        match self {
            Self::Cell => Some(Part { bounds: cell, slope: None, role }),
            Self::Shape(shape) => Some(Part { bounds: tile.place(shape, flip, cell), slope: None, role }),
            Self::Part(part) => Some(Part { bounds: part.bounds.moved(cell.min), ..part }),
            Self::Skip(_) => None,
        }
    }
}

pub(super) struct Plans<'a> {
    layer: &'a Layer,
    reads_ids: bool,
    made: BTreeMap<(u32, Option<u32>, Flip), Plan>,
}

impl<'a> Plans<'a> {
    /// Plans for every cell of a layer.
    pub(super) fn new(collector: &mut Collector, layer: &'a Layer, sets: &mut MergeSets) -> Result<Self> {
        let mut plans = Self { layer, reads_ids: collector.selection.reads_ids(), made: BTreeMap::new() };
        for cell in &layer.cells {
            if !plans.made.contains_key(&plans.key(cell)) {
                let plan = plans.make(collector, cell, sets).within(|| format!("tile {}", cell.id))?;
                plans.made.insert(plans.key(cell), plan);
            }
        }
        Ok(plans)
    }

    pub(super) fn of(&self, cell: &Cell) -> &Plan {
        &self.made[&self.key(cell)]
    }

    fn key(&self, cell: &Cell) -> (u32, Option<u32>, Flip) {
        (cell.tile, self.reads_ids.then_some(cell.id), cell.flip)
    }

    fn make(&self, collector: &mut Collector, cell: &Cell, sets: &mut MergeSets) -> Result<Plan> {
        let (tile, cell_size) = (collector.map.tile(cell), self.layer.cell_size);
        let decision = collector.selection.decide_tile(self.layer, tile, cell.id);
        let mut yields = Vec::new();
        for &take in &decision.takes {
            let set = sets.index_for(tile, take);
            let mut give = |what| yields.push((what, set));
            match take.form {
                Form::Whole => {
                    collector.wants_polygons |= tile.is_slanted();
                    give(Yield::Cell);
                }
                Form::Ramp(heights) => {
                    let frame = cell.flip.frame(cell_size);
                    let parts =
                        outline::cut(&outline::ramp(heights), frame, take.role, &mut collector.budget)?;
                    parts.into_iter().map(Yield::Part).for_each(give);
                }
                Form::Shape { index, .. } => {
                    let (shape, frame) = (&tile.shapes[index], tile.frame_in_cell(cell.flip, cell_size));
                    match shape.bounds {
                        Ok(bounds) => give(Yield::Shape(bounds)),
                        Err(kind) => {
                            match collector.follow(shape.outline.as_ref(), kind, frame, take.role)? {
                                Ok(parts) => parts.into_iter().map(Yield::Part).for_each(give),
                                Err(kind) => give(Yield::Skip(kind)),
                            }
                        }
                    }
                }
            }
        }
        Ok(Plan { spawns: decision.spawns, first_take: decision.takes.first().copied(), yields })
    }
}
