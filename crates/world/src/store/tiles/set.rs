//! All the tile grids of a world, and the limits on them.

use std::sync::Arc;

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Axis, Length, Vector};

use super::cells::{Cells, cells_of};
use super::grid::TileGrid;
use super::layout::Layout;
use super::page::{PAGE_CELLS, Page};
use super::rect::Rect;
use super::search::Tile;
use crate::cell::{GridId, MOST_GRIDS};
use crate::error::Error;
use crate::id::BodyId;
use crate::limits;
use crate::store::record::Record;
use crate::store::table::PropertyTable;
use crate::util::compact::IS_COMPACT;

/// In all grids together. That is 268 million cells, and at most 600 MB if they lie close.
const MOST_PAGES: usize = 1 << 20;
const MOST_KINDS: usize = u16::MAX as usize;

/// What a rectangle of cells is set to.
#[derive(Clone, Copy)]
pub(crate) enum Paint<'a> {
    All(Option<u16>),
    /// Row by row.
    Each(&'a [Option<u16>]),
}

/// In order of id. A copy shares all but what is written to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles(Option<Arc<Vec<TileGrid>>>);

impl Tiles {
    #[inline]
    pub(crate) fn grids(&self) -> &[TileGrid] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn grid(&self, id: GridId) -> Result<&TileGrid, Error> {
        self.index(id).map(|index| &self.grids()[index])
    }

