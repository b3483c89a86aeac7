//! The JSON messages of players and spectators.

use std::ops::Not;

use jostle::Tick;
use serde::{Deserialize, Serialize};

use crate::{DataChange, Movement, Seat, forms};

/// A box in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    /// The corner with the smallest coordinates.
    pub min: [f64; 2],
    /// Width and height.
    pub size: [f64; 2],
}

/// A text message from a client. The first is `Join` or `Watch`.
///
/// Keys at their defaults are left out, since an older server refuses those that it does not know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Request {
    /// Asks for a body.
    Join(Join),
    /// Asks to spectate.
    Watch(Watch),
    /// Moves a spectator's view.
    View(Area),
    /// Gives up the body at once.
    Leave,
    /// Word from a player to the room's rules.
    Message {
        /// The game's own.
        data: serde_json::Value,
    },
    /// Steers a recording that is being watched.
    Playback(Scrub),
}

/// What to do with a recording that is being watched. What is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scrub {
    /// Whether it stands still.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused: Option<bool>,
    /// The tick to go to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seek: Option<u64>,
}

/// Where a recording that is being watched stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The tick on show.
    pub tick: u64,
    /// The tick at which it starts.
    pub first: u64,
    /// The last that can be read.
    pub last: u64,
    /// Whether it stands still.
    pub paused: bool,
    /// The first tick that has differed from the recorded one, as it may if another version made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub differs_from: Option<u64>,
}

/// A player's first message. The default suits an open room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Join {
    /// A join token or the admin token. An open room needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Up to 64 bytes, for the room's rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// From an earlier [`Seat`], to take its body back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
    /// Whether to get [`Notice::Status`].
    #[serde(skip_serializing_if = "Not::not")]
    pub status: bool,
    /// Whether to get tile grids as [such](crate::Replica::grids). If not, their cells come as static bodies.
    #[serde(skip_serializing_if = "Not::not")]
    pub grids: bool,
    /// Whether to get [`Notice::Names`].
    #[serde(skip_serializing_if = "Not::not")]
    pub names: bool,
    /// Whether to get [`Notice::Data`].
    #[serde(skip_serializing_if = "Not::not")]
    pub data: bool,
    /// Whether to get the excerpts that a [`Predictor`](crate::Predictor) needs.
    #[serde(skip_serializing_if = "Not::not")]
    pub predict: bool,
}

/// A spectator's first message. The default suits an open room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Watch {
    /// A join token with the `watch` claim, or the admin token. An open room needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// What to see; by default, the whole room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Area>,
    /// Whether to get [`Notice::Status`].
    #[serde(skip_serializing_if = "Not::not")]
    pub status: bool,
    /// Whether to get tile grids as [such](crate::Replica::grids). If not, their cells come as static bodies.
    #[serde(skip_serializing_if = "Not::not")]
    pub grids: bool,
    /// Whether to get [`Notice::Names`].
    #[serde(skip_serializing_if = "Not::not")]
    pub names: bool,
    /// Whether to get [`Notice::Data`].
    #[serde(skip_serializing_if = "Not::not")]
    pub data: bool,
}

/// A text message from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notice {
    /// The answer to `Join` or `Watch`.
    Welcome(Welcome),
    /// Word from the room's rules.
    #[non_exhaustive]
    Message {
        /// The game's own.
        data: serde_json::Value,
    },
    /// How the room is doing.
    #[non_exhaustive]
    Status {
        /// The room, as the admin API lists it.
        room: RoomStatus,
    },
    /// What the players who have just come into view are called.
    #[non_exhaustive]
    Names {
        /// The id of each one's body, and their name, which is unchecked text.
        names: Vec<(u64, String)>,
    },
    /// What has changed in the game's data, as of the update that follows. [`GameData`](crate::GameData) adds it up.
    #[non_exhaustive]
    Data {
        /// One for each subject.
        changes: Vec<DataChange>,
    },
    /// The room is on another server, where a player can resume their seat. The socket closes next.
    #[non_exhaustive]
    Moved {
        /// The address of its socket there.
        url: String,
    },
    /// Where a recording that is being watched stands.
    Playback(Progress),
    /// A message from a newer server, to be ignored.
    #[serde(other)]
    Unknown,
}

