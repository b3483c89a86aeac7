//! Many bodies in one call. Reading and steering them allocates nothing.

use jostle_math::{DVec2, Xy};

use super::body_ref::BodyRef;
use super::core::World;
use crate::body::Body;
use crate::error::Error;
use crate::id::BodyId;

impl World {
    /// Adds all of `bodies`, in order, or none. A recording has a [`spawn`](Self::spawn) for each.
    ///
    /// # Errors
    /// If `spawn` would refuse any in the world as it is now.
    pub fn spawn_many(&mut self, bodies: &[Body]) -> Result<Vec<BodyId>, Error> {
        for (index, body) in bodies.iter().enumerate() {
            self.check(self.state.next_id, body).map_err(|error| error.at(index))?;
        }
        bodies.iter().map(|&body| self.spawn(body)).collect()
    }

    /// Writes the [`min`](BodyRef::min) of each of `ids` to the same index of `out`.
    ///
    /// ```
    /// use jostle::{Body, World};
    ///
    /// let mut world = World::builder().tick_rate(1).build()?;
    /// let ids = [world.spawn(Body::dynamic([0, 0], [1, 1]))?, world.spawn(Body::dynamic([0, 5], [1, 1]))?];
    /// world.set_velocities(&ids, &[[1, 0], [2, 0]])?;
    /// world.step();
    ///
    /// let mut mins = [[0.0; 2]; 2];
    /// world.read_mins(&ids, &mut mins)?;
    /// assert_eq!(mins, [[1.0, 0.0], [2.0, 5.0]]);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two differ in length, or a body does not exist. Then `out` is written only up to that body.
    pub fn read_mins(&self, ids: &[BodyId], out: &mut [impl From<DVec2>]) -> Result<(), Error> {
        self.read_each(ids, out, BodyRef::min)
    }

    /// As [`read_mins`](Self::read_mins), for each [`center`](BodyRef::center).
    ///
    /// # Errors
    /// As for `read_mins`.
    pub fn read_centers(&self, ids: &[BodyId], out: &mut [impl From<DVec2>]) -> Result<(), Error> {
        self.read_each(ids, out, BodyRef::center)
    }

    /// As [`read_mins`](Self::read_mins), for each [`velocity`](BodyRef::velocity).
    ///
    /// # Errors
    /// As for `read_mins`.
    pub fn read_velocities(&self, ids: &[BodyId], out: &mut [impl From<DVec2>]) -> Result<(), Error> {
        self.read_each(ids, out, BodyRef::velocity)
    }

    /// Gives each of `ids` the velocity at the same index, in order. A recording has a
    /// [`set_velocity`](Self::set_velocity) for each.
    ///
    /// # Errors
    /// If the two differ in length, or `set_velocity` would refuse any. Then none is set.
    pub fn set_velocities(&mut self, ids: &[BodyId], velocities: &[impl Xy + Copy]) -> Result<(), Error> {
        check_lengths(ids, velocities)?;
        for (index, (&id, velocity)) in ids.iter().zip(velocities).enumerate() {
            let checked = self.place(id).and_then(|place| self.checked_drive(place, velocity.to_dvec2()));
            checked.map_err(|error| error.at(index))?;
        }
        ids.iter().zip(velocities).try_for_each(|(&id, &velocity)| self.set_velocity(id, velocity))
    }

    fn read_each<'a, T: From<DVec2>>(
        &'a self,
        ids: &[BodyId],
        out: &mut [T],
        read: impl Fn(BodyRef<'a>) -> DVec2,
    ) -> Result<(), Error> {
        check_lengths(ids, out)?;
        for (index, (&id, out)) in ids.iter().zip(out).enumerate() {
            *out = read(self.body(id).map_err(|error| error.at(index))?).into();
        }
        Ok(())
    }
}

fn check_lengths<T>(ids: &[BodyId], values: &[T]) -> Result<(), Error> {
    let (ids, values) = (ids.len(), values.len());
    if ids == values { Ok(()) } else { Err(Error::UnequalLengths { ids, values }) }
}
