//! A game's own rules.

use jostle::{BodyId, World};
use jostle_protocol::{Player, PlayerId};
use jostle_scene::Names;
use jostle_server::RulesError;
use serde_json::Value;

use crate::base::source::{Source, Sources};
use crate::room::clients::news::News;
use crate::room::clients::roster::Roster;

/// The rules of one room. They run on its tick, after the scene's script and the built-in
/// [`Movement`](crate::protocol::Movement). An error or a panic ends that room only.
///
/// The room waits for them, so they should wait for nothing. `()` is no rules.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Rules: Send + 'static {
    /// Runs before each step, with what players have done since the last.
    ///
    /// # Errors
    /// Any that should end the room.
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        Ok(())
    }

    /// Runs after each step, while [`World::events`] tells of it.
    ///
    /// # Errors
    /// Any that should end the room.
    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        Ok(())
    }

    /// Hands over the state to be saved with the room. It runs between ticks.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes back what [`save`](Self::save) handed over, unless that was empty.
    ///
    /// # Errors
    /// If it is not these rules'. The room is then not opened.
    fn load(&mut self, saved: &[u8]) -> Result<(), RulesError> {
        Ok(())
    }
}

impl Rules for () {}

/// So that rooms can have rules of different types.
impl Rules for Box<dyn Rules> {
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        self.as_mut().before_step(stage, news)
    }

    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        self.as_mut().after_step(stage)
    }

    fn save(&self) -> Vec<u8> {
        self.as_ref().save()
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), RulesError> {
        self.as_mut().load(saved)
    }
}

/// Makes a room's rules from its name.
pub(crate) type NewRules = Box<dyn Fn(&str) -> Box<dyn Rules> + Send + Sync>;

/// A room, as its [`Rules`] see it.
#[derive(Debug)]
pub struct Stage<'a> {
    /// The bodies. Any that are spawned past [`Limits::bodies`](crate::Limits::bodies) are removed before the next
    /// step, the newest first, so compare `world.len()` with that.
    pub world: &'a mut World,
    /// Their names in the scene.
    pub names: &'a Names,
    pub(crate) roster: &'a Roster,
    pub(crate) sources: &'a Sources,
}

impl<'a> Stage<'a> {
    /// Everyone who has a seat, in order of id.
    pub fn players(&self) -> impl Iterator<Item = &'a Player> + use<'a> {
        self.roster.players()
    }

    /// One player, if they still have a seat.
    pub fn player(&self, id: PlayerId) -> Option<&'a Player> {
        self.roster.player(id)
    }

    /// The player who steers this body, such as one that an event names.
    pub fn player_of(&self, body: BodyId) -> Option<&'a Player> {
        self.players().find(|player| player.body == body)
    }

    /// What the level's editor says of a body or a filled cell, from [`Config::sources`](crate::Config::sources).
    pub fn source(&self, body: BodyId) -> Option<&'a Source> {
        self.sources.of(self.world, body)
    }

    /// Sends a message to a player, if they are connected.
    pub fn send(&self, to: PlayerId, data: Value) {
        self.roster.send(Some(to), data);
    }

    /// Sends a message to every player and spectator.
    pub fn broadcast(&self, data: Value) {
        self.roster.send(None, data);
    }

    /// Closes a player's socket. They leave before the next step.
    pub fn kick(&self, player: PlayerId, reason: &str) {
        self.roster.kick(player, reason);
    }
}
