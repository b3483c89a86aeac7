use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use jostle::World;

use crate::base::blocking::may_block;
use crate::base::error::Error;
use crate::base::lock::lock;
use crate::base::options::RoomOptions;
use crate::pool::actor::Actor;
use crate::pool::scheduler::{AnyRoom, Scheduler};
use crate::room::Room;
use crate::tick::rules::Rules;
use crate::tick::runner::Runner;

/// Threads that any number of [`Room`]s share. A clone is another handle to the same host.
///
/// Small rooms run side by side, and a large one spreads its step over idle cores, unless its world has
/// [threads of its own](jostle::WorldBuilder::threads). If a room holds a thread up, another is started for the rest.
/// They end once the host and all its rooms are dropped.
///
/// ```
/// use jostle::World;
/// use jostle_server::{Host, RoomOptions, Status};
///
/// let host = Host::new()?;
/// let lobby = host.open(World::builder().build()?, (), RoomOptions::default());
/// let arena = host.open(World::builder().tick_rate(120).build()?, (), RoomOptions::default());
///
/// host.shutdown()?;
/// assert_eq!([lobby.stats().status, arena.stats().status], [Status::Stopped; 2]);
/// # Ok::<(), jostle_server::Error>(())
/// ```
#[derive(Clone)]
pub struct Host {
    scheduler: Arc<Scheduler>,
    registry: Arc<Mutex<Registry>>,
}

#[derive(Default)]
struct Registry {
    rooms: Vec<Weak<dyn AnyRoom>>,
    closed: bool,
}

impl Host {
    /// Starts a thread for each core.
    ///
    /// # Errors
    /// If the threads cannot start.
    pub fn new() -> Result<Self, Error> {
        Self::with_threads(0)
    }

    /// Starts this many threads, or with 0 one for each core. One more keeps time, and mostly sleeps.
    ///
    /// # Errors
    /// If the threads cannot start.
    pub fn with_threads(threads: usize) -> Result<Self, Error> {
        Ok(Self { scheduler: Arc::new(Scheduler::start(threads)?), registry: Arc::default() })
    }

    /// Starts running a world. Its spans go inside the current one, so open it in a span that names it.
    ///
    /// On a host that has shut down, the room is stopped from the start.
    pub fn open<R: Rules>(&self, world: World, rules: R, options: RoomOptions) -> Room<R> {
        let mut runner = Runner::new(world, rules, options, self.scheduler.helpers());
        let mut registry = lock(&self.registry);
        if registry.closed {
            runner.end(Error::Stopped);
        }
        let actor = Actor::start(runner, Arc::clone(&self.scheduler));
        registry.rooms.retain(|room| room.strong_count() > 0);
        registry.rooms.push(Arc::<Actor<R>>::downgrade(&actor));
        Room::new(actor, options.queue)
    }

    /// Stops every room, each after the calls that it was already sent, and waits for that. Their worlds can
    /// still be [salvaged](Room::salvage).
    ///
    /// # Errors
    /// [`Error::WouldDeadlock`], in rules or a callback.
    pub fn shutdown(&self) -> Result<(), Error> {
        may_block()?;
        let mut registry = lock(&self.registry);
        registry.closed = true;
        let rooms: Vec<_> = registry.rooms.iter().filter_map(Weak::upgrade).collect();
        drop(registry);
        // All are told before any is waited for, so that one that hangs keeps no other running.
        let (sender, stops) = crossbeam_channel::unbounded();
        for room in rooms {
            let sender = sender.clone();
            room.stop().then(move |stop| _ = sender.send(stop));
        }
        drop(sender);
        stops.into_iter().collect()
    }
}

impl<R: Rules> Room<R> {
    /// Starts running a world, on a [`Host`] of its own and with the default options.
    ///
    /// # Errors
    /// If the threads cannot start.
    pub fn open(world: World, rules: R) -> Result<Self, Error> {
        Ok(Host::new()?.open(world, rules, RoomOptions::default()))
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("threads", &self.scheduler.threads()).finish_non_exhaustive()
    }
}
