//! Changing a world between steps. Each edit checks all that it was given before it changes anything.

use jostle_math::{Aabb, DVec2, Length, Side, Vector, Xy};

use super::core::World;
use crate::body::{Body, Properties};
use crate::command::Command;
use crate::error::Error;
use crate::geometry::{Displacement, Shape};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits::{self, MAX_MOVE};
use crate::settings::Settings;
use crate::store::{Place, Record};
use crate::util::compact::CompactSort;

impl World {
    /// Adds a body. If it is inside another, the next step pushes it out.
    ///
    /// # Errors
    /// If a property is out of range or does not suit the kind, or names a body that does not exist.
    pub fn spawn(&mut self, body: Body) -> Result<BodyId, Error> {
        let id = self.state.next_id;
        let record = self.admit(id, &body)?;
        self.state.next_id = id.next();
        self.index.spawn_order.push(id, self.len());
        self.space_mut().insert(record);
        self.note(Command::Spawn { body });
        Ok(id)
    }

    /// Removes a body, or empties a [cell](BodyId::cell). Its contacts end in the next step.
    ///
    /// # Errors
    /// If it does not exist.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let place = self.place(id)?;
        if let Some(cell) = id.cell() {
            return self.set_cell(cell.grid, cell.at, None);
        }
        self.space_mut().remove(place);
        self.state.dropping.remove(&id);
        self.note(Command::Remove { body: id });
        Ok(())
    }

    /// Changes any of a body's properties, its kind included. A body that turns static stops.
    ///
    /// ```
    /// # let mut world = jostle::World::builder().build()?;
    /// # let hero = world.spawn(jostle::Body::dynamic([0, 0], [1, 1]))?;
    /// world.set(hero, |body| body.gravity_scale = 0.5)?;
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it does not exist or is a cell, or would chase, ignore or attach itself, or as for [`spawn`](Self::spawn).
    pub fn set(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        let (place, before) = (self.place_of_spawned(id, "set")?, self.body(id)?.to_body());
        let mut body = before;
        change(&mut body);
        if body.kind == Kind::Static && body.velocity == before.velocity {
            body.velocity = DVec2::ZERO;
        }
        let aabb = limits::placed(body.min, limits::size(body.size)?)?;
        let from = self.state.bodies.at(place).aabb;
        let shift = if aabb.size() == from.size() { aabb.min - from.min } else { Vector::ZERO };
        self.check_followers(id, shift)?;
        let mut record = self.admit(id, &body)?;
        let old = self.space_mut().remove(place);
        if (record.aabb, record.kind) == (old.aabb, old.kind) {
            let arriving = old.arriving && record.velocity == old.velocity;
            record = Record { wanted: old.wanted, lent: old.lent, moved: old.moved, arriving, ..record };
        } else {
            self.state.forget_way_of(id);
        }
        self.space_mut().insert(record);
        self.teleport_followers(id, shift);
        self.note(Command::Set { body: id, to: body });
        Ok(())
    }

    /// Sets a body's velocity.
    ///
    /// # Errors
    /// If it does not exist or is static, or the velocity is over 1,000 units a tick.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Xy) -> Result<(), Error> {
        self.set_velocity_parts(id, velocity.to_dvec2().to_array().map(Some))
    }

    /// Sets a body's velocity along x, and leaves y to gravity.
    ///
    /// # Errors
    /// As for [`set_velocity`](Self::set_velocity).
    pub fn set_velocity_x(&mut self, id: BodyId, speed: impl Into<f64>) -> Result<(), Error> {
        self.set_velocity_parts(id, [Some(speed.into()), None])
    }

    /// Sets a body's velocity along y, as for a jump.
    ///
    /// # Errors
    /// As for [`set_velocity`](Self::set_velocity).
    pub fn set_velocity_y(&mut self, id: BodyId, speed: impl Into<f64>) -> Result<(), Error> {
        self.set_velocity_parts(id, [None, Some(speed.into())])
    }

    pub(super) fn set_velocity_parts(&mut self, id: BodyId, [x, y]: [Option<f64>; 2]) -> Result<(), Error> {
        let place = self.place(id)?;
        let old = self.state.bodies.at(place).velocity;
        self.drive(place, DVec2::new(x.unwrap_or(old.x), y.unwrap_or(old.y)), false)?;
        self.note(Command::SetVelocity { body: id, velocity: [x, y] });
        Ok(())
    }

    /// Adds `impulse` over its mass to a dynamic body's velocity.
    ///
    /// # Errors
    /// If it does not exist or is not dynamic, or would go over 1,000 units a tick.
    pub fn impulse(&mut self, id: BodyId, impulse: impl Xy) -> Result<(), Error> {
        let place = self.place_of_kind(id, Kind::Dynamic, "impulse")?;
        let impulse = limits::pair("impulse", impulse.to_dvec2(), f64::MIN, f64::MAX)?;
        let Record { velocity, mass, .. } = self.state.bodies.at(place);
        self.drive(place, velocity + impulse / mass, false)?;
        self.note(Command::Impulse { body: id, impulse });
        Ok(())
    }

    /// Puts a body of any kind at `min`. It meets nothing on the way, and takes along only what is attached to it.
    ///
    /// # Errors
    /// If it does not exist or is a cell, or the place is out of range.
    pub fn teleport(&mut self, id: BodyId, min: impl Xy) -> Result<(), Error> {
        let (place, min) = (self.place_of_spawned(id, "teleport")?, min.to_dvec2());
        let from = self.state.bodies.at(place).aabb;
        let aabb = limits::placed(min, from.size())?;
        self.check_followers(id, aabb.min - from.min)?;
        match self.space_mut().wake_at(place) {
            Some(mover) => self.put(mover, aabb),
            None => self.reshape(place, aabb),
        }
        self.teleport_followers(id, aabb.min - from.min);
        self.note(Command::Teleport { body: id, min });
        Ok(())
    }

    /// Sends a kinematic body to `min`. It gets there in the next step, exactly, and stops.
    ///
    /// # Errors
    /// If it does not exist or is not kinematic, or the place is over 1,000 units away on an axis.
    pub fn move_to(&mut self, id: BodyId, min: impl Xy) -> Result<(), Error> {
        let place = self.place_of_kind(id, Kind::Kinematic, "move_to")?;
        let (from, min) = (self.state.bodies.at(place).aabb, min.to_dvec2());
        let travel = limits::placed(min, from.size())?.min - from.min;
        limits::pair("the distance to move", travel.to_dvec2(), -MAX_MOVE.to_f64(), MAX_MOVE.to_f64())?;
        self.drive(place, self.state.settings.velocity(travel), true)?;
        self.note(Command::MoveTo { body: id, min });
        Ok(())
    }

    /// Resizes a body. Its `anchor` side stays put, and it stays centred along that side.
    ///
    /// # Errors
    /// [`Error::NoRoom`] if it would grow into a blocking body, as when standing up under a low roof, or through a
    /// one-way face. Also if it does not exist or is a cell, or the size is out of range.
    pub fn resize(&mut self, id: BodyId, size: impl Xy, anchor: Side) -> Result<(), Error> {
        let asked = size.to_dvec2();
        let (place, size) = (self.place_of_spawned(id, "resize")?, limits::size(asked)?);
        let bodies = &self.state.bodies;
        let old = bodies.at(place);
        let shrinkage = old.aabb.size() - size;
        let mut min = old.aabb.min + shrinkage / 2;
        let axis = anchor.axis();
        min[axis] = if anchor.is_positive() { old.aabb.max[axis] - size[axis] } else { old.aabb.min[axis] };
        let new = Record { aabb: limits::in_range(Aabb { min, max: min + size })?, ..old };

        let mut blockers = Vec::new();
        self.space().search(bodies.noticed_by(&new), new.aabb, |_, other| {
            let [before, after, its] = [&old, &new, other].map(|record| record.shape(&bodies.properties));
            if before.grows_into(after, its) && new.blocks(other, &bodies.properties) {
                blockers.push((other.aabb, other.id));
            }
        });
        if let Some((_, blocker)) = blockers.into_iter().min() {
            return Err(Error::NoRoom { blocker });
        }
        self.reshape(place, new.aabb);
        self.note(Command::Resize { body: id, size: asked, anchor });
        Ok(())
    }

    /// Lets a dynamic body fall through the one-way bodies that it stands on, and returns whether it did.
    /// If it also stands on something solid, or on nothing, nothing happens.
    ///
    /// # Errors
    /// If it does not exist, or is not dynamic.
    pub fn drop_through(&mut self, id: BodyId) -> Result<bool, Error> {
        let place = self.place_of_kind(id, Kind::Dynamic, "drop_through")?;
        let (bodies, settings) = (&self.state.bodies, self.state.settings);
        let record = bodies.at(place);
        let Some(down) = bodies.properties[record.property_key].down(&settings) else { return Ok(false) };
        let contacts = self.body(id)?.contacts().into_iter().filter(|contact| contact.side == down);
        let mut floors: Vec<_> = contacts.filter_map(|contact| self.space().get(contact.other)).collect();
        if floors.is_empty() || floors.iter().any(|floor| floor.shape(&bodies.properties).is_solid()) {
            return Ok(false);
        }

        // One step into them, it is no longer wholly beyond their faces. The step sees to one that sinks.
        let gap = |floor: &Record| Shape::solid(record.aabb).gap(down, floor.shape(&bodies.properties));
        let shift =
            Vector::towards(down, floors.iter().map(gap).fold(Length::ZERO, Length::max) + Length::STEP);
        let aabb = limits::in_range(record.aabb.shifted(shift))?;
        self.check_followers(id, shift)?;
        let (table, along, mut velocity) = (&bodies.properties, down.axis().other(), record.velocity);
        floors.order_by(|a, b| a.canonical_order(b, table));
        let (own, its) = (&table[record.property_key], &table[floors[0].property_key]);
        if own.inherit && its.is_carrier() {
            let lent = floors[0].wall_speed(along, table, &settings) + its.surface_speed(along);
            velocity[along] = own.sped_up(velocity[along], lent, &settings);
        }
        // One that is walking down stairs keeps its speed of descent, or it would come out above them again.
        for slant in floors.iter().filter_map(|floor| Shape::solid(aabb).slant(floor.shape(table))) {
            let descent = -velocity.dot(slant.inward(along).normal()) * slant.steepness(down.axis());
            if descent > 0.0 && descent > velocity.dot(down.normal()) {
                velocity[down.axis()] = settings.limited(descent * down.normal()[down.axis()]);
            }
        }
        let mut space = self.space_mut();
        if let Some(mover) = space.wake_at(place) {
            space.movers[mover as usize].velocity = velocity;
            space.relocate(mover, aabb);
        }
        self.teleport_followers(id, shift);
        self.note(Command::DropThrough { body: id });
        Ok(true)
    }

    /// Changes gravity, and with it the default [`down`](field@Body::down).
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_gravity(&mut self, gravity: impl Xy) -> Result<(), Error> {
        let Settings { tick_rate, bounds, .. } = self.state.settings;
        self.state.settings = Settings::new(gravity.to_dvec2(), tick_rate, bounds)?;
        self.space_mut().wake_all();
        self.note(Command::SetGravity { gravity: self.gravity() });
        Ok(())
    }

    /// The box, velocity, mass and properties in a description, if the body `id` may have them.
    pub(super) fn check(&self, id: BodyId, body: &Body) -> Result<(Aabb, DVec2, f64, Properties), Error> {
        let settings = &self.state.settings;
        let aabb = limits::placed(body.min, limits::size(body.size)?)?;
        let velocity = settings.checked_velocity("velocity", body.velocity)?;
        let mass = limits::mass(body.mass)?;
        let properties = Properties::of(body, settings)?;
        if body.kind == Kind::Static && velocity != DVec2::ZERO {
            return Err(Error::WrongKind { name: "velocity", kind: body.kind });
        }
        for (name, other) in properties.others() {
            self.place(other)?;
            if other == id {
                return Err(Error::Itself { name });
            }
        }
        Ok((aabb, velocity, mass, properties))
    }

    /// Checks a description, and only then takes a share of its properties.
    pub(super) fn admit(&mut self, id: BodyId, body: &Body) -> Result<Record, Error> {
        let (aabb, velocity, mass, properties) = self.check(id, body)?;
        Ok(Record {
            aabb,
            velocity,
            mass,
            wanted: Displacement::ZERO,
            lent: Displacement::ZERO,
            moved: Displacement::ZERO,
            id,
            user: body.user,
            property_key: self.state.bodies.properties.acquire(properties),
            kind: body.kind,
            unsettled: false,
            arriving: false,
        })
    }

    fn place_of_spawned(&self, id: BodyId, name: &'static str) -> Result<Place, Error> {
        self.place(id).and_then(|place| if id.is_cell() { Err(Error::OnCell { name }) } else { Ok(place) })
    }

    pub(super) fn place_of_kind(&self, id: BodyId, wanted: Kind, name: &'static str) -> Result<Place, Error> {
        let place = self.place(id)?;
        let kind = self.state.bodies.at(place).kind;
        if kind == wanted { Ok(place) } else { Err(Error::WrongKind { name, kind }) }
    }

    /// The velocity, if the body can be given it.
    #[inline]
    pub(super) fn checked_drive(&self, place: Place, velocity: DVec2) -> Result<DVec2, Error> {
        let velocity = self.state.settings.checked_velocity("velocity", velocity)?;
        match place {
            Place::Static(_) => Err(Error::WrongKind { name: "velocity", kind: Kind::Static }),
            _ => Ok(velocity),
        }
    }

    fn drive(&mut self, place: Place, velocity: DVec2, arriving: bool) -> Result<(), Error> {
        let velocity = self.checked_drive(place, velocity)?;
        let mut space = self.space_mut();
        // Games set an idle character's velocity on every tick, which need not wake what it stands on.
        if matches!(place, Place::Asleep(_)) && space.at(place).velocity == velocity && !arriving {
            return Ok(());
        }
        if let Some(mover) = space.wake_at(place) {
            let record = &mut space.movers[mover as usize];
            (record.velocity, record.arriving) = (velocity, arriving);
        }
        Ok(())
    }

    /// Refuses a `shift` of a body that would take what is attached to it out of range.
    pub(super) fn check_followers(&self, id: BodyId, shift: Vector) -> Result<(), Error> {
        let shifted = |mover: u32| self.state.bodies.movers[mover as usize].aabb.shifted(shift);
        self.index.followers(id).into_iter().try_for_each(|mover| limits::in_range(shifted(mover)).map(drop))
    }

    fn teleport_followers(&mut self, id: BodyId, shift: Vector) {
        if shift != Vector::ZERO {
            for mover in self.index.followers(id) {
                self.put(mover, self.state.bodies.movers[mover as usize].aabb.shifted(shift));
            }
        }
    }

    /// Has a mover start afresh in another place.
    fn put(&mut self, mover: u32, aabb: Aabb) {
        let mut space = self.space_mut();
        let record = &mut space.movers[mover as usize];
        (record.wanted, record.lent, record.moved) = Default::default();
        if std::mem::take(&mut record.arriving) {
            record.velocity = DVec2::ZERO;
        }
        space.relocate(mover, aabb);
        let record = space.movers[mover as usize];
        space.unsettle_around(&record);
        self.state.forget_way_of(record.id);
    }

    fn reshape(&mut self, place: Place, aabb: Aabb) {
        let record = self.space_mut().take(place);
        self.space_mut().insert(Record { aabb, ..record });
    }
}
