//! Tile grids: static bodies that are worked out from their cells, and have no records of their own.

mod cells;
mod fills;
mod grid;
mod layout;
mod page;
mod palette;
mod rect;
mod search;
mod set;

pub use self::grid::TileGrid;
pub(crate) use self::page::{PAGE_CELLS, Page};
pub(crate) use self::rect::Rect;
pub(crate) use self::search::Tile;
pub(crate) use self::set::{Paint, Tiles};
