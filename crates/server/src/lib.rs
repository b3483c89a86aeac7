//! Runs [`jostle`] worlds at a fixed rate on a shared thread pool, behind channels. It needs no async
//! runtime, and suits any.
//!
//! ```
//! use jostle::{Body, Command, EventKind, World};
//! use jostle_server::Room;
//!
//! let mut world = World::builder().gravity([0, -30]).build()?;
//! world.spawn(Body::fixed([-50, -1], [100, 1]))?;
//! let room = Room::open(world, ())?;
//!
//! let mut events = room.events(64).wait()?;
//! room.apply(Command::Spawn { body: Body::dynamic([0.0, 0.1], [1, 1]).events() }).wait()?;
//! assert_eq!(events.recv()?.value[0].kind, EventKind::Begin);
//!
//! let (world, ()) = room.stop().wait()?;
//! assert_eq!(world.len(), 2);
//! # Ok::<(), jostle_server::Error>(())
//! ```
//!
//! A [`Room`] is a world and the game's [`Rules`]; a [`Host`] runs many. All that is asked of a room is a
//! [`Call`], which is answered exactly once.

mod actor;
mod agenda;
mod audience;
mod batch;
mod call;
mod engine;
mod error;
mod host;
mod options;
mod pace;
mod room;
mod rules;
mod scheduler;
mod state;
mod stats;
mod subscription;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use call::Call;
pub use error::Error;
pub use host::Host;
pub use options::RoomOptions;
pub use room::Room;
pub use rules::{Rules, RulesError};
pub use state::BodyState;
pub use stats::{Stats, Status};
pub use subscription::{Subscription, Update};

/// Poison says nothing here: a panic in the game's code is caught, and ends its room.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
