//! One tile grid, as users read it.

use std::fmt;
use std::sync::Arc;

use jostle_math::{Aabb, Axis, DVec2, Vector, Xy};

use super::cells::Cells;
use super::fills::fills;
use super::layout::Layout;
use super::palette::Palette;
use super::rect::Rect;
use crate::body::Body;
use crate::cell::{Fill, GridId};
use crate::limits;
use crate::util::digest::{box_words, digest};

/// Static bodies on a lattice, at about two bytes each: an origin, a cell size, a palette of kinds, and for each cell a
/// kind or none. It has no edge, and empty space costs nothing.
///
/// A filled cell acts exactly as the same static body would. Hits, contacts and events name it by a
/// [`BodyId`](crate::BodyId), whose [`cell`](crate::BodyId::cell) tells where it is, and [`World::body`](crate::World::body)
/// reads it. Only [`World::len`](crate::World::len) and [`World::bodies`](crate::World::bodies) leave cells out.
///
/// A clone takes constant time, and stays as the grid was.
///
/// ```
/// use jostle::{Body, Filter, World};
///
/// let mut world = World::builder().gravity([0, -30]).build()?;
/// let ground = world.add_grid([0, 0], [1, 1])?;
/// let dirt = world.add_cell_kind(ground, Body::fixed([0, 0], [1, 1]))?;
/// world.set_cells(ground, [-2000, -1000], [4000, 1000], Some(dirt))?;
///
/// // Dig where the pick strikes.
/// let hit = world.ray([7.5, 3.0], [7.5, -3.0], Filter::default())?.unwrap();
/// let cell = hit.body.cell().unwrap();
/// assert_eq!(cell.at, [7, -1]);
/// world.set_cell(cell.grid, cell.at, None)?;
/// assert_eq!(world.grid(ground)?.len(), 3_999_999);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone)]
pub struct TileGrid {
    pub(super) id: GridId,
    pub(crate) layout: Layout,
    pub(crate) palette: Arc<Palette>,
    pub(crate) cells: Cells,
}

impl TileGrid {
    /// Its id.
    pub fn id(&self) -> GridId {
        self.id
    }

    /// The smallest corner of cell (0, 0).
    pub fn min(&self) -> DVec2 {
        self.layout.first.min.to_dvec2()
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> DVec2 {
        self.layout.first.size().to_dvec2()
    }

    /// Its palette. The `min` of each is measured from the corner of its cell.
    pub fn kinds(&self) -> &[Body] {
        &self.palette.bodies
    }

    /// How many cells are filled.
    pub fn len(&self) -> usize {
        self.cells.len
    }

    /// Whether no cell is filled.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The kind of a cell; `None` if it is empty.
    pub fn get(&self, at: [i32; 2]) -> Option<u16> {
        self.cells.get(at.map(i64::from))
    }

    /// The kinds of a rectangle of cells, row by row.
    pub fn read(&self, at: [i32; 2], count: [u32; 2]) -> impl Iterator<Item = Option<u16>> {
        let rect = Rect::new(at, count);
        (!rect.is_empty()).then(|| rect.places()).into_iter().flatten().map(|at| self.cells.get(at))
    }

    /// The cell that holds a point, filled or not; `None` if that is out of range. A point on a seam is in the cell with
    /// the larger coordinate.
    pub fn cell_at(&self, point: impl Xy) -> Option<[i32; 2]> {
        let point = limits::point("point", point.to_dvec2()).ok()?;
        let at = Axis::BOTH.map(|axis| self.layout.line_at(axis, point[axis].steps()));
        self.layout.range.contains(Rect::at(at)).then(|| at.map(|at| at as i32))
    }

    /// The smallest box that holds all that is in its cells; `None` if it is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        self.hull(None, |_| true)
    }

    /// Rectangles that cover the filled cells and no others, none overlapping. Equal grids give equal lists.
    pub fn fills(&self) -> Vec<Fill> {
        fills(&Cells::default(), &self.cells, None)
    }

    /// As [`fills`](Self::fills), for one rectangle of cells.
    pub fn fills_in(&self, at: [i32; 2], count: [u32; 2]) -> Vec<Fill> {
        fills(&Cells::default(), &self.cells, Some(Rect::new(at, count)))
    }

    /// The fills that give an `older` grid the cells of this one. If that is a clone from some ticks ago, the time taken is
    /// that of the changes. `None` if it has another origin or cell size, or [kinds](Self::kinds) that these do not
    /// begin with.
    pub fn changes_since(&self, older: &Self) -> Option<Vec<Fill>> {
        let has_its_kinds =
            Arc::ptr_eq(&self.palette, &older.palette) || self.kinds().starts_with(older.kinds());
        (self.layout == older.layout && has_its_kinds).then(|| fills(&older.cells, &self.cells, None))
    }

    /// The static bodies that a fill stands for, to draw it. Cells are joined where that makes the same shape.
    pub fn bodies(&self, fill: Fill) -> impl Iterator<Item = Body> {
        let rect = Rect::new(fill.at, fill.count).and(self.layout.range);
        let kind = fill.kind.map(usize::from).filter(|&kind| kind < self.kinds().len() && !rect.is_empty());
        kind.into_iter().flat_map(move |kind| {
            let (body, part, cell) =
                (self.kinds()[kind], self.palette.kinds[kind].record.aabb, self.layout.first);
            let joins = |axis: Axis| {
                part.size()[axis] == cell.size()[axis]
                    && body.slope.is_none()
                    && body.one_way.is_none_or(|face| face.axis() != axis)
            };
            let last = Axis::BOTH.map(|axis| if joins(axis) { rect.min[axis] } else { rect.max[axis] });
            let size =
                part.size() + Vector::from_fn(|axis| cell.size()[axis] * (rect.max[axis] - last[axis]));
            let corners = Rect { max: last, ..rect }.places().map(|at| self.layout.corner(at));
            corners.map(move |corner| body.min((corner + part.min).to_dvec2()).size(size.to_dvec2()))
        })
    }

    pub(super) fn digest(&self) -> u64 {
        let [a, b, c, d] = box_words(self.layout.first);
        digest([self.id.get(), a, b, c, d, self.palette.digest, self.cells.digest])
    }
}

impl fmt::Debug for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileGrid")
            .field("id", &self.id)
            .field("min", &self.min())
            .field("cell_size", &self.cell_size())
            .field("kinds", &self.kinds().len())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
