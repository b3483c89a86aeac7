//! The WebSocket routes. Each connection is one task, which ends with a reason.
//!
//! It may use `connection`, and whatever `transport` may.

mod admission;
mod backend;
mod backend_of_many;
mod client;
mod limiter;
mod playback;
mod projector;
mod socket;
mod tenure;
mod token_bucket;
pub(crate) mod upgrade;
mod viewport;
