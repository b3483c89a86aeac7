//! Many bodies in one call.

use jostle_bindings::Reading;
use jostle_bindings::bulk::{self, Column};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::World;
use crate::convert::{Array, Keywords, Result};

#[pymethods]
impl World {
    fn spawn_many(
        &self,
        py: Python<'_>,
        shared: Keywords,
        numbers: Vec<(String, Array<f64>)>,
        wholes: Vec<(String, Array<u64>)>,
    ) -> Result<Array<u64>> {
        let numbers = numbers.into_iter().map(|(name, array)| (name, Column::Numbers(array.0)));
        let wholes = wholes.into_iter().map(|(name, array)| (name, Column::Wholes(array.0)));
        let columns = Vec::from_iter(numbers.chain(wholes));
        self.edit(py, |world| Ok(Array(bulk::spawn(world, &shared.0, &columns)?)))
    }

    fn ids(&self, py: Python<'_>) -> Result<Array<u64>> {
        self.read(py, |world| Ok(Array(world.bodies().map(|body| body.id().get()).collect())))
    }

    fn moved(&self, py: Python<'_>) -> Result<Array<u64>> {
        self.read(py, |world| Ok(Array(world.moved().map(|body| body.id().get()).collect())))
    }

    fn read_pairs<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        ids: Array<u64>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(py, size_of::<[f64; 2]>() * ids.0.len(), |bytes| {
            // Only an empty one may be out of alignment.
            let pairs = if bytes.is_empty() { &mut [][..] } else { bytemuck::cast_slice_mut(bytes) };
            Ok(self.read(py, |world| Ok(bulk::read_into(world, Reading::named(name)?, &ids.0, pairs)?))?)
        })
    }

    fn set_velocities(&self, py: Python<'_>, ids: Array<u64>, velocities: Array<f64>) -> Result {
        self.edit(py, |world| Ok(bulk::set_velocities(world, &ids.0, &velocities.0)?))
    }

    fn teleport_many(&self, py: Python<'_>, ids: Array<u64>, mins: Array<f64>) -> Result {
        self.edit(py, |world| Ok(bulk::teleport(world, &ids.0, &mins.0)?))
    }

    fn impulse_many(&self, py: Python<'_>, ids: Array<u64>, impulses: Array<f64>) -> Result {
        self.edit(py, |world| Ok(bulk::impulse(world, &ids.0, &impulses.0)?))
    }

    fn remove_many(&self, py: Python<'_>, ids: Array<u64>) -> Result {
        self.edit(py, |world| Ok(bulk::remove(world, &ids.0)?))
    }
}
