//! Where bodies live. Each is in one of three places: static, asleep, or among the movers.

mod bodies;
mod collider;
mod fat_boxes;
mod place;
mod record;
mod saved;
mod search;
mod shelf;
mod table;

pub(crate) use self::bodies::Bodies;
pub(crate) use self::collider::{Collider, ShelfChange};
pub(crate) use self::fat_boxes::FatBoxes;
pub(crate) use self::place::Place;
pub(crate) use self::record::Record;
pub(crate) use self::saved::Saved;
pub(crate) use self::table::{Features, PropertyKey, PropertyTable};
