//! Finds the cells of a grid by place, as the broadphase finds other bodies.

use std::convert::Infallible;
use std::ops::ControlFlow;

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Axis, Length, Vector};
use smallvec::SmallVec;

use super::cells::cells_of;
use super::grid::TileGrid;
use super::palette::CellKind;
use super::rect::Rect;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::store::collider::Collider;
use crate::store::record::Record;
use crate::util::compact::CompactSort;

/// A strip of so few columns or rows is read whole.
const NARROW: i64 = 4;
/// Steps that cover the rounding of a fraction of the longest move.
const SLACK: f64 = 16.0;

/// A filled cell.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a> {
    pub(crate) id: BodyId,
    pub(crate) aabb: Aabb,
    pub(crate) kind: &'a CellKind,
}

impl Tile<'_> {
    #[inline]
    pub(crate) fn record(self) -> Record {
        Record { id: self.id, aabb: self.aabb, ..self.kind.record }
    }

    #[inline]
    pub(crate) fn collider(self) -> Collider {
        let mut collider = self.kind.collider;
        (collider.id, collider.aabb) = (self.id, self.aabb);
        collider
    }
}

impl TileGrid {
    #[inline]
    pub(super) fn tile(&self, at: [i64; 2], kind: u16) -> Tile<'_> {
        let kind = &self.palette.kinds[usize::from(kind)];
        Tile {
            id: BodyId::of_cell(self.id, at),
            aabb: kind.record.aabb.shifted(self.layout.corner(at)),
            kind,
        }
    }

    /// Visits each that is `wanted` and meets `area`, until `visit` breaks.
    #[inline]
    pub(crate) fn try_search<B>(
        &self,
        wanted: impl Fn(Tag) -> bool,
        area: Aabb,
        mut visit: impl FnMut(Tile) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let kinds = self.palette.wanted_bits(&wanted);
        if kinds == 0 {
            return ControlFlow::Continue(());
        }
        self.cells.try_each(self.layout.meeting(area), kinds, |at, kind| {
            let tile = self.tile(at, kind);
            if wanted(tile.kind.tag) && tile.aabb.meets(area) {
                visit(tile)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// As [`Grid::search_along`](jostle_broadphase::Grid::search_along). It halves the way, nearer half first, down to strips
    /// that are empty or narrow, so a long way through nothing is cheap.
    pub(super) fn search_along(
        &self,
        wanted: impl Fn(Tag) -> bool,
        (from, by): (Aabb, Vector),
        visit: &mut impl FnMut(Tile) -> f64,
    ) {
        let kinds = self.palette.wanted_bits(&wanted);
        if kinds != 0 {
            let cells = |axis: Axis| by[axis].abs().ratio(self.layout.first.size()[axis]);
            let axis = if cells(Axis::X) >= cells(Axis::Y) { Axis::X } else { Axis::Y };
            let mut way = Way { grid: self, kinds, from, by, axis, limit: 1.0 };
            way.search(self.layout.meeting(from.swept(by)), &mut |tile| {
                wanted(tile.kind.tag).then(|| visit(tile))
            });
        }
    }

    /// Visits all that lie within `reach` of a point, and some beyond, the nearest pages first. `visit` returns the distance that
    /// is still of interest.
    pub(crate) fn search_near(
        &self,
        wanted: impl Fn(Tag) -> bool,
        at: Vector,
        reach: Length,
        mut visit: impl FnMut(Tile) -> f64,
    ) {
        let kinds = self.palette.wanted_bits(&wanted);
        if kinds == 0 {
            return;
        }
        let rect = self.layout.meeting(Aabb::at(at).grown(Vector::splat(reach)));
        let (mut pages, mut limit) = (SmallVec::<[_; 16]>::new(), reach.to_f64());
        self.cells.each_page(rect, |place, page| {
            let part = rect.and(cells_of(place));
            let area = self.layout.aabb(part).grown(Vector::splat(Length::from_steps(SLACK as i64)));
            pages.extend(page.may_have(kinds).then(|| (Shape::solid(area).distance(at), part, page)));
        });
        pages.order_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, part, page) in pages {
            if distance > limit {
                break;
            }
            _ = page.try_each::<Infallible>(part, &mut |at, kind| {
                limit = visit(self.tile(at, kind));
                ControlFlow::Continue(())
            });
        }
    }

    /// A `hull` grown to hold each cell that `counts`.
    pub(super) fn hull(&self, mut hull: Option<Aabb>, counts: impl Fn(Tile) -> bool) -> Option<Aabb> {
        self.cells.each_page(self.layout.range, |place, page| {
            if hull.is_none_or(|hull| !hull.contains(self.layout.aabb(cells_of(place)))) {
                _ = page.try_each::<Infallible>(cells_of(place), &mut |at, kind| {
                    let tile = self.tile(at, kind);
                    if counts(tile) {
                        hull = Some(hull.map_or(tile.aabb, |hull| hull.hull(tile.aabb)));
                    }
                    ControlFlow::Continue(())
                });
            }
        });
        hull
    }
}

/// A box on its way through a grid.
#[derive(Clone, Copy)]
struct Way<'a> {
    grid: &'a TileGrid,
    /// The bits of those that are wanted.
    kinds: u64,
    from: Aabb,
    by: Vector,
    /// That along which it crosses more cells.
    axis: Axis,
    /// How much of the way is still of interest.
    limit: f64,
}

impl Way<'_> {
    fn search(&mut self, strip: Rect, visit: &mut impl FnMut(Tile) -> Option<f64>) {
        let (grid, axis) = (self.grid, self.axis);
        let Some(strip) = self.crossed_part(strip) else { return };
        if strip.max[axis] - strip.min[axis] < NARROW {
            _ = grid.cells.try_each::<Infallible>(strip, self.kinds, |at, kind| {
                self.limit = visit(grid.tile(at, kind)).filter(|&it| it < self.limit).unwrap_or(self.limit);
                ControlFlow::Continue(())
            });
        } else if grid.cells.try_each(strip, self.kinds, |_, _| ControlFlow::Break(())).is_break() {
            let (mut halves, middle) = ([strip; 2], (strip.min[axis] + strip.max[axis]) >> 1);
            (halves[0].max[axis], halves[1].min[axis]) = (middle, middle + 1);
            halves.rotate_left(usize::from(self.by[axis] < Length::ZERO));
            halves.into_iter().for_each(|half| self.search(half, visit));
        }
    }

    /// The cells of a `strip` that the box may meet before the limit, if there are any.
    fn crossed_part(&self, strip: Rect) -> Option<Rect> {
        let (Self { grid, from, by, axis, limit, .. }, across) = (*self, self.axis.other());
        if strip.is_empty() || by[axis] == Length::ZERO {
            return Some(strip).filter(|strip| !strip.is_empty());
        }
        let (area, length) = (grid.layout.aabb(strip), by[axis].abs().steps() as f64);
        let [enters, leaves] = match by[axis] > Length::ZERO {
            true => [area.min[axis] - from.max[axis], area.max[axis] - from.min[axis]],
            false => [from.min[axis] - area.max[axis], from.max[axis] - area.min[axis]],
        };
        if enters.steps() as f64 > limit * length + SLACK {
            return None;
        }
        let drift = |gone: Length| {
            let share = gone.clamp(Length::ZERO, by[axis].abs()).steps() as f64 / length;
            (by[across].steps() as f64 * share) as i64
        };
        let (mut part, [a, b]) = (strip, [enters, leaves].map(drift));
        part.min[across] = grid.layout.line_at(across, from.min[across].steps() + a.min(b) - SLACK as i64);
        part.max[across] = grid.layout.line_at(across, from.max[across].steps() + a.max(b) + SLACK as i64);
        Some(part.and(strip)).filter(|part| !part.is_empty())
    }
}
