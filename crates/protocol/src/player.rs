//! Who plays: as the rules know them, and as they know themselves.

use std::fmt;

use jostle::BodyId;
use serde::{Deserialize, Serialize};

use crate::forms;

/// Names a player within a room. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u64);

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Someone who has a seat in a room, as its rules and admins see them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// Who.
    pub id: PlayerId,
    /// The body that they steer.
    #[serde(with = "forms::body")]
    pub body: BodyId,
    /// What they chose to be called. It is unchecked text.
    pub name: Option<String>,
    /// Who their join token said they are.
    pub sub: Option<String>,
    /// False while they have dropped, and may yet resume.
    pub connected: bool,
}

impl Player {
    /// A player who is connected, and has no name.
    pub fn new(id: PlayerId, body: BodyId) -> Self {
        Self { id, body, name: None, sub: None, connected: true }
    }
}

/// What a player is told of their own place in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// What the room's rules call the player.
    pub id: PlayerId,
    /// Their body, until an update [names another](crate::Own::body).
    #[serde(with = "forms::body")]
    pub body: BodyId,
    /// The secret with which to come back.
    pub resume: String,
    /// Whether they had this seat before.
    pub resumed: bool,
}

impl Seat {
    /// The seat of this player.
    pub fn new(player: &Player, resume: String, resumed: bool) -> Self {
        Self { id: player.id, body: player.body, resume, resumed }
    }
}
