//! What a [`jostle`] server and its clients share: the messages, and the rules that move players. It does no
//! I/O, and builds for WebAssembly. `docs/protocol.md` gives every byte.
//!
//! A client sends [`Request`]s as JSON and [`Input`]s as bytes. It gets [`Notice`]s as JSON, and updates as
//! bytes, which an [`Encoder`] writes and a [`Replica`] reads:
//!
//! ```
//! use jostle::{Body, World};
//! use jostle_protocol::{Encoder, Replica, Seen};
//!
//! let mut world = World::builder().build()?;
//! world.spawn(Body::dynamic([0, 0], [1, 1]).velocity([60, 0]))?;
//!
//! let (mut encoder, mut replica) = (Encoder::default(), Replica::default());
//! for _ in 0..3 {
//!     world.step();
//!     let visible = world.bodies().map(|body| Seen::new(body, 0.25));
//!     replica.apply(&encoder.encode(world.tick(), None, visible))?;
//! }
//! assert_eq!(replica.bodies()[0].min, [12, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Tile grids reach the encoder through a [`Terrain`]. A [`Predictor`] shows a player's keys at once, and [`GameData`]
//! holds what the rules say of the room, its players and its bodies.

mod close;
mod data;
mod encoder;
mod forms;
mod grids;
mod input;
mod look;
mod movement;
mod player;
mod predict;
mod replica;
mod state;
mod text;
mod wire;

pub use close::Close;
pub use data::{DataChange, GameData, Subject};
pub use encoder::Encoder;
pub use grids::{SeenGrid, SeenKind, Terrain, TerrainView};
pub use input::{Input, TimedInput};
pub use look::Look;
pub use movement::Movement;
pub use player::{Player, PlayerId, Seat, Spectator};
pub use predict::{Drawn, Excerpt, ExcerptEncoder, Pilot, Ping, Predictor};
pub use replica::{Replica, Update};
pub use state::{Own, Seen};
pub use text::{Area, Join, Notice, Progress, Request, RoomStatus, Scrub, Watch, Welcome};
pub use wire::DecodeError;

/// The version of the protocol that this crate speaks.
pub const VERSION: u32 = 1;
