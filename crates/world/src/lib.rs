//! A multithreaded, deterministic 2D physics world for axis-aligned boxes.
//!
//! Boxes never overlap, nothing tunnels, and every run gives the same bits on any number of threads.
//!
//! ```
//! use jostle::{Body, World};
//!
//! let mut world = World::builder().gravity([0.0, -30.0]).build()?;
//! world.spawn(Body::fixed([-50.0, -1.0], [100.0, 1.0]))?;
//! let hero = world.spawn(Body::dynamic([0.0, 5.0], [0.8, 1.6]).events())?;
//!
//! while !world.body(hero)?.is_grounded() {
//!     world.step();
//! }
//! assert_eq!(world.body(hero)?.min().y, 0.0);
//! assert!(world.events().any(|event| event.kind == jostle::EventKind::Begin));
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! Start at [`World`]; [`Body`] lists all that a body can be, and a [`TileGrid`] holds millions of tiles. Units and the
//! direction of y are yours.
//! To save, rewind and replay, see [`World::snapshot`], [`Checkpoint`], [`Filter::as_of`] and [`Replay`].
//!
//! Pairs of numbers go in as [anything with two coordinates](Xy), and come out as glam 0.34's [`DVec2`].

#![warn(clippy::missing_errors_doc, clippy::return_self_not_must_use)]

// Each module imports only from those in the lines above its own.
mod util;

mod id;
mod kind;

mod cell;

mod error;

mod limits;

mod geometry;

mod settings;

mod body;
mod event;

mod store;

mod query;
mod state;

mod command;
mod solver;

mod persist;
mod step;

mod world;

pub use body::{Body, Chase, Target};
pub use cell::{Cell, Fill, GridId};
pub use command::{Answer, Command};
pub use error::{Error, FileKind, Flaw};
pub use event::{Event, EventKind, Events};
pub use id::{BodyId, STEP_VERSION, Tick};
pub use jostle_math::{self as math, Aabb, Axis, DVec2, Length, Side, Sides, Slope, Vector, Xy};
pub use kind::Kind;
pub use persist::Difference;
pub use query::{Filter, Hit, Nearby};
pub use step::Profile;
pub use store::TileGrid;
pub use world::{BodyRef, Checkpoint, Contact, Move, Replay, World, WorldBuilder};
