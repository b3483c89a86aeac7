//! The routes, and the handlers of those that are plain HTTP.
//!
//! It may use `websocket`, and whatever `transport` may.

mod admin;
mod extract;
mod middleware;
mod pools;
mod public;
mod recordings;
mod rooms;
pub(crate) mod routes;
mod tokens;
