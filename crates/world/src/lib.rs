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
//! assert_eq!(world.events()[0].kind, jostle::EventKind::Begin);
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! Start at [`World`]; [`Body`] lists all that a body can be. Units and the direction of y are yours.

mod body;
mod body_ref;
mod builder;
mod command;
mod crew;
mod edit;
mod error;
mod event;
mod float;
mod id;
mod limits;
mod move_now;
mod nudge;
mod path;
mod profile;
mod query;
mod settings;
mod solver;
mod sort;
mod state;
mod step;
mod store;
mod union_find;
mod world;

pub use body::{Body, Chase, Kind, Target};
pub use body_ref::{BodyRef, Contact};
pub use builder::WorldBuilder;
pub use command::{Answer, Command};
pub use error::Error;
pub use event::{Event, EventKind};
pub use id::{BodyId, Tick};
pub use jostle_math::{self as math, Aabb, Axis, DVec2, Length, Side, Sides, Vec2, Vector, Xy};
pub use move_now::Moved;
pub use profile::Profile;
pub use query::{Filter, Hit};
pub use world::World;
