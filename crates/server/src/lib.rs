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

// Each module uses only those before it: `base`, `channel`, `tick`, `pool`, `room`, `host`.
mod base;
mod channel;
mod host;
mod pool;
mod room;
mod tick;

pub use base::error::Error;
pub use base::options::RoomOptions;
pub use base::stats::{Stats, Status};
pub use channel::body_state::BodyState;
pub use channel::call::Call;
pub use channel::subscription::{Subscription, Update};
pub use host::Host;
pub use room::Room;
#[doc(hidden)]
pub use tick::batch::apply_or_roll_back;
pub use tick::rules::{Rules, RulesError};
