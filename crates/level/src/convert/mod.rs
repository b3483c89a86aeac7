//! From a map and a selection to a level. It may use `base`, `map`, `output` and `select`.

pub(crate) mod collect;
mod merge;
