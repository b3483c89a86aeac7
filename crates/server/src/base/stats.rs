//! How a room is doing.

use std::fmt;
use std::time::{Duration, Instant};

use jostle::{Profile, Tick};

use super::error::Error;

/// Whether a room ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It ticks at its world's rate.
    #[default]
    Running,
    /// It answers calls, and ticks only when [told to](crate::Room::step).
    Paused,
    /// It was stopped, or its host shut down.
    Stopped,
    /// An error or a panic ended it; see [`Stats::failure`].
    Failed,
}

impl Status {
    /// The name in lower case.
    pub const fn as_str(self) -> &'static str {
        ["running", "paused", "stopped", "failed"][self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A room's figures, as of its last tick or call.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Whether it ticks.
    pub status: Status,
    /// What ended it, if it has [failed](Status::Failed).
    pub failure: Option<Error>,
    /// The world's tick.
    pub tick: Tick,
    /// The bodies in the world.
    pub bodies: usize,
    /// Those of them that are neither static nor asleep.
    pub awake: usize,
    /// The filled cells of its tile grids, which are not among `bodies`.
    pub cells: usize,
    /// The ticks taken since the room opened.
    pub ticks: u64,
    /// Those of them that ended after the next was due.
    pub late_ticks: u64,
    /// The ticks given up to catch up. The world leaves out no number: its clock falls behind by this many.
    pub skipped_ticks: u64,
    /// When the last tick ended.
    pub last_tick: Option<Instant>,
    /// How long it took: its commands, the rules, the step and telling subscribers.
    pub tick_time: Duration,
    /// Its step's time, by phase.
    pub profile: Profile,
    /// When it began the calls or the tick that it is in the middle of, if it is.
    pub busy_since: Option<Instant>,
}
