//! What runs on the host's threads: the script, the rules, batches and publishing.
//!
//! It may use `base`, and all of `room` but its `handle`.

pub(crate) mod batch;
mod briefing;
pub(crate) mod cell_budget;
pub(crate) mod describe;
mod directions;
pub(crate) mod entry;
mod max_bodies;
pub(crate) mod rules;
pub(crate) mod stage;
pub(crate) mod state;
pub(crate) mod tape;
