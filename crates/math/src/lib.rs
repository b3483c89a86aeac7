//! Exact geometry of axis-aligned boxes.
//!
//! Coordinates lie on a lattice of millionths, so "touching" is an equality and needs no epsilon,
//! and a box behaves the same a billion units from the origin as next to it.
//!
//! ```
//! use jostle_math::{Aabb, Side, Vector};
//!
//! let hero = Aabb::from_min([0.0, 2.0], [1.0, 1.0])?;
//! let floor = Aabb::from_center([0.0, -0.5], [10.0, 1.0])?;
//!
//! let impact = hero.sweep(floor, Vector::new([1.0, -4.0])?).unwrap();
//! assert_eq!((impact.fraction, impact.side), (0.5, Side::NegY));
//! # Ok::<(), jostle_math::RangeError>(())
//! ```

#![warn(clippy::missing_errors_doc, clippy::return_self_not_must_use)]

mod aabb;
mod collide;
mod lattice;
mod side;
mod slope;
mod xy;

pub use aabb::Aabb;
#[doc(hidden)]
pub use collide::Crossing;
pub use collide::{Impact, Push};
pub use glam::{DVec2, Vec2};
pub use lattice::{Length, RangeError, Vector};
pub use side::{Axis, ParseSideError, Side, Sides};
pub use slope::Slope;
pub use xy::Xy;
