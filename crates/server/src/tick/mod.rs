//! What a room does on its turn: its calls, its rules and its step. It knows nothing of threads.
//!
//! It may use `base` and `channel`.

pub(crate) mod batch;
mod pace;
mod queue;
pub(crate) mod rules;
pub(crate) mod runner;
mod subscribers;
