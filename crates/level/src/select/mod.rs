//! Which tiles and objects are taken, and in what role. It may use `base`, `map` and `output`.

mod clues;
pub(crate) mod decision;
mod keywords;
pub(crate) mod matching;
mod needs;
pub(crate) mod pick;
pub(crate) mod resolve;
mod rules;
pub(crate) mod selection;
mod summary;
