//! What a room does on its turn: its calls, its rules and its step. It knows nothing of threads.
//!
//! It may use `base` and `channel`.

mod agenda;
pub(crate) mod audience;
pub(crate) mod batch;
pub(crate) mod engine;
mod pace;
pub(crate) mod rules;
