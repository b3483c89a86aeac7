//! What the server does by the clock: health checks, saves, ending rooms, and reports to Agones.
//!
//! It may use `base`, `room` and `lobby`.

pub(crate) mod agones;
pub(crate) mod autosave;
pub(crate) mod health;
pub(crate) mod reaper;
