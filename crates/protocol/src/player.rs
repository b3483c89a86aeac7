//! Who plays: as the rules know them, and as they know themselves.

use std::fmt;
use std::ops::Not;

use jostle::BodyId;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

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
    /// The body that they steer. If they are `bodiless`, it is an id that no body has.
    #[serde(with = "forms::body")]
    pub body: BodyId,
    /// What they chose to be called. It is unchecked text.
    pub name: Option<String>,
    /// Who their join token said they are.
    pub sub: Option<String>,
    /// False while they have dropped, and may yet resume.
    pub connected: bool,
    /// Whether they have no body, as the rules keep them without one or have yet to let them in.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bodiless: bool,
    /// The claims of their join token that are the game's own.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub claims: Map<String, Value>,
}

impl Player {
    /// A player who is connected, and has no name.
    pub fn new(id: PlayerId, body: BodyId) -> Self {
        Self { id, body, name: None, sub: None, connected: true, bodiless: false, claims: Map::new() }
    }

    /// The same, without a body.
    pub fn without_body(id: PlayerId) -> Self {
        Self { bodiless: true, ..Self::new(id, no_body()) }
    }

    /// Sets `body` and `bodiless` together.
    pub fn set_body(&mut self, body: Option<BodyId>) {
        (self.body, self.bodiless) = (body.unwrap_or_else(no_body), body.is_none());
    }
}

/// No room spawns so many, and the boxes of cells begin just after it.
fn no_body() -> BodyId {
    BodyId::new((1 << 52) - 1).expect("it is not 0")
}

/// Someone who watches a room, as its rules see them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spectator {
    /// Counts the room's spectators, from 1 in each [epoch](crate::Welcome::epoch).
    pub id: u64,
    /// Who their join token said they are.
    pub sub: Option<String>,
    /// Its claims that are the game's own.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub claims: Map<String, Value>,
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
    /// Whether they have no body for now. Until they do, updates have no [own state](crate::Update::own).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bodiless: bool,
}

impl Seat {
    /// The seat of this player.
    pub fn new(player: &Player, resume: String, resumed: bool) -> Self {
        Self { id: player.id, body: player.body, resume, resumed, bodiless: player.bodiless }
    }
}
