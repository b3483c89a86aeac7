//! Tile grids on their way to a client, as cells or as boxes.

mod boxes;
mod chunk;
mod seen;
mod terrain;
mod writer;

pub(crate) use seen::read_grids;
pub use seen::{SeenGrid, SeenKind};
pub use terrain::{Terrain, TerrainView};
pub(crate) use writer::GridWriter;
