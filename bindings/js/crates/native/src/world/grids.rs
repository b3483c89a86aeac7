//! Tile grids. In an array of kinds, an empty cell is -1.

use jostle::{Cell, TileGrid};
use jostle_bindings::{Cause, Property, cells, grid_id, new_cell_kind};
use wasm_bindgen::prelude::*;

use super::World;
use super::bodies::to_js;
use crate::convert::{Result, keys};
use crate::words::words;

/// The id of whatever fills a cell.
#[wasm_bindgen(js_name = cellId)]
pub fn cell_id(grid: u32, x: i32, y: i32) -> Result<Option<u64>> {
    Ok(Cell { grid: grid_id(grid)?, at: [x, y] }.id().map(jostle::BodyId::get))
}

#[wasm_bindgen]
impl World {
    pub fn add_grid(&mut self, x: f64, y: f64, width: f64, height: f64) -> Result<u32> {
        Ok(self.0.world_mut()?.add_grid([x, y], [width, height])?.get() as u32)
    }

    pub fn remove_grid(&mut self, grid: u32) -> Result {
        Ok(self.0.world_mut()?.remove_grid(grid_id(grid)?)?)
    }

    pub fn grids(&self) -> Result<Vec<u32>> {
        Ok(self.0.world()?.grids().iter().map(|grid| grid.id().get() as u32).collect())
    }

    /// Its `min` and the size of a cell, and then how many kinds and filled cells it has.
    pub fn grid_facts(&self, grid: u32) -> Result<Vec<u64>> {
        let grid = self.grid(grid)?;
        Ok([words([grid.min(), grid.cell_size()]), vec![grid.kinds().len() as u64, grid.len() as u64]]
            .concat())
    }

    pub fn grid_bounds(&self, grid: u32) -> Result<Vec<u64>> {
        Ok(words(self.grid(grid)?.bounds()))
    }

    pub fn add_cell_kind(&mut self, grid: u32, properties: &JsValue) -> Result<u16> {
        let kind = new_cell_kind(self.grid(grid)?.cell_size(), &keys(properties))?;
        Ok(self.0.world_mut()?.add_cell_kind(grid_id(grid)?, kind)?)
    }

    /// The value of each property.
    pub fn cell_kind(&self, grid: u32, kind: usize) -> Result<Vec<JsValue>> {
        let kind = self.grid(grid)?.kinds().get(kind).ok_or_else(|| Cause::NotFound.with("no such kind"))?;
        Ok(Property::ALL.iter().map(|property| to_js((property.get)(kind))).collect())
    }

    pub fn get_cell(&self, grid: u32, x: i32, y: i32) -> Result<Option<u16>> {
        Ok(self.grid(grid)?.get([x, y]))
    }

    pub fn set_cells(
        &mut self,
        grid: u32,
        x: i32,
        y: i32,
        columns: u32,
        rows: u32,
        kind: Option<u16>,
    ) -> Result {
        Ok(self.0.world_mut()?.set_cells(grid_id(grid)?, [x, y], [columns, rows], kind)?)
    }

    pub fn read_cells(&self, grid: u32, x: i32, y: i32, columns: u32, rows: u32) -> Result<Vec<i32>> {
        Ok(cells::read(self.grid(grid)?, [x, y], [columns, rows])?)
    }

    pub fn write_cells(
        &mut self,
        grid: u32,
        x: i32,
        y: i32,
        columns: u32,
        rows: u32,
        kinds: &[f64],
    ) -> Result {
        Ok(cells::write(self.0.world_mut()?, grid_id(grid)?, [x, y], [columns, rows], kinds)?)
    }

    pub fn fills(&self, grid: u32) -> Result<Vec<u64>> {
        Ok(words(self.grid(grid)?.fills()))
    }

    pub fn fills_in(&self, grid: u32, x: i32, y: i32, columns: u32, rows: u32) -> Result<Vec<u64>> {
        Ok(words(self.grid(grid)?.fills_in([x, y], [columns, rows])))
    }

    pub fn cell_at(&self, grid: u32, x: f64, y: f64) -> Result<Vec<i32>> {
        Ok(cells::at(self.grid(grid)?, [x, y])?.into())
    }
}

impl World {
    fn grid(&self, grid: u32) -> Result<&TileGrid> {
        Ok(self.0.world()?.grid(grid_id(grid)?)?)
    }
}
