//! Covers the cells in which two grids differ with few rectangles.

use jostle_math::Axis;

use super::cells::{Cells, cells_of};
use super::page::{PAGE_CELLS, Page};
use super::rect::Rect;
use crate::cell::Fill;
use crate::util::compact::CompactSort;

/// What turns `from` into `to`, row by row. Only with an empty `from` may it be kept `within` a rectangle.
pub(super) fn fills(from: &Cells, to: &Cells, within: Option<Rect>) -> Vec<Fill> {
    let mut fills = Vec::new();
    let mut cover = |place| {
        let pages = [from, to].map(|cells| cells.page(place).unwrap_or(&Page::EMPTY));
        cover_page(pages, within.map_or(cells_of(place), |rect| rect.and(cells_of(place))), &mut fills);
    };
    match within {
        Some(rect) => to.each_page(rect, |place, _| cover(place)),
        None => to.each_unshared_page(from, cover),
    }
    Axis::BOTH.into_iter().for_each(|axis| join(&mut fills, axis));
    fills.order_by_key(|fill| [fill.at[1], fill.at[0]]);
    fills
}

/// Each rectangle is made as wide as it can be, and then as tall.
fn cover_page([from, to]: [&Page; 2], part: Rect, fills: &mut Vec<Fill>) {
    let mut is_left: [bool; PAGE_CELLS] = std::array::from_fn(|index| from.get(index) != to.get(index));
    for at in part.places() {
        if !is_left[Page::index(at)] {
            continue;
        }
        let (kind, mut rect) = (to.get(Page::index(at)), Rect::at(at));
        for axis in Axis::BOTH {
            while rect.max[axis] < part.max[axis] {
                let mut next = rect;
                (next.min[axis], next.max[axis]) = (rect.max[axis] + 1, rect.max[axis] + 1);
                if !next.places().map(Page::index).all(|index| is_left[index] && to.get(index) == kind) {
                    break;
                }
                rect.max = next.max;
            }
        }
        rect.places().for_each(|at| is_left[Page::index(at)] = false);
        let count = Axis::BOTH.map(|axis| (rect.max[axis] - at[axis] + 1) as u32);
        fills.push(Fill { at: at.map(|at| at as i32), count, kind });
    }
}

/// Joins those that go on from each other along `axis`.
fn join(fills: &mut Vec<Fill>, axis: Axis) {
    let lane = |fill: &Fill| (fill.at[axis.other()], fill.count[axis.other()], fill.kind);
    fills.order_by_key(|fill| (lane(fill), fill.at[axis]));
    fills.dedup_by(|next, fill| {
        let joins = lane(next) == lane(fill) && fill.at[axis] + fill.count[axis] as i32 == next.at[axis];
        fill.count[axis] += if joins { next.count[axis] } else { 0 };
        joins
    });
}
