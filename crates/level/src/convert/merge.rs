//! Joining boxes that share a whole side.
//!
//! Two sorts do it, so the cost follows the number of boxes and not the space between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::limits::Quota;
use crate::map::metadata::{Metadata, merged};
use crate::map::rect::Rect;
use crate::map::tile::Tile;
use crate::outline::Part;
use crate::output::level::Role;
use crate::select::decision::{Form, Take};

/// The parts of tiles that a game cannot tell apart, so that merging their boxes loses nothing.
pub(super) struct MergeSet {
    pub(super) role: Role,
    /// Set if they come from collision shapes that were selected by their own class or property.
    pub(super) shape: Option<Arc<Metadata>>,
    merged: bool,
    boxes: Vec<TileBox>,
    slopes: Vec<(Part, usize)>,
}

#[derive(Default)]
pub(super) struct MergeSets {
    pub(super) list: Vec<MergeSet>,
    by_key: BTreeMap<(Role, bool, Option<u32>, String), usize>,
}

impl MergeSets {
    pub(super) fn index_for(&mut self, tile: &Tile, take: Take) -> usize {
        let shape = match take.form {
            Form::Shape { index, singled_out: true } => Some(Arc::clone(&tile.shapes[index].meta)),
            _ => None,
        };
        let written = match &shape {
            Some(meta) => format!("{:?}", (&meta.tileset, &meta.class, merged(meta.lineage()))),
            None => format!("{:?}", (&tile.meta.class, &tile.meta.properties)),
        };
        let Take { role, merged, .. } = take;
        *self.by_key.entry((role, merged, tile.value, written)).or_insert_with(|| {
            self.list.push(MergeSet { role, shape, merged, boxes: Vec::new(), slopes: Vec::new() });
            self.list.len() - 1
        })
    }
}

impl MergeSet {
    /// Adds a part of the cell with that index.
    pub(super) fn add(&mut self, part: Part, cell: usize, quota: &mut Quota) -> Result<()> {
        let tile_box = TileBox { bounds: part.bounds, cell };
        if part.slope.is_some() {
            quota.spend(1)?;
            self.slopes.push((part, cell));
        // Cells mostly come row by row, so joining on arrival leaves far less to store and sort.
        } else if !(self.merged && self.boxes.last_mut().is_some_and(|last| last.absorb(&tile_box, 0))) {
            quota.spend(1)?;
            self.boxes.push(tile_box);
        }
        Ok(())
    }

    /// The boxes and then the slopes, each with the index of its top left cell.
    pub(super) fn into_parts(self) -> Vec<(Part, usize)> {
        let Self { role, merged, mut boxes, slopes, .. } = self;
        if merged {
            merge(&mut boxes);
        }
        let boxes =
            boxes.into_iter().map(|TileBox { bounds, cell }| (Part { bounds, slope: None, role }, cell));
        boxes.chain(slopes).collect()
    }
}

/// A box, and the index of the cell at its top left.
#[derive(Clone, Copy)]
struct TileBox {
    bounds: Rect,
    cell: usize,
}

impl TileBox {
    /// Grows along `axis` to cover `next` too, if that covers nothing else.
    fn absorb(&mut self, next: &Self, axis: usize) -> bool {
        let (own, next, across) = (&mut self.bounds, next.bounds, 1 - axis);
        let in_line = own.min[across] == next.min[across] && own.max[across] == next.max[across];
        let joins = in_line && (own.min[axis]..=own.max[axis]).contains(&next.min[axis]);
        if joins {
            own.max[axis] = own.max[axis].max(next.max[axis]);
        }
        joins
    }
}

/// Joins rows first, so that floors have few seams, and then stacks rows of equal width.
fn merge(tile_boxes: &mut Vec<TileBox>) {
    for axis in [0, 1] {
        let across = 1 - axis;
        tile_boxes.sort_by(|TileBox { bounds: a, .. }, TileBox { bounds: b, .. }| {
            (a.min[across].total_cmp(&b.min[across]))
                .then(a.max[across].total_cmp(&b.max[across]))
                .then(a.min[axis].total_cmp(&b.min[axis]))
        });
        tile_boxes.dedup_by(|next, kept| kept.absorb(next, axis));
    }
    tile_boxes.sort_by_key(|tile_box| tile_box.cell);
}
