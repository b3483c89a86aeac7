//! Adding, reading and editing tile grids.

use jostle_math::Xy;

use super::core::World;
use crate::body::Body;
use crate::cell::GridId;
use crate::command::Command;
use crate::error::Error;
use crate::kind::Kind;
use crate::limits::{self, EVERYWHERE};
use crate::store::{Paint, Record, Rect, TileGrid};

impl World {
    /// Adds a [`TileGrid`] with no kinds and no cells filled. Its cell (0, 0) is the box of size `cell` at `min`.
    ///
    /// # Errors
    /// If that box is out of range, or there are 128 grids.
    pub fn add_grid(&mut self, min: impl Xy, cell: impl Xy) -> Result<GridId, Error> {
        let (min, cell, tiles) = (min.to_dvec2(), cell.to_dvec2(), &mut self.state.bodies.statics.tiles);
        let first = limits::placed(min, limits::size(cell).map_err(|error| error.renamed("cell"))?)?;
        let id = tiles.free_id()?;
        tiles.add(id, first);
        self.note(Command::AddGrid { min, cell });
        Ok(id)
    }

    /// Removes a grid and all its cells. A later one may take its id.
    ///
    /// # Errors
    /// If it does not exist.
    pub fn remove_grid(&mut self, grid: GridId) -> Result<(), Error> {
        let bodies = &mut self.state.bodies;
        let removed = bodies.statics.tiles.take(grid)?;
        removed.palette.kinds.iter().for_each(|kind| bodies.properties.release(kind.record.property_key));
        self.space_mut().note_cells(grid, removed.bounds().unwrap_or(EVERYWHERE));
        self.note(Command::RemoveGrid { grid });
        Ok(())
    }

    /// Adds a kind of cell to a grid, and returns its index. It is a static body with any of its properties, whose `min` is
    /// measured from the corner of the cell.
    ///
    /// ```
    /// use jostle::{Body, Side, Slope, World};
    ///
    /// let mut world = World::default();
    /// let grid = world.add_grid([0, 0], [16, 16])?;
    /// let block = Body::fixed([0, 0], [16, 16]);
    /// let ice = world.add_cell_kind(grid, block.friction(0.02).user(7))?;
    /// let ledge = world.add_cell_kind(grid, Body::fixed([0, 12], [16, 4]).one_way(Side::PosY))?;
    /// let water = world.add_cell_kind(grid, block.sensor())?;
    /// assert_eq!([ice, ledge, water], [0, 1, 2]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the grid does not exist or has 65,535 kinds, if the body is not static or does not lie within a cell, or as for
    /// [`spawn`](Self::spawn).
    pub fn add_cell_kind(&mut self, grid: GridId, kind: Body) -> Result<u16, Error> {
        if kind.kind != Kind::Static {
            return Err(Error::WrongKind { name: "being a kind of cell", kind: kind.kind });
        }
        let part = limits::placed(kind.min, limits::size(kind.size)?)?;
        let aabb = self.state.bodies.statics.tiles.check_kind(grid, part)?;
        let record = Record { aabb, ..self.admit(self.state.next_id, &kind)? };
        let bodies = &mut self.state.bodies;
        let index = bodies.statics.tiles.add_kind(grid, record, &bodies.properties)?;
        self.note(Command::AddCellKind { grid, kind });
        Ok(index)
    }

    /// Fills one cell with a kind, or empties it.
    ///
    /// # Errors
    /// As for [`set_cells`](Self::set_cells).
    pub fn set_cell(&mut self, grid: GridId, at: [i32; 2], kind: Option<u16>) -> Result<(), Error> {
        self.set_cells(grid, at, [1, 1], kind)
    }

    /// Fills so many columns and rows, from the cell `at`, with a kind, or empties them. What slept there wakes, and what is
    /// then inside a cell is pushed out by the next step.
    ///
    /// # Errors
    /// If the grid or the kind does not exist, or a cell to fill is out of the world's range or over 134 million cells from the
    /// grid's origin. Also if the world's grids would reach into over 1,048,576 squares of 16 by 16 cells.
    pub fn set_cells(
        &mut self,
        grid: GridId,
        at: [i32; 2],
        count: [u32; 2],
        kind: Option<u16>,
    ) -> Result<(), Error> {
        self.paint(grid, Rect::new(at, count), Paint::All(kind))?;
        self.note(Command::SetCells { grid, at, count, kind });
        Ok(())
    }

    /// Gives each cell of a rectangle its own kind, row by row, as [`TileGrid::read`] lists them. A recording has a
    /// [`set_cells`](Self::set_cells) for each run of one kind.
    ///
    /// ```
    /// # let mut world = jostle::World::default();
    /// # let grid = world.add_grid([0, 0], [1, 1])?;
    /// # let rock = Some(world.add_cell_kind(grid, jostle::Body::fixed([0, 0], [1, 1]))?);
    /// let chunk = [rock, rock, rock, None, rock, None];
    /// world.write_cells(grid, [30, 0], [3, 2], &chunk)?;
    /// assert!(world.grid(grid)?.read([30, 0], [3, 2]).eq(chunk));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one kind for each cell, or as if `set_cells` filled them all. Then none is set.
    pub fn write_cells(
        &mut self,
        grid: GridId,
        at: [i32; 2],
        count: [u32; 2],
        kinds: &[Option<u16>],
    ) -> Result<(), Error> {
        let (rect, cells) = (Rect::new(at, count), u64::from(count[0]) * u64::from(count[1]));
        if cells != kinds.len() as u64 {
            return Err(Error::UnequalCells { cells, kinds: kinds.len() });
        }
        if !rect.is_empty() {
            self.grid(grid)?.layout.check(rect)?;
        }
        self.paint(grid, rect, Paint::Each(kinds))?;
        if self.is_recording() && !rect.is_empty() {
            for (row, y) in kinds.chunks(count[0] as usize).zip(at[1]..) {
                let mut x = at[0];
                for run in row.chunk_by(|a, b| a == b) {
                    self.note(Command::SetCells {
                        grid,
                        at: [x, y],
                        count: [run.len() as u32, 1],
                        kind: run[0],
                    });
                    x += run.len() as i32;
                }
            }
        }
        Ok(())
    }

    /// Looks at a grid.
    ///
    /// # Errors
    /// If it does not exist.
    pub fn grid(&self, id: GridId) -> Result<&TileGrid, Error> {
        self.state.bodies.statics.tiles.grid(id)
    }

    /// Every grid, in order of id.
    pub fn grids(&self) -> &[TileGrid] {
        self.state.bodies.statics.tiles.grids()
    }

    fn paint(&mut self, grid: GridId, rect: Rect, paint: Paint) -> Result<(), Error> {
        if let Some(area) = self.state.bodies.statics.tiles.paint(grid, rect, paint)? {
            self.space_mut().note_cells(grid, area);
        }
        Ok(())
    }
}
