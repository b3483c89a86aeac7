//! Reading and editing one body.

use jostle::{BodyRef, Command, Contact, Error, Move, Side};
use jostle_bindings::{Property, Reading, body_id, changed, new_body, side};
use pyo3::prelude::*;

use super::World;
use crate::convert::{Any, Keywords, Result};
use crate::rows::{Row, Tuple, Xy, tuples};

impl World {
    fn look<T>(&self, py: Python<'_>, id: u64, look: impl FnOnce(BodyRef<'_>) -> T) -> Result<T> {
        self.read(py, |world| Ok(look(world.body(body_id(id)?)?)))
    }
}

#[pymethods]
impl World {
    fn spawn(&self, py: Python<'_>, properties: Keywords) -> Result<u64> {
        self.edit(py, |world| Ok(world.spawn(new_body(&properties.0)?)?.get()))
    }

    fn remove(&self, py: Python<'_>, id: u64) -> Result {
        self.edit(py, |world| Ok(world.remove(body_id(id)?)?))
    }

    fn contains(&self, py: Python<'_>, id: u64) -> Result<bool> {
        self.read(py, |world| Ok(body_id(id).is_ok_and(|id| world.contains(id))))
    }

    fn get(&self, py: Python<'_>, id: u64, name: &str) -> Result<Any> {
        let property = Property::named(name)?;
        self.look(py, id, |body| Any((property.get)(&body.to_body())))
    }

    fn set(&self, py: Python<'_>, id: u64, changes: Keywords) -> Result {
        self.edit(py, |world| {
            let to = changed(world.body(body_id(id)?)?.to_body(), &changes.0)?;
            Ok(world.set(body_id(id)?, |body| *body = to)?)
        })
    }

    fn pair(&self, py: Python<'_>, id: u64, name: &str) -> Result<Xy> {
        let reading = Reading::named(name)?;
        self.look(py, id, |body| reading.of(body).into())
    }

    fn touching(&self, py: Python<'_>, id: u64) -> Result<Vec<&'static str>> {
        self.look(py, id, |body| body.touching().iter().map(Side::as_str).collect())
    }

    fn is_grounded(&self, py: Python<'_>, id: u64) -> Result<bool> {
        self.look(py, id, |body| body.is_grounded())
    }

    fn is_suspended(&self, py: Python<'_>, id: u64) -> Result<bool> {
        self.look(py, id, |body| body.is_suspended())
    }

    fn contacts(&self, py: Python<'_>, id: u64) -> Result<Vec<Tuple<Contact>>> {
        self.look(py, id, |body| tuples(body.contacts()))
    }

    fn set_velocity(&self, py: Python<'_>, id: u64, velocity: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.set_velocity(body_id(id)?, velocity)?))
    }

    fn set_speed(&self, py: Python<'_>, id: u64, axis: usize, speed: f64) -> Result {
        let velocity = [0, 1].map(|it| (it == axis).then_some(speed));
        self.edit(py, |world| {
            Ok(world.apply(Command::SetVelocity { body: body_id(id)?, velocity }).map(drop)?)
        })
    }

    fn impulse(&self, py: Python<'_>, id: u64, impulse: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.impulse(body_id(id)?, impulse)?))
    }

    fn teleport(&self, py: Python<'_>, id: u64, min: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.teleport(body_id(id)?, min)?))
    }

    fn teleport_center(&self, py: Python<'_>, id: u64, center: [f64; 2]) -> Result {
        self.edit(py, |world| {
            let min = world.body(body_id(id)?)?.to_body().center(center).min;
            Ok(world.teleport(body_id(id)?, min)?)
        })
    }

    fn move_to(&self, py: Python<'_>, id: u64, min: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.move_to(body_id(id)?, min)?))
    }

    fn move_by(&self, py: Python<'_>, id: u64, by: [f64; 2]) -> Result<Tuple<Move>> {
        self.edit(py, |world| Ok(world.move_by(body_id(id)?, by)?.tuple()))
    }

    fn test_move(&self, py: Python<'_>, id: u64, by: [f64; 2]) -> Result<Tuple<Move>> {
        self.read(py, |world| Ok(world.test_move(body_id(id)?, by)?.tuple()))
    }

    fn resize(&self, py: Python<'_>, id: u64, size: [f64; 2], anchor: Any) -> Result<bool> {
        self.edit(py, |world| match world.resize(body_id(id)?, size, side(&anchor.0, "anchor")?) {
            Err(Error::NoRoom { .. }) => Ok(false),
            outcome => Ok(outcome.map(|()| true)?),
        })
    }

    fn drop_through(&self, py: Python<'_>, id: u64) -> Result<bool> {
        self.edit(py, |world| Ok(world.drop_through(body_id(id)?)?))
    }
}
