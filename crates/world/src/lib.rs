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
//! Start at [`World`]; [`Body`] lists all that a body can be. Units and the direction of y are yours.
//! To save, rewind and replay, see [`World::snapshot`], [`Checkpoint`], [`Filter::as_of`] and [`Replay`].
//!
//! Pairs of numbers go in as [anything with two coordinates](Xy), and come out as glam 0.34's [`DVec2`].

#![warn(clippy::missing_errors_doc, clippy::return_self_not_must_use)]

mod bits;
mod body;
mod body_ref;
mod builder;
mod checkpoint;
mod command;
mod crew;
mod diff;
mod edit;
mod error;
mod event;
mod file;
mod float;
mod history;
mod id;
mod journal;
mod limits;
mod move_now;
mod nudge;
mod past;
mod path;
mod profile;
mod quad;
mod query;
mod replay;
mod settings;
mod snapshot;
mod solver;
mod sort;
mod state;
mod step;
mod store;
mod union_find;
mod walks;
mod world;

pub use body::{Body, Chase, Kind, Target};
pub use body_ref::{BodyRef, Contact};
pub use builder::WorldBuilder;
pub use checkpoint::Checkpoint;
pub use command::{Answer, Command};
pub use diff::Difference;
pub use error::Error;
pub use event::{Event, EventKind, Events};
pub use file::{FileKind, Flaw};
pub use id::{BodyId, Tick};
pub use jostle_math::{self as math, Aabb, Axis, DVec2, Length, Side, Sides, Vector, Xy};
pub use journal::STEP_VERSION;
pub use move_now::Move;
pub use profile::Profile;
pub use query::{Filter, Hit};
pub use replay::Replay;
pub use world::World;
