//! Joining boxes that share a whole side.
//!
//! Two sorts do it, so the cost follows the number of boxes and not the space between them.

use crate::map::rect::Rect;

/// A box, and the index of the cell at its top left.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) bounds: Rect,
    pub(crate) cell: usize,
}

impl Patch {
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
pub(crate) fn merge(patches: &mut Vec<Patch>) {
    for axis in [0, 1] {
        let across = 1 - axis;
        patches.sort_by(|Patch { bounds: a, .. }, Patch { bounds: b, .. }| {
            (a.min[across].total_cmp(&b.min[across]))
                .then(a.max[across].total_cmp(&b.max[across]))
                .then(a.min[axis].total_cmp(&b.min[axis]))
        });
        patches.dedup_by(|next, kept| kept.absorb(next, axis));
    }
    patches.sort_by_key(|patch| patch.cell);
}
