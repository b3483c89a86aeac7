//! The JSON forms of bodies, commands, answers and events, which files, logs and messages share.
//!
//! They differ from the types of [`jostle`] in that a body is called by its name or its id: see [`Reference`].
//! Reading is strict about meaning (an unknown or repeated key is an error) and lenient about spelling (`60.0`
//! is 60, and `Static` is `static`).
//!
//! ```
//! use jostle_scene::json::Command;
//!
//! let text = r#"{"do": "set_velocity", "body": "hero", "velocity": [null, 12]}"#;
//! let jump: Command = serde_json::from_str(text)?;
//! assert_eq!(jump, Command::SetVelocity { body: "hero".into(), velocity: [None, Some(12.0)] });
//! # Ok::<(), serde_json::Error>(())
//! ```

mod answer;
mod arguments;
mod body;
mod bounds;
mod chase;
mod command;
mod cue;
mod form;
mod grid;
mod keys;
mod overloads;
mod reference;
mod report;

pub use answer::{Answer, Hit, Nearby};
pub use body::Body;
pub(crate) use bounds::Bounds;
pub use chase::{Chase, Target};
pub use command::{Command, Filter};
pub(crate) use cue::Cue;
pub(crate) use form::Form;
pub use grid::{Cell, Fill, Grid, GridReference};
pub(crate) use keys::Keys;
pub use reference::Reference;
pub use report::{BodyState, Event};
