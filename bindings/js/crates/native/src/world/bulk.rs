//! Many bodies in one call. Their ids are plain numbers here, as none is of a cell.

use jostle::BodyRef;
use jostle_bindings::bulk::{self, Column};
use jostle_bindings::{Cause, Reading};
use js_sys::{BigUint64Array, Float64Array};
use wasm_bindgen::prelude::*;

use super::World;
use crate::convert::{Result, keys};

#[wasm_bindgen]
impl World {
    /// Each of `columns` is a `Float64Array` or a `BigUint64Array`.
    pub fn spawn_many(
        &mut self,
        shared: &JsValue,
        names: Vec<String>,
        columns: Vec<JsValue>,
    ) -> Result<Vec<f64>> {
        let column = |array: JsValue| match array.dyn_into::<BigUint64Array>() {
            Ok(wholes) => Column::Wholes(wholes.to_vec()),
            Err(numbers) => Column::Numbers(numbers.unchecked_into::<Float64Array>().to_vec()),
        };
        let columns: Vec<_> = names.into_iter().zip(columns.into_iter().map(column)).collect();
        let ids = bulk::spawn(self.0.world_mut()?, &keys(shared), &columns)?;
        Ok(ids.into_iter().map(|id| id as f64).collect())
    }

    pub fn ids(&self) -> Result<Vec<f64>> {
        Ok(self.0.world()?.bodies().map(number).collect())
    }

    pub fn moved(&self) -> Result<Vec<f64>> {
        Ok(self.0.world()?.moved().map(number).collect())
    }

    /// `out` may be a `Float32Array` too.
    pub fn read(&self, reading: usize, ids: &[f64], out: &Float64Array) -> Result {
        let pairs = bulk::read(self.0.world()?, Reading::ALL[reading], &wholes(ids)?)?;
        bulk::check_length("out", out.length() as usize, 2 * pairs.len())?;
        out.copy_from(pairs.as_flattened());
        Ok(())
    }

    pub fn set_velocities(&mut self, ids: &[f64], velocities: &[f64]) -> Result {
        Ok(bulk::set_velocities(self.0.world_mut()?, &wholes(ids)?, velocities)?)
    }

    pub fn teleport_many(&mut self, ids: &[f64], mins: &[f64]) -> Result {
        Ok(bulk::teleport(self.0.world_mut()?, &wholes(ids)?, mins)?)
    }

    pub fn impulse_many(&mut self, ids: &[f64], impulses: &[f64]) -> Result {
        Ok(bulk::impulse(self.0.world_mut()?, &wholes(ids)?, impulses)?)
    }

    pub fn remove_many(&mut self, ids: &[f64]) -> Result {
        Ok(bulk::remove(self.0.world_mut()?, &wholes(ids)?)?)
    }
}

fn number(body: BodyRef<'_>) -> f64 {
    body.id().get() as f64
}

fn wholes(ids: &[f64]) -> Result<Vec<u64>> {
    match ids
        .iter()
        .position(|&id| !(0.0..=js_sys::Number::MAX_SAFE_INTEGER).contains(&id) || id.fract() != 0.0)
    {
        Some(index) => {
            Err(Cause::Invalid.with(format_args!("{:?} is not an id", ids[index])).at(index).into())
        }
        None => Ok(ids.iter().map(|&id| id as u64).collect()),
    }
}
