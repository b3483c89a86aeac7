//! A uniform grid over boxes: which pairs meet, and what lies in an area or along a path.
//!
//! There is no cell size to pick. Boxes of about the same width and height share a *layer* whose cells
//! fit them, and a layer's cells wrap around a table as large as its population. So specks beside
//! mountains, long thin floors and far-flung clusters all cost time and memory in step with their number.
//!
//! ```
//! use jostle_broadphase::Grid;
//! use jostle_math::Aabb;
//!
//! let mut grid = Grid::new();
//! grid.insert(0, Aabb::from_min([-5e5, -1.0], [1e6, 1.0])?);
//! grid.insert(1, Aabb::from_min([0, 0], [1, 1])?);
//! grid.insert(2, Aabb::from_min([0, 5], [1, 1])?);
//!
//! assert_eq!(grid.pairs().to_vec(), [[0, 1]]);
//! # Ok::<(), jostle_math::RangeError>(())
//! ```

#![warn(clippy::missing_errors_doc, clippy::return_self_not_must_use)]

mod buffer;
mod census;
mod grid;
mod layer;
mod pack;
mod pairs;
mod path;
mod sieve;
mod sweep;
mod table;
mod tag;
mod threads;
mod tier;

pub use grid::Grid;
pub use pairs::Pairs;
#[doc(hidden)]
pub use tag::Tag;
