//! The messages and the built-in rules.

mod grids;
mod movement;
mod prediction;
mod updates;
mod versions;
