//! Where bodies live. Each is static, with a record or as a cell of a grid; asleep; or among the movers.

mod bodies;
mod collider;
mod fat_boxes;
mod index;
mod place;
mod record;
mod shelf;
mod space;
mod space_mut;
mod spawn_order;
mod static_edits;
mod statics;
mod table;
mod tiles;

pub(crate) use self::bodies::Bodies;
pub(crate) use self::collider::{Collider, ShelfChange};
pub(crate) use self::fat_boxes::FatBoxes;
pub(crate) use self::index::MoverIndex;
pub(crate) use self::place::{Place, StaticKey};
pub(crate) use self::record::Record;
pub(crate) use self::space::Space;
pub(crate) use self::space_mut::SpaceMut;
pub(crate) use self::table::{Features, PropertyKey, PropertyTable};
pub use self::tiles::TileGrid;
pub(crate) use self::tiles::{PAGE_CELLS, Page, Paint, Rect, Tiles};
