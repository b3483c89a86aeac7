/// How a room is run. Its rate is its world's [`tick_rate`](jostle::World::tick_rate).
///
/// ```
/// let stepped_by_hand = jostle_server::RoomOptions::default().paused(true).queue(64);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RoomOptions {
    pub(crate) paused: bool,
    pub(crate) queue: usize,
    pub(crate) agenda: usize,
    pub(crate) catch_up: u32,
}

impl Default for RoomOptions {
    fn default() -> Self {
        Self { paused: false, queue: 4096, agenda: 4096, catch_up: 5 }
    }
}

impl RoomOptions {
    /// Whether it opens paused, to be [resumed](crate::Room::resume) or [stepped](crate::Room::step).
    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// The most calls that may wait for the room's next turn, at least 1. The default is 4,096.
    pub fn queue(self, calls: usize) -> Self {
        Self { queue: calls.max(1), ..self }
    }

    /// The most calls that may wait for a given tick. The default is 4,096.
    pub fn agenda(self, calls: usize) -> Self {
        Self { agenda: calls, ..self }
    }

    /// The most ticks that it makes up for after falling behind; the rest are
    /// [skipped](crate::Stats::skipped_ticks). The default is 5.
    pub fn catch_up(self, ticks: u32) -> Self {
        Self { catch_up: ticks, ..self }
    }
}
