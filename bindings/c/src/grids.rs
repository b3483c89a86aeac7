//! Tile grids
//!
//! Static bodies on a lattice, at about two bytes each: a palette of kinds, and for each cell a kind or JOSTLE_EMPTY.
//! A grid has no edge. A filled cell has a jostle_id, by which hits, contacts and events name it. So a body that
//! lands across two cells has two JOSTLE_BEGIN events.

use std::mem::MaybeUninit;

use jostle::{BodyId, Cell, Fill, TileGrid, World};
use jostle_bindings::{cells, grid_id};

use crate::bodies::jostle_body_def;
use crate::errors::{Result, jostle_status};
use crate::geometry::{jostle_box, jostle_id, jostle_vec2};
use crate::pointers::{answer, copy_to, items, offer, required};
use crate::translate::Translate;
use crate::worlds::jostle_world;

/// The kind of a cell that has none.
pub const JOSTLE_EMPTY: i32 = -1;

/// Names a grid. A new one takes the lowest number that is free, from 0 to 127.
pub type jostle_grid = u32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_cell {
    pub grid: jostle_grid,
    pub column: i32,
    pub row: i32,
}

/// A rectangle of cells, from its first column and row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_rect {
    pub column: i32,
    pub row: i32,
    pub columns: u32,
    pub rows: u32,
}

/// A rectangle of cells that are all of one kind.
#[repr(C)]
pub struct jostle_fill {
    pub rect: jostle_rect,
    pub kind: i32,
}

#[repr(C)]
pub struct jostle_grid_info {
    /// The smallest corner of cell (0, 0).
    pub min: jostle_vec2,
    pub cell_size: jostle_vec2,
    /// The smallest box that holds all that is in its cells. It has no size if the grid is empty.
    pub bounds: jostle_box,
    /// How many cells are filled.
    pub filled: u64,
    pub kind_count: u32,
    pub reserved: [u64; 6],
}

/// Adds a grid with no kinds and no cells filled. Its cell (0, 0) is the box of that size at `min`.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_add_grid(
    world: jostle_world,
    min: jostle_vec2,
    cell_size: jostle_vec2,
    grid: Option<&mut MaybeUninit<jostle_grid>>,
) -> jostle_status {
    world.edit(|world| answer(grid, || Ok(world.add_grid(min, cell_size)?.get() as jostle_grid)))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_remove_grid(world: jostle_world, grid: jostle_grid) -> jostle_status {
    world.edit(|world| Ok(world.remove_grid(grid_id(grid)?)?))
}

/// Lists every grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_grids(
    world: jostle_world,
    grids: *mut jostle_grid,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    let number = |grid: &TileGrid| grid.id().get() as jostle_grid;
    unsafe {
        world.list((grids, capacity, count), |world| Ok(Vec::from_iter(world.grids().iter().map(number))))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_grid_info(
    world: jostle_world,
    grid: jostle_grid,
    info: Option<&mut MaybeUninit<jostle_grid_info>>,
) -> jostle_status {
    world.tell(info, |world| {
        let grid = find(world, grid)?;
        Ok(jostle_grid_info {
            min: grid.min().into(),
            cell_size: grid.cell_size().into(),
            bounds: grid.bounds().map(Into::into).unwrap_or_default(),
            filled: grid.len() as u64,
            kind_count: grid.kinds().len() as u32,
            reserved: [0; _],
        })
    })
}

/// Adds a kind of cell, which is a static body. Its `min` is measured from the corner of the cell, and with no `size`
/// it fills the cell from there on. Kinds count from 0. `kind` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_add_cell_kind(
    world: jostle_world,
    grid: jostle_grid,
    def: Option<&jostle_body_def>,
    kind: Option<&mut MaybeUninit<i32>>,
) -> jostle_status {
    world.edit(|world| {
        let mut body = required(def, "def")?.to_body()?;
        if body.size == jostle::DVec2::ZERO {
            body.size = find(world, grid)?.cell_size() - body.min;
        }
        offer(kind, world.add_cell_kind(grid_id(grid)?, body)?.into());
        Ok(())
    })
}

/// Lists a grid's palette.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_cell_kinds(
    world: jostle_world,
    grid: jostle_grid,
    defs: *mut jostle_body_def,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((defs, capacity, count), |world| Ok(find(world, grid)?.kinds().to_vec())) }
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_cell(
    world: jostle_world,
    cell: jostle_cell,
    kind: Option<&mut MaybeUninit<i32>>,
) -> jostle_status {
    world.tell(kind, |world| {
        Ok(find(world, cell.grid)?.get([cell.column, cell.row]).map_or(JOSTLE_EMPTY, i32::from))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_cell(world: jostle_world, cell: jostle_cell, kind: i32) -> jostle_status {
    let jostle_cell { grid, column, row } = cell;
    jostle_set_cells(world, grid, jostle_rect { column, row, columns: 1, rows: 1 }, kind)
}

/// Gives all of a rectangle one kind.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_cells(
    world: jostle_world,
    grid: jostle_grid,
    rect: jostle_rect,
    kind: i32,
) -> jostle_status {
    world.edit(|world| {
        Ok(world.set_cells(grid_id(grid)?, rect.at(), rect.count(), cells::kind(kind.into())?)?)
    })
}

/// Reads the kind of each cell of a rectangle, row by row. `kinds` has room for columns * rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_cells(
    world: jostle_world,
    grid: jostle_grid,
    rect: jostle_rect,
    kinds: *mut i32,
) -> jostle_status {
    world.read(|world| unsafe {
        copy_to(kinds, cells::read(find(world, grid)?, rect.at(), rect.count())?, "kinds")
    })
}

/// Gives each cell of a rectangle its own kind, as jostle_read_cells lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_write_cells(
    world: jostle_world,
    grid: jostle_grid,
    rect: jostle_rect,
    kinds: *const i32,
) -> jostle_status {
    world.edit(|world| {
        let kinds =
            unsafe { items(kinds, (rect.columns as usize).saturating_mul(rect.rows as usize), "kinds") }?;
        Ok(cells::write(world, grid_id(grid)?, rect.at(), rect.count(), kinds)?)
    })
}

