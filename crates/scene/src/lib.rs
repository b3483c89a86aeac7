//! Scene files for [`jostle`] worlds: bodies with names, and a script of commands.
//!
//! ```
//! use jostle_scene::{Scene, json::Answer};
//!
//! let mut scene = Scene::parse(
//!     r#"{
//!         "format": 1,
//!         "gravity": [0, -10],
//!         "bodies": [
//!             {"name": "floor", "kind": "static", "min": [-5, -1], "size": [10, 1]},
//!             {"name": "crate", "min": [0, 0], "size": [1, 1]}
//!         ],
//!         "script": [{"tick": 1, "do": "point", "at": [0.5, 0.5]}]
//!     }"#,
//! )?;
//! assert_eq!(scene.step()?, [Answer::Bodies(vec!["crate".into()])]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Scene`] is a world and its [`Director`], which knows the names and what is left of the script. The
//! [`json`] module has the forms that files, logs and messages share, and [`stress`] builds the scenes that
//! the benchmarks run.

mod director;
mod error;
pub mod json;
mod load;
mod names;
mod scene;
mod script;
mod snapshot;
mod source;
pub mod stress;
mod waiting;
mod write;

pub use director::Director;
pub use error::{CommandError, LoadError, ScriptError};
pub use names::Names;
pub use scene::Scene;

/// The version of the scene file that this crate reads and writes.
const FORMAT: u64 = 1;

/// Runs the examples of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
