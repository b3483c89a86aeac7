//! Reads [Tiled](https://www.mapeditor.org) maps and [LDtk](https://ldtk.io) projects as boxes and slopes.
//!
//! An [`Import`] says, through [`Selector`]s, which parts of a file are solid, one-way, sensors or
//! spawn points. Reading a file with it gives a [`Level`]. Units are pixels and y points down.
//! Images are never opened. [`Level::spawn`] puts a level into a [`jostle::World`]. With
//! [`Import::grid`], its tile layers become tile grids there.
//!
//! ```
//! use jostle_level::{Import, Selector};
//!
//! let level = Import::new()
//!     .one_way(Selector::class("plank"))
//!     .spawn(Selector::name("hero"))
//!     .read("tests/fixtures/cave.tmx")?;
//!
//! // No solids were asked for, so the layer that is plainly solid was picked.
//! assert_eq!(level.picked(), [Selector::layer("Ground")]);
//! assert_eq!(level.spawn_points()[0].position.to_array(), [24.0, 48.0]);
//! for piece in level.pieces() {
//!     println!("{:?} at {:?}, {:?} in size", piece.role, piece.min, piece.size);
//! }
//! # Ok::<(), jostle_level::Error>(())
//! ```

// Each module uses only those before it: `base`, `map`, `formats`, `output`, `outline`, `select`, `convert`, `import`.
mod base;
mod convert;
mod formats;
mod import;
mod map;
mod outline;
mod output;
mod select;

pub use base::error::Error;
pub use base::selector::{ParseSelectorError, Selector};
pub use base::tile_slope::{TileSlope, TileSlopeError};
pub use formats::detect::is_map;
pub use import::Import;
pub use import::flags::FlagsError;
pub use map::geometry::ShapeKind;
pub use output::grid::Grid;
pub use output::hint::{Hint, Needs};
pub use output::level::{Level, Piece, Role, SpawnPoint};
pub use output::scatter::ScatterError;
pub use output::skipped::Skipped;
pub use output::source::Source;
pub use output::spawn::Spawned;
/// The value of a custom property.
pub use serde_json::Value;

/// Runs the examples of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
