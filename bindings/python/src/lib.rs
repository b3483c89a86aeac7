//! The native module under the Python package. Its API is private: `../python` has the one that users see.

#![cfg(feature = "extension")]

mod convert;
mod rows;
mod world;

/// The private half of jostle.
#[pyo3::pymodule(name = "_native")]
mod native {
    use std::path::PathBuf;

    use jostle::{BodyId, Cell};
    use jostle_bindings::{Property, body_id, grid_id, level};
    use pyo3::prelude::*;

    use crate::convert::{Keywords, Result};
    #[pymodule_export]
    use crate::world::{Checkpoint, World};

    #[pymodule_export]
    const STEP_VERSION: u32 = jostle::STEP_VERSION;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The name of each property, and how many numbers of an array it takes.
    #[pyfunction]
    fn properties() -> Vec<(&'static str, usize)> {
        Property::ALL.iter().map(|property| (property.name, property.width)).collect()
    }

    #[pyfunction]
    fn cell_of(id: u64) -> Result<Option<(u64, [i32; 2])>> {
        Ok(body_id(id)?.cell().map(|cell| (cell.grid.get(), cell.at)))
    }

    #[pyfunction]
    fn cell_id(grid: u32, at: [i32; 2]) -> Result<Option<u64>> {
        Ok(Cell { grid: grid_id(grid)?, at }.id().map(BodyId::get))
    }

    /// As JSON.
    #[pyfunction]
    fn read_level(py: Python<'_>, path: PathBuf, options: Keywords) -> Result<String> {
        py.detach(|| Ok(level::to_json(&level::import(&options.0)?.read(path)?)))
    }
}
