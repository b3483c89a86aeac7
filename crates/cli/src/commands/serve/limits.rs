//! The flags that set the server's limits.

use std::time::Duration;

use jostle_net::Limits;

const MEGABYTE: usize = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Sockets of all kinds; a few more are kept for admins, backends and health checks
    #[arg(long, env = "JOSTLE_MAX_CONNECTIONS", value_name = "N", default_value_t = Limits::default().connections)]
    max_connections: usize,
    /// Rooms on the server
    #[arg(long, env = "JOSTLE_MAX_ROOMS", value_name = "N", default_value_t = Limits::default().rooms)]
    max_rooms: usize,
    /// Players in a room
    #[arg(long, env = "JOSTLE_MAX_PLAYERS", value_name = "N", default_value_t = Limits::default().players)]
    max_players: usize,
    /// Bodies in a room
    #[arg(long, env = "JOSTLE_MAX_BODIES", value_name = "N", default_value_t = Limits::default().bodies)]
    max_bodies: usize,
    /// Filled cells in a room's tile grids, and the cells that one batch may set
    #[arg(long, env = "JOSTLE_MAX_CELLS", value_name = "N", default_value_t = Limits::default().cells)]
    max_cells: usize,
    /// Cells that the queries and bodies of one batch may span
    #[arg(long, env = "JOSTLE_MAX_QUERY_CELLS", value_name = "N", default_value_t = Limits::default().query_cells)]
    max_query_cells: usize,
    /// Bodies in one client's view, and chunks of 32 by 32 cells
    #[arg(long, env = "JOSTLE_MAX_VISIBLE", value_name = "N", default_value_t = Limits::default().visible)]
    max_visible: usize,
    /// Megabytes that the views of all players and spectators take together
    #[arg(long, env = "JOSTLE_MAX_VIEW_MB", value_name = "MB", default_value_t = Limits::default().view_bytes / MEGABYTE)]
    max_view_mb: usize,
    /// Bytes of game data in a room
    #[arg(long, env = "JOSTLE_MAX_DATA_BYTES", value_name = "N", default_value_t = Limits::default().data_bytes)]
    max_data_bytes: usize,
    /// Bytes in a player's message
    #[arg(long, env = "JOSTLE_MAX_MESSAGE_BYTES", value_name = "N", default_value_t = Limits::default().message_bytes)]
    max_message_bytes: usize,
    /// A player's messages in a second
    #[arg(long, env = "JOSTLE_MAX_MESSAGE_RATE", value_name = "N", default_value_t = Limits::default().message_rate)]
    max_message_rate: u32,
    /// Bytes in an admin's request or a backend's message
    #[arg(long, env = "JOSTLE_MAX_UPLOAD_BYTES", value_name = "N", default_value_t = Limits::default().upload_bytes)]
    max_upload_bytes: usize,
    /// Seconds for which a client may be silent, or not read
    #[arg(long, env = "JOSTLE_PATIENCE", value_name = "S", default_value = "10", value_parser = super::seconds)]
    patience: Duration,
}

impl LimitArgs {
    pub(super) fn to_limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.connections = self.max_connections;
        limits.rooms = self.max_rooms;
        limits.players = self.max_players;
        limits.bodies = self.max_bodies;
        limits.cells = self.max_cells;
        limits.query_cells = self.max_query_cells;
        limits.visible = self.max_visible;
        limits.view_bytes = self.max_view_mb.saturating_mul(MEGABYTE);
        limits.data_bytes = self.max_data_bytes;
        limits.message_bytes = self.max_message_bytes;
        limits.message_rate = self.max_message_rate;
        limits.upload_bytes = self.max_upload_bytes;
        limits.patience = self.patience;
        limits
    }
}
