//! A room's players, spectators and backend: their seats, and what passes to and from their sockets.
//!
//! It may use `base`, and the room's `settings` and `door`.

pub(crate) mod board;
pub(crate) mod cast;
pub(crate) mod channel;
pub(crate) mod excerpts;
pub(crate) mod frame;
pub(crate) mod mirror;
pub(crate) mod news;
pub(crate) mod order;
pub(crate) mod picture;
pub(crate) mod report;
pub(crate) mod roster;
pub(crate) mod seat;
pub(crate) mod spawn;
pub(crate) mod spectators;
pub(crate) mod survey;
