//! A room's players, spectators and backend: their seats, and what passes to and from their sockets.
//!
//! It may use `base`, and the room's `settings`.

pub(crate) mod channel;
pub(crate) mod frame;
pub(crate) mod news;
pub(crate) mod picture;
pub(crate) mod report;
pub(crate) mod roster;
pub(crate) mod seat;
mod spawn;
pub(crate) mod survey;
