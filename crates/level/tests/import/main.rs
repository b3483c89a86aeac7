//! Imports of small files, each written out by its test.

mod auto;
mod bad_input;
mod grids;
mod ldtk;
mod marks;
mod memory;
mod merging;
mod outlines;
mod picking;
mod random_outlines;
mod roles;
mod selector_files;
mod slope_tiles;
mod spawning;
mod support;
mod tiled;
mod worlds;
