//! How clients reach the rooms. It may use `base`, `auth`, `room` and `lobby`.
//!
//! Each part uses only those before it: `connection`, `websocket`, `http`, `listener`.

pub(crate) mod connection;
mod http;
pub(crate) mod listener;
mod websocket;
