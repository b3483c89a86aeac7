//! A game's own rules.

use jostle::{BodyId, World};
use jostle_protocol::Input;
use jostle_scene::Names;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::room::Audience;

/// The rules of one room. They run on its tick, after the scene's script and the built-in
/// [`Movement`](crate::protocol::Movement). A panic stops that room only.
///
/// `()` is the game with no rules of its own.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Game: Send + 'static {
    /// Runs before each step, with what players have done since the last.
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) {}

    /// Runs after each step, while [`World::events`] tells of it.
    fn after_step(&mut self, stage: &mut Stage<'_>) {}

    /// Hands over the state to be saved with the room. It runs between ticks.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes back what [`save`](Self::save) handed over, unless that was empty.
    ///
    /// # Errors
    /// If it is not this game's. The room is then not opened.
    fn load(&mut self, saved: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        Ok(())
    }
}

impl Game for () {}

/// Names a player within a room. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u64);

/// Someone who has a seat in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// Who.
    pub id: PlayerId,
    /// The body that they steer.
    #[serde(with = "body_number")]
    pub body: BodyId,
    /// What they chose to be called. It is unchecked text.
    pub name: Option<String>,
    /// Who their join token said they are.
    pub sub: Option<String>,
    /// False while they have dropped, and may yet resume.
    pub connected: bool,
}

/// What players have done since the last step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct News {
    /// Those who took a seat.
    pub joins: Vec<Player>,
    /// Those whose body was removed, and who have a new one.
    pub respawns: Vec<Player>,
    /// Those whose seat is gone, and their body with it.
    pub leaves: Vec<PlayerId>,
    /// The inputs that are due, by player and then in the order sent. A sender may be among `leaves`.
    pub inputs: Vec<(PlayerId, Input)>,
}

/// A room, as its [`Game`] sees it.
#[derive(Debug)]
pub struct Stage<'a> {
    /// The bodies.
    pub world: &'a mut World,
    /// Their names in the scene.
    pub names: &'a Names,
    pub(crate) audience: &'a Audience,
}

impl<'a> Stage<'a> {
    /// Everyone who has a seat, in order of id.
    pub fn players(&self) -> impl Iterator<Item = &'a Player> + use<'a> {
        self.audience.players()
    }

    /// One player, if they still have a seat.
    pub fn player(&self, id: PlayerId) -> Option<&'a Player> {
        self.audience.player(id)
    }

    /// Sends a message to a player, if they are connected.
    pub fn send(&self, to: PlayerId, data: Value) {
        self.audience.send(Some(to), data);
    }

    /// Sends a message to every player and spectator.
    pub fn broadcast(&self, data: Value) {
        self.audience.send(None, data);
    }

    /// Closes a player's socket. They leave before the next step.
    pub fn kick(&self, player: PlayerId, reason: &str) {
        self.audience.kick(player, reason);
    }
}

mod body_number {
    use jostle::BodyId;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(id: &BodyId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(id.get())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BodyId, D::Error> {
        BodyId::new(u64::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("ids count from 1"))
    }
}
