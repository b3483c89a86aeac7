//! The level that an import gives, and the bodies that are made from it. It may use `base` and `map`.

pub(crate) mod grid;
pub(crate) mod hint;
pub(crate) mod level;
pub(crate) mod scatter;
pub(crate) mod skipped;
pub(crate) mod source;
pub(crate) mod spawn;