/// Lists rectangles that cover the filled cells and no others, for drawing. With a NULL `within`, it is of the whole grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_fills(
    world: jostle_world,
    grid: jostle_grid,
    within: Option<&jostle_rect>,
    fills: *mut jostle_fill,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    let of =
        |grid: &TileGrid| within.map_or_else(|| grid.fills(), |rect| grid.fills_in(rect.at(), rect.count()));
    unsafe { world.list((fills, capacity, count), |world| find(world, grid).map(of)) }
}

/// Finds the cell that holds a point, filled or not.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_cell_at(
    world: jostle_world,
    grid: jostle_grid,
    point: jostle_vec2,
    cell: Option<&mut MaybeUninit<jostle_cell>>,
) -> jostle_status {
    world.tell(cell, |world| {
        let [column, row] = cells::at(find(world, grid)?, [point.x, point.y])?;
        Ok(jostle_cell { grid, column, row })
    })
}

/// Whether an id is that of a cell, and if so which. That holds even after it is emptied. `cell` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_is_cell(id: jostle_id, cell: Option<&mut MaybeUninit<jostle_cell>>) -> bool {
    let Some(Cell { grid, at: [column, row] }) = BodyId::new(id).and_then(BodyId::cell) else { return false };
    offer(cell, jostle_cell { grid: grid.get() as jostle_grid, column, row });
    true
}

/// The id of whatever fills a cell; 0 if that is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_cell_id(cell: jostle_cell) -> jostle_id {
    grid_id(cell.grid).ok().and_then(|grid| Cell { grid, at: [cell.column, cell.row] }.id()).to_c()
}

fn find(world: &World, grid: jostle_grid) -> Result<&TileGrid> {
    Ok(world.grid(grid_id(grid)?)?)
}

impl jostle_rect {
    fn at(self) -> [i32; 2] {
        [self.column, self.row]
    }

    fn count(self) -> [u32; 2] {
        [self.columns, self.rows]
    }
}

impl From<Fill> for jostle_fill {
    fn from(Fill { at: [column, row], count: [columns, rows], kind }: Fill) -> Self {
        Self { rect: jostle_rect { column, row, columns, rows }, kind: kind.map_or(JOSTLE_EMPTY, i32::from) }
    }
}