impl Notice {
    /// A [`Message`](Self::Message).
    pub fn message(data: serde_json::Value) -> Self {
        Self::Message { data }
    }

    /// A [`Names`](Self::Names).
    pub fn names(names: Vec<(u64, String)>) -> Self {
        Self::Names { names }
    }

    /// A [`Data`](Self::Data).
    pub fn data(changes: Vec<DataChange>) -> Self {
        Self::Data { changes }
    }

    /// A [`Moved`](Self::Moved).
    pub fn moved(url: String) -> Self {
        Self::Moved { url }
    }

    /// A [`Status`](Self::Status).
    pub fn status(room: RoomStatus) -> Self {
        Self::Status { room }
    }
}

/// What a client needs to know of a room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The server's [`VERSION`](crate::VERSION).
    pub protocol: u32,
    /// The room's name.
    pub room: String,
    /// The last step taken.
    #[serde(with = "forms::tick")]
    pub tick: Tick,
    /// Steps a second.
    pub tick_rate: f64,
    /// Updates a second.
    pub update_rate: f64,
    /// Units a second, squared.
    pub gravity: [f64; 2],
    /// The unit of the places and sizes in updates.
    pub quantum: f64,
    /// The world's bounds, or else the box round its bodies when the room opened.
    #[serde(deserialize_with = "forms::LenientArea::deserialize")]
    pub extent: Area,
    /// The size of what a player sees.
    pub view: [f64; 2],
    /// The built-in rules, if they are on.
    #[serde(default, deserialize_with = "forms::lenient_movement")]
    pub movement: Option<Movement>,
    /// `None` for a spectator.
    pub player: Option<Seat>,
    /// Differs each time that the room is opened or loaded. Ticks and ids from another epoch may mean something else.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub epoch: String,
    /// The server's [`STEP_VERSION`](jostle::STEP_VERSION). A predictor is exact only if its own is the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step_version: Option<u32>,
}

/// How a room is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomStatus {
    /// Its name.
    pub name: String,
    /// Whether it takes clients who have no token.
    pub open: bool,
    /// Whether it steps only when told.
    pub paused: bool,
    /// Whether a backend owns its rules.
    pub backend: bool,
    /// Whether it needs a backend and has none, so that it is paused and admits nobody.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub awaits_backend: bool,
    /// The pool that fills it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// How many seats it has, if that is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_players: Option<usize>,
    /// Seats that are kept for players who have yet to come.
    #[serde(default, skip_serializing_if = "forms::is_zero")]
    pub reserved: usize,
    /// Whether it takes no new players.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub locked: bool,
    /// The game's own, such as a mode or a map.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub metadata: serde_json::Map<String, serde_json::Value>,
    /// What stopped it, if anything has.
    pub failure: Option<String>,
    /// Whether a tick or a call is taking over half a second, or the last tick did.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stalled: bool,
    /// The last step taken.
    #[serde(with = "forms::tick")]
    pub tick: Tick,
    /// Steps a second.
    pub tick_rate: f64,
    /// Bodies of all kinds.
    pub bodies: usize,
    /// Those that are neither static nor asleep.
    pub awake: usize,
    /// The filled cells of its tile grids, which are not among `bodies`.
    #[serde(default, skip_serializing_if = "forms::is_zero")]
    pub cells: usize,
    /// Players who are connected.
    pub players: usize,
    /// Players who have dropped, and whose seats are kept.
    #[serde(default, skip_serializing_if = "forms::is_zero")]
    pub lingering: usize,
    /// Spectators who are connected.
    pub spectators: usize,
    /// Ticks that ended after the next was due.
    pub late_ticks: u64,
    /// Ticks given up, to catch up with the clock.
    pub skipped_ticks: u64,
    /// The recent mean time of a tick.
    pub tick_ms: f64,
    /// The same for each phase, in order.
    pub phases_ms: Vec<(String, f64)>,
}
