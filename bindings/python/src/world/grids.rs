//! Tile grids.

use jostle::{Aabb, Fill, TileGrid};
use jostle_bindings::{Property, Value, cells, grid_id, new_cell_kind};
use pyo3::prelude::*;

use super::World;
use crate::convert::{Any, Array, Keywords, Result};
use crate::rows::{Row, Tuple, Xy, tuples};

impl World {
    fn grid<T>(&self, py: Python<'_>, grid: u32, read: impl FnOnce(&TileGrid) -> T) -> Result<T> {
        self.read(py, |world| Ok(read(world.grid(grid_id(grid)?)?)))
    }
}

#[pymethods]
impl World {
    fn add_grid(&self, py: Python<'_>, min: [f64; 2], cell_size: [f64; 2]) -> Result<u64> {
        self.edit(py, |world| Ok(world.add_grid(min, cell_size)?.get()))
    }

    fn remove_grid(&self, py: Python<'_>, grid: u32) -> Result {
        self.edit(py, |world| Ok(world.remove_grid(grid_id(grid)?)?))
    }

    fn grids(&self, py: Python<'_>) -> Result<Vec<u64>> {
        self.read(py, |world| Ok(world.grids().iter().map(|grid| grid.id().get()).collect()))
    }

    /// Its `min`, the size of a cell, and how many are filled.
    fn grid_facts(&self, py: Python<'_>, grid: u32) -> Result<(Xy, Xy, usize)> {
        self.grid(py, grid, |grid| (grid.min().into(), grid.cell_size().into(), grid.len()))
    }

    fn grid_bounds(&self, py: Python<'_>, grid: u32) -> Result<Option<Tuple<Aabb>>> {
        self.grid(py, grid, |grid| grid.bounds().map(Row::tuple))
    }

    fn add_cell_kind(&self, py: Python<'_>, grid: u32, properties: Keywords) -> Result<u16> {
        self.edit(py, |world| {
            let kind = new_cell_kind(world.grid(grid_id(grid)?)?.cell_size(), &properties.0)?;
            Ok(world.add_cell_kind(grid_id(grid)?, kind)?)
        })
    }

    fn cell_kinds(&self, py: Python<'_>, grid: u32) -> Result<Vec<Any>> {
        let describe =
            |kind| Value::Record(Property::ALL.iter().map(|it| (it.name.into(), (it.get)(&kind))).collect());
        self.grid(py, grid, |grid| grid.kinds().iter().copied().map(describe).map(Any).collect())
    }

    fn get_cell(&self, py: Python<'_>, grid: u32, at: [i32; 2]) -> Result<Option<u16>> {
        self.grid(py, grid, |grid| grid.get(at))
    }

    fn set_cells(
        &self,
        py: Python<'_>,
        grid: u32,
        at: [i32; 2],
        count: [u32; 2],
        kind: Option<f64>,
    ) -> Result {
        let kind = kind.map_or(Ok(None), cells::kind)?;
        self.edit(py, |world| Ok(world.set_cells(grid_id(grid)?, at, count, kind)?))
    }

    fn read_cells(&self, py: Python<'_>, grid: u32, at: [i32; 2], count: [u32; 2]) -> Result<Array<i32>> {
        Ok(Array(self.grid(py, grid, |grid| cells::read(grid, at, count))??))
    }

    fn write_cells(
        &self,
        py: Python<'_>,
        grid: u32,
        at: [i32; 2],
        count: [u32; 2],
        kinds: Array<f64>,
    ) -> Result {
        self.edit(py, |world| Ok(cells::write(world, grid_id(grid)?, at, count, &kinds.0)?))
    }

    fn fills(&self, py: Python<'_>, grid: u32) -> Result<Vec<Tuple<Fill>>> {
        self.grid(py, grid, |grid| tuples(grid.fills()))
    }

    fn fills_in(&self, py: Python<'_>, grid: u32, at: [i32; 2], count: [u32; 2]) -> Result<Vec<Tuple<Fill>>> {
        self.grid(py, grid, |grid| tuples(grid.fills_in(at, count)))
    }

    fn cell_at(&self, py: Python<'_>, grid: u32, point: [f64; 2]) -> Result<(i32, i32)> {
        Ok(self.grid(py, grid, |grid| cells::at(grid, point))??.into())
    }
}
