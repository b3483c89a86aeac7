//! jostle in a Bevy app. [`physics`] is the part to copy, and [`game`] uses it.

pub mod game;
pub mod physics;
