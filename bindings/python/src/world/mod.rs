//! A world that Python's threads take turns at.

mod bodies;
mod bulk;
mod grids;
mod persist;
mod queries;

use std::process;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jostle::{Aabb, Event};
use jostle_bindings::{Slot, event_kinds, options};
pub(crate) use persist::Checkpoint;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::convert::{Any, Keywords, Result};
use crate::rows::{Row, Tuple, Xy, tuples};

#[pyclass(frozen, module = "jostle._native")]
pub(crate) struct World(Mutex<Held>);

struct Held {
    slot: Slot,
    /// The process that started its threads. One that is forked from that has none of them.
    process: u32,
}

impl From<Slot> for World {
    fn from(slot: Slot) -> Self {
        Self(Mutex::new(Held { slot, process: process::id() }))
    }
}

impl World {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, Held> {
        self.0.lock_py_attached(py).unwrap_or_else(|poisoned| self.recover(poisoned))
    }

    /// Does long work while other Python threads run.
    fn detached<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Held) -> T + Send) -> T {
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(|poisoned| self.recover(poisoned))))
    }

    /// A panic may have left the world half changed, so it is closed.
    fn recover<'a>(&self, poisoned: PoisonError<MutexGuard<'a, Held>>) -> MutexGuard<'a, Held> {
        let mut held = poisoned.into_inner();
        held.slot = Slot::CLOSED;
        self.0.clear_poison();
        held
    }

    fn read<T>(&self, py: Python<'_>, read: impl FnOnce(&jostle::World) -> Result<T>) -> Result<T> {
        read(self.lock(py).slot.world()?)
    }

    fn edit<T>(&self, py: Python<'_>, edit: impl FnOnce(&mut jostle::World) -> Result<T>) -> Result<T> {
        edit(self.lock(py).slot.world_mut()?)
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(options: Keywords) -> Result<Self> {
        Ok(Slot::from(options::new_world(&options.0)?.build()?).into())
    }

    fn close(&self, py: Python<'_>) {
        self.lock(py).slot = Slot::CLOSED;
    }

    fn is_closed(&self, py: Python<'_>) -> bool {
        self.lock(py).slot.is_closed()
    }

    fn step(&self, py: Python<'_>, threads: usize) -> Result {
        self.detached(py, |held| {
            let world = held.slot.world_mut()?;
            if threads > 1 && held.process != process::id() {
                world.set_threads(threads)?;
                held.process = process::id();
            }
            world.step();
            Ok(())
        })
    }

    fn events(&self, py: Python<'_>, kinds: Vec<Any>) -> Result<Vec<Tuple<Event>>> {
        let is_wanted = event_kinds(&Vec::from_iter(kinds.into_iter().map(|kind| kind.0)))?;
        self.read(py, |world| Ok(tuples(world.events().filter(|event| is_wanted(event.kind)))))
    }

    fn tick(&self, py: Python<'_>) -> Result<u64> {
        self.read(py, |world| Ok(world.tick().0))
    }

    fn tick_rate(&self, py: Python<'_>) -> Result<f64> {
        self.read(py, |world| Ok(world.tick_rate()))
    }

    fn len(&self, py: Python<'_>) -> Result<usize> {
        self.read(py, |world| Ok(world.len()))
    }

    fn awake(&self, py: Python<'_>) -> Result<usize> {
        self.read(py, |world| Ok(world.awake()))
    }

    fn hash(&self, py: Python<'_>) -> Result<u64> {
        self.read(py, |world| Ok(world.hash()))
    }

    fn gravity(&self, py: Python<'_>) -> Result<Xy> {
        self.read(py, |world| Ok(world.gravity().into()))
    }

    fn set_gravity(&self, py: Python<'_>, gravity: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.set_gravity(gravity)?))
    }

    fn down(&self, py: Python<'_>) -> Result<Option<&'static str>> {
        self.read(py, |world| Ok(world.down().map(jostle::Side::as_str)))
    }

    fn bounds(&self, py: Python<'_>) -> Result<Option<Tuple<Aabb>>> {
        self.read(py, |world| Ok(world.bounds().map(Row::tuple)))
    }

    fn set_sleep(&self, py: Python<'_>, sleep: bool) -> Result {
        self.lock(py).slot.world_mut()?.set_sleep(sleep);
        Ok(())
    }

    fn set_threads(&self, py: Python<'_>, threads: usize) -> Result {
        self.edit(py, |world| Ok(world.set_threads(threads)?))
    }

    fn profile(&self, py: Python<'_>) -> Result<Vec<(&'static str, f64)>> {
        self.read(py, |world| {
            Ok(world.profile().phases().map(|(name, time)| (name, time.as_secs_f64())).collect())
        })
    }

    fn suspend_region(&self, py: Python<'_>, min: [f64; 2], size: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.suspend_region(min, size)?))
    }

    fn resume_region(&self, py: Python<'_>, min: [f64; 2], size: [f64; 2]) -> Result {
        self.edit(py, |world| Ok(world.resume_region(min, size)?))
    }

    fn suspended_region(&self, py: Python<'_>) -> Result<Vec<Tuple<Aabb>>> {
        self.read(py, |world| Ok(tuples(world.suspended_region().iter().copied())))
    }
}
