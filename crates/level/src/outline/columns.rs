//! Cutting a region of level and upright edges into boxes, by a sweep from left to right.

use std::collections::BTreeMap;

use jostle::Axis::{X, Y};
use jostle::{Length, Vector};

use super::THINNEST;
use super::edge;
use super::tidy::Rings;

/// The lowest and highest corners of each box. Slivers too thin for a body are left out.
pub(super) fn columns(rings: &Rings) -> Vec<[Vector; 2]> {
    let upright = rings.iter().flat_map(|ring| edge::around(ring)).filter(|edge| edge.from[Y] != edge.to[Y]);
    let mut sides: Vec<_> =
        upright.map(|edge| (edge.from[X], edge.to[Y] < edge.from[Y], edge.bounds())).collect();
    sides.sort_unstable();

    let mut sweep = Sweep::default();
    for (x, is_left_side, [top, bottom]) in sides {
        if is_left_side {
            sweep.enter(x, top[Y], bottom[Y]);
        } else {
            sweep.leave(x, top[Y], bottom[Y]);
        }
    }
    sweep.boxes
}

#[derive(Default)]
struct Sweep {
    /// The columns that the sweep is in, by their tops.
    open: BTreeMap<Length, Column>,
    boxes: Vec<[Vector; 2]>,
}

struct Column {
    left: Length,
    bottom: Length,
}

impl Sweep {
    /// Starts a column, which takes over from those that it touches above and below.
    fn enter(&mut self, x: Length, mut top: Length, bottom: Length) {
        if let Some((&above, _)) = self.open.range(..top).next_back().filter(|(_, it)| it.bottom == top) {
            self.close(above, x);
            top = above;
        }
        let bottom = self.close(bottom, x).unwrap_or(bottom);
        self.open.insert(top, Column { left: x, bottom });
    }

    /// Ends each column beside this side, and starts others from what is left of them.
    fn leave(&mut self, x: Length, top: Length, bottom: Length) {
        while let Some((&old_top, &Column { bottom: old_bottom, .. })) =
            self.open.range(..bottom).next_back().filter(|(_, column)| column.bottom > top)
        {
            self.close(old_top, x);
            let rests =
                [(old_top, top), (bottom, old_bottom)].into_iter().filter(|(top, bottom)| top < bottom);
            self.open.extend(rests.map(|(top, bottom)| (top, Column { left: x, bottom })));
        }
    }

    /// Ends the column with this top, if there is one, and gives its bottom.
    fn close(&mut self, top: Length, x: Length) -> Option<Length> {
        let Column { left, bottom } = self.open.remove(&top)?;
        if x - left >= THINNEST && bottom - top >= THINNEST {
            self.boxes.push([[left, top], [x, bottom]].map(|corner| Vector::from_fn(|axis| corner[axis])));
        }
        Some(bottom)
    }
}