    #[inline]
    pub(crate) fn tile(&self, id: BodyId) -> Option<Tile<'_>> {
        let cell = id.cell()?;
        let (grid, at) = (self.grid(cell.grid).ok()?, cell.at.map(i64::from));
        Some(grid.tile(at, grid.cells.get(at)?))
    }

    /// As [`Grid::search_along`](jostle_broadphase::Grid::search_along).
    pub(crate) fn search_along(
        &self,
        wanted: impl Fn(Tag) -> bool + Copy,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(Tile) -> f64,
    ) {
        if IS_COMPACT {
            let wanted: &dyn Fn(Tag) -> bool = &wanted;
            let mut visit: &mut dyn FnMut(Tile) -> f64 = &mut visit;
            return self.grids().iter().for_each(|grid| grid.search_along(wanted, (from, by), &mut visit));
        }
        self.grids().iter().for_each(|grid| grid.search_along(wanted, (from, by), &mut visit));
    }

    /// A `hull` grown to hold each cell that `counts`.
    pub(crate) fn hull(&self, hull: Option<Aabb>, counts: impl Fn(Tile) -> bool) -> Option<Aabb> {
        self.grids().iter().fold(hull, |hull, grid| grid.hull(hull, &counts))
    }

    pub(crate) fn has_carriers(&self) -> bool {
        self.grids().iter().any(|grid| grid.palette.has_carriers)
    }

    pub(crate) fn digest(&self) -> u64 {
        self.grids().iter().map(TileGrid::digest).fold(0, u64::wrapping_add)
    }

    /// Visits areas that hold every cell in which the two differ. It returns `false`, and may leave some out, if they differ
    /// in more than cells.
    pub(crate) fn differences(&self, other: &Self, mut visit: impl FnMut(Aabb)) -> bool {
        self.grids().len() == other.grids().len()
            && self.grids().iter().zip(other.grids()).all(|(a, b)| {
                let is_alike = (a.id, a.layout) == (b.id, b.layout) && Arc::ptr_eq(&a.palette, &b.palette);
                if is_alike {
                    a.cells.each_unshared_page(&b.cells, |place| visit(a.layout.aabb(cells_of(place))));
                }
                is_alike
            })
    }

    /// The id that the next grid gets.
    pub(crate) fn free_id(&self) -> Result<GridId, Error> {
        let taken = self.grids().iter().enumerate().take_while(|(index, grid)| grid.id.index() == *index);
        GridId::new(taken.count() as u64).ok_or(Error::TooMany { what: "grids", most: MOST_GRIDS })
    }

    /// Adds a grid whose cell (0, 0) is `first`, under an id that is free.
    pub(crate) fn add(&mut self, id: GridId, first: Aabb) {
        let grid =
            TileGrid { id, layout: Layout::new(first), palette: Arc::default(), cells: Cells::default() };
        let grids = self.grids_mut();
        grids.insert(grids.partition_point(|grid| grid.id < id), grid);
    }

    /// Its kinds' properties are still to be released.
    pub(crate) fn take(&mut self, id: GridId) -> Result<TileGrid, Error> {
        self.index(id).map(|index| self.grids_mut().remove(index))
    }

    /// The `part` of a cell that a new kind takes up, if the grid can have it. What rounding has put outside is cut off.
    pub(crate) fn check_kind(&self, id: GridId, part: Aabb) -> Result<Aabb, Error> {
        let grid = self.grid(id)?;
        limits::count("kinds in a grid", grid.kinds().len() + 1, MOST_KINDS)?;
        let (cell, mut part) = (grid.layout.first.size(), part);
        for (axis, min, max) in [
            (Axis::X, "a kind's min in its cell, on x,", "a kind's min plus its width"),
            (Axis::Y, "a kind's min in its cell, on y,", "a kind's min plus its height"),
        ] {
            if part.max[axis] == cell[axis] + Length::STEP {
                part.max[axis] = cell[axis];
            }
            limits::number(min, part.min[axis].to_f64(), 0.0, cell[axis].to_f64())?;
            limits::number(max, part.max[axis].to_f64(), 0.0, cell[axis].to_f64())?;
        }
        limits::size(part.size().to_dvec2()).map(|_| part)
    }

    /// Adds a kind that has been [checked](Self::check_kind), and whose properties are acquired.
    pub(crate) fn add_kind(
        &mut self,
        id: GridId,
        record: Record,
        table: &PropertyTable,
    ) -> Result<u16, Error> {
        let palette = Arc::make_mut(&mut self.grid_mut(id)?.palette);
        palette.push(Record { id: BodyId::FIRST, ..record }, table);
        Ok(palette.kinds.len() as u16 - 1)
    }

    /// Returns an area that holds all that changed, if anything did. To empty cells that are out of range is no error.
    pub(crate) fn paint(&mut self, id: GridId, rect: Rect, paint: Paint) -> Result<Option<Aabb>, Error> {
        let grid = self.grid(id)?;
        let last_kind = match paint {
            Paint::All(kind) => kind,
            Paint::Each(kinds) => kinds.iter().copied().max().flatten(),
        };
        if let Some(kind) = last_kind {
            check_index(grid, kind)?;
            if !rect.is_empty() {
                grid.layout.check(rect)?;
                self.check_room(grid.cells.pages_lacking(rect))?;
            }
        }
        let (layout, part) = (grid.layout, rect.and(grid.layout.range));
        if part.is_empty() {
            return Ok(None);
        }
        let (cells, width) = (&mut self.grid_mut(id)?.cells, rect.max[0] - rect.min[0] + 1);
        let has_changed = match paint {
            Paint::All(kind) => cells.fill(part, kind),
            Paint::Each(kinds) => {
                cells.paint(part, |[x, y]| kinds[((y - rect.min[1]) * width + x - rect.min[0]) as usize])
            }
        };
        Ok(has_changed.then(|| layout.aabb(part)))
    }

    /// Puts a whole page at a place that has none, as a snapshot is read.
    pub(crate) fn put_page(&mut self, id: GridId, place: [i32; 2], page: Arc<Page>) -> Result<(), Error> {
        let (grid, place) = (self.grid(id)?, place.map(i64::from));
        if let Some(kind) = (0..PAGE_CELLS).map(|index| page.get(index)).max().flatten() {
            check_index(grid, kind)?;
        }
        if !grid.layout.range.contains(cells_of(place)) {
            let mut filled = cells_of(place).places().filter(|&at| page.get(Page::index(at)).is_some());
            filled.try_for_each(|at| grid.layout.check(Rect::at(at)))?;
        }
        self.check_room(1)?;
        self.grid_mut(id)?.cells.put_page(place, page);
        Ok(())
    }

    fn check_room(&self, more: u64) -> Result<(), Error> {
        let held: usize = self.grids().iter().map(|grid| grid.cells.pages).sum();
        let pages = usize::try_from(more).map_or(usize::MAX, |more| more.saturating_add(held));
        limits::count("squares of 16 by 16 cells with any cell filled", pages, MOST_PAGES)
    }

    #[inline]
    fn index(&self, id: GridId) -> Result<usize, Error> {
        self.grids().binary_search_by_key(&id, |grid| grid.id).map_err(|_| Error::NoSuchGrid(id))
    }

    fn grid_mut(&mut self, id: GridId) -> Result<&mut TileGrid, Error> {
        self.index(id).map(|index| &mut self.grids_mut()[index])
    }

    fn grids_mut(&mut self) -> &mut Vec<TileGrid> {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

fn check_index(grid: &TileGrid, kind: u16) -> Result<(), Error> {
    let kinds = grid.kinds().len();
    if usize::from(kind) < kinds { Ok(()) } else { Err(Error::NoSuchCellKind { kind, kinds }) }
}
