//! The threads on which rooms take turns. It may use `base`, `channel` and `tick`.

pub(crate) mod actor;
pub(crate) mod scheduler;
