//! Reading and editing one body.

use jostle::{BodyRef, Cell, Command, Error};
use jostle_bindings::{Property, Reading, Value, body_id, changed, new_body, side};
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use super::World;
use crate::convert::{Result, keys, value};
use crate::words::words;

#[wasm_bindgen(js_name = propertyNames)]
pub fn property_names() -> Vec<String> {
    Property::ALL.iter().map(|property| property.name.into()).collect()
}

/// The grid, column and row of a cell; empty for any other body.
#[wasm_bindgen(js_name = cellOf)]
pub fn cell_of(id: u64) -> Result<Vec<i32>> {
    Ok(body_id(id)?.cell().map_or(Vec::new(), |Cell { grid, at: [x, y] }| vec![grid.get() as i32, x, y]))
}

#[wasm_bindgen]
impl World {
    pub fn spawn(&mut self, properties: &JsValue) -> Result<u64> {
        Ok(self.0.world_mut()?.spawn(new_body(&keys(properties))?)?.get())
    }

    pub fn remove(&mut self, id: u64) -> Result {
        Ok(self.0.world_mut()?.remove(body_id(id)?)?)
    }

    pub fn contains(&self, id: u64) -> Result<bool> {
        Ok(self.0.world()?.contains(body_id(id)?))
    }

    pub fn get(&self, id: u64, property: usize) -> Result<JsValue> {
        Ok(to_js((Property::ALL[property].get)(&self.body(id)?.to_body())))
    }

    pub fn set(&mut self, id: u64, properties: &JsValue) -> Result {
        let to = changed(self.body(id)?.to_body(), &keys(properties))?;
        Ok(self.0.world_mut()?.set(body_id(id)?, |body| *body = to)?)
    }

    /// One number at a time, which is quicker than an array of two.
    pub fn coordinate(&self, id: u64, reading: usize, axis: usize) -> Result<f64> {
        Ok(Reading::ALL[reading].of(self.body(id)?)[axis])
    }

    pub fn touching(&self, id: u64) -> Result<Vec<u8>> {
        Ok(self.body(id)?.touching().iter().map(|side| side as u8).collect())
    }

    pub fn is_grounded(&self, id: u64) -> Result<bool> {
        Ok(self.body(id)?.is_grounded())
    }

    pub fn is_suspended(&self, id: u64) -> Result<bool> {
        Ok(self.body(id)?.is_suspended())
    }

    pub fn contacts(&self, id: u64) -> Result<Vec<u64>> {
        Ok(words(self.body(id)?.contacts()))
    }

    pub fn set_velocity(&mut self, id: u64, x: Option<f64>, y: Option<f64>) -> Result {
        self.0.world_mut()?.apply(Command::SetVelocity { body: body_id(id)?, velocity: [x, y] })?;
        Ok(())
    }

    pub fn impulse(&mut self, id: u64, x: f64, y: f64) -> Result {
        Ok(self.0.world_mut()?.impulse(body_id(id)?, [x, y])?)
    }

    pub fn teleport(&mut self, id: u64, x: f64, y: f64) -> Result {
        Ok(self.0.world_mut()?.teleport(body_id(id)?, [x, y])?)
    }

    pub fn teleport_center(&mut self, id: u64, x: f64, y: f64) -> Result {
        let min = self.body(id)?.to_body().center([x, y]).min;
        self.teleport(id, min.x, min.y)
    }

    pub fn move_to(&mut self, id: u64, x: f64, y: f64) -> Result {
        Ok(self.0.world_mut()?.move_to(body_id(id)?, [x, y])?)
    }

    /// Where it ends, and then each hit.
    pub fn move_by(&mut self, id: u64, x: f64, y: f64, is_test: bool) -> Result<Vec<u64>> {
        let moved = match is_test {
            true => self.0.world()?.test_move(body_id(id)?, [x, y])?,
            false => self.0.world_mut()?.move_by(body_id(id)?, [x, y])?,
        };
        Ok([words([moved.min]), words(moved.hits)].concat())
    }

    pub fn resize(&mut self, id: u64, width: f64, height: f64, anchor: &JsValue) -> Result<bool> {
        match self.0.world_mut()?.resize(body_id(id)?, [width, height], side(&value(anchor), "anchor")?) {
            Err(Error::NoRoom { .. }) => Ok(false),
            outcome => Ok(outcome.map(|()| true)?),
        }
    }

    pub fn drop_through(&mut self, id: u64) -> Result<bool> {
        Ok(self.0.world_mut()?.drop_through(body_id(id)?)?)
    }
}

impl World {
    fn body(&self, id: u64) -> Result<BodyRef<'_>> {
        Ok(self.0.world()?.body(body_id(id)?)?)
    }
}

pub(super) fn to_js(value: Value) -> JsValue {
    match value {
        Value::Nothing | Value::Other(_) => JsValue::NULL,
        Value::Flag(flag) => flag.into(),
        Value::Number(number) => number.into(),
        Value::Whole(whole) => whole.into(),
        Value::Pair([x, y]) => Array::of2(&x.into(), &y.into()).into(),
        Value::Word(word) => word.into(),
        Value::List(items) => items.into_iter().map(to_js).collect::<Array>().into(),
        Value::Record(keys) => {
            let object = Object::new();
            keys.into_iter().for_each(|(key, value)| _ = Reflect::set(&object, &key.into(), &to_js(value)));
            object.into()
        }
    }
}
