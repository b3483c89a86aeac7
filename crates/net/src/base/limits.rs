//! The limits of a server.

use std::time::Duration;

/// What clients may use up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Sockets of all kinds. A few more are kept for admins, backends and health checks.
    pub connections: usize,
    /// Rooms on the server.
    pub rooms: usize,
    /// Seats in a room. When all are taken, that of a dropped player goes to a new one.
    pub players: usize,
    /// Bodies in a room. What a script or the [`Rules`](crate::Rules) spawn past it is removed at once.
    pub bodies: usize,
    /// Filled cells in a room's tile grids, and the cells that one batch may set. Scripts and rules are not held to it.
    pub cells: usize,
    /// The cells that the queries and bodies of one batch may span.
    pub query_cells: usize,
    /// Bodies in one view, and chunks of 32 by 32 cells.
    pub visible: usize,
    /// The bytes that the views of all players and spectators may take together.
    pub view_bytes: usize,
    /// The bytes of a room's game data, as JSON.
    pub data_bytes: usize,
    /// The bytes in a message from a player or spectator.
    pub message_bytes: usize,
    /// Their messages in a second. What goes unused is saved up, for as long as `patience`.
    pub message_rate: u32,
    /// The bytes in an HTTP body or a backend's message.
    pub upload_bytes: usize,
    /// How long a client may be silent, or leave a write unfinished.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 4096,
            rooms: 1000,
            players: 1000,
            bodies: 1_000_000,
            cells: 50_000_000,
            query_cells: 1_000_000,
            visible: 20_000,
            view_bytes: 256_000_000,
            data_bytes: 8 << 20,
            message_bytes: 4 << 10,
            message_rate: 240,
            upload_bytes: 64 << 20,
            patience: Duration::from_secs(10),
        }
    }
}
