//! The messages and the built-in rules.

mod movement;
mod updates;
mod versions;
