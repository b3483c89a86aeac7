//! Joining boxes that share a whole side.
//!
//! Two sorts do it, so the cost follows the number of boxes and not the space between them.

use crate::map::rect::Rect;

/// A box, and the index of the cell at its top left.
#[derive(Clone, Copy)]
pub(crate) struct TileBox {
    pub(crate) bounds: Rect,
    pub(crate) cell: usize,
}

impl TileBox {
    /// Grows along `axis` to cover `next` too, if that covers nothing else.
    pub(crate) fn absorb(&mut self, next: &Self, axis: usize) -> bool {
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
pub(crate) fn merge(tile_boxes: &mut Vec<TileBox>) {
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
