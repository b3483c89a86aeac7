//! One room, which knows nothing of the others. It may use `base`.
//!
//! Each part uses only those before it: `settings`, `door`, `clients`, `live_stats`, `shared`, `saved`, `tick`, `handle`.

pub(crate) mod clients;
pub(crate) mod door;
pub(crate) mod handle;
mod live_stats;
pub(crate) mod saved;
pub(crate) mod settings;
pub(crate) mod shared;
pub(crate) mod tick;
