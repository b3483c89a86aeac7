//! The two WebSocket routes. Each connection is one task, which ends with a reason.
//!
//! It may use `connection`, and whatever `transport` may.

mod admission;
mod backend;
mod client;
mod limiter;
mod socket;
mod token_bucket;
pub(crate) mod upgrade;
mod viewport;
