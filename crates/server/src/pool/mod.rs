//! The threads on which rooms take turns. It may use `base`, `channel` and `tick`.

pub(crate) mod actor;
mod crew;
pub(crate) mod scheduler;
