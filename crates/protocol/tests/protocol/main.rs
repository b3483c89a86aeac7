//! The messages and the built-in rules.

mod grids;
mod movement;
mod updates;
mod versions;
