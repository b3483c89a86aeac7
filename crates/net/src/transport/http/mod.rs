//! The routes, and the handlers of those that are plain HTTP.
//!
//! It may use `websocket`, and whatever `transport` may.

mod admin;
mod extract;
mod middleware;
mod public;
mod rooms;
pub(crate) mod routes;
