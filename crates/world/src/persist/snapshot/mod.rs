//! A world as bytes. Equal worlds give equal bytes, so nothing here depends on where a body is kept.

mod grids;
mod layout;
mod read;
mod write;

pub(crate) use self::read::read;
pub(crate) use self::write::{write, write_excerpt};
