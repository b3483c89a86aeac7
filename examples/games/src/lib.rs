//! The rules of three games, with no window: each takes one tick's input and steps its world.
//!
//! None has any collision code. To play them:
//!
//! ```sh
//! cargo run --release -p jostle-games -- platformer
//! cargo run --release -p jostle-games -- horde
//! cargo run --release -p jostle-games -- mine
//! ```

mod canvas;
pub mod horde;
pub mod mine;
pub mod platformer;

pub use canvas::Canvas;

/// Runs each recipe of the guide as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
