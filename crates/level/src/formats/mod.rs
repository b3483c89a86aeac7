//! From an editor's files to a map. It may use `base` and `map`.

pub(crate) mod detect;
pub(crate) mod files;
pub(crate) mod ldtk;
mod number;
pub(crate) mod tiled;
