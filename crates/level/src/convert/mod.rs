//! From a map and a selection to a level. It may use `base`, `map`, `output`, `outline` and `select`.

pub(crate) mod collect;
mod collector;
mod grid;
mod merge;
mod objects;
mod plan;
mod stacks;
mod tiles;
