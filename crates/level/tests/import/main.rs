//! Imports of small files, each written out by its test.

mod bad_input;
mod ldtk;
mod memory;
mod merging;
mod picking;
mod roles;
mod spawning;
mod support;
mod tiled;
