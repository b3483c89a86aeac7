//! A game's own rules.

use jostle_protocol::Player;
use jostle_server::RulesError;

use super::stage::Stage;
use crate::room::clients::news::News;

/// The rules of one room. They run on its tick, after the scene's script and the built-in
/// [`Movement`](crate::protocol::Movement). An error or a panic ends that room only.
///
/// The room waits for them, so they should wait for nothing. `()` is no rules.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Rules: Send + 'static {
    /// Decides whether a new player may join. It runs between ticks, before they have a body or are among the players.
    /// What it orders for them holds before anyone sees them, so place them and choose their team here. They are among the
    /// next [`joins`](News::joins), unless they have left again by then.
    ///
    /// # Errors
    /// A sentence for the player, whose socket is closed with it. The room goes on.
    fn admit(&mut self, stage: &mut Stage<'_>, player: &Player) -> Result<(), String> {
        Ok(())
    }

    /// Runs before each step, with what players have done since the last.
    ///
    /// # Errors
    /// Any that should end the room.
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        Ok(())
    }

    /// Runs after each step, while [`World::events`](jostle::World::events) tells of it.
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
    fn admit(&mut self, stage: &mut Stage<'_>, player: &Player) -> Result<(), String> {
        self.as_mut().admit(stage, player)
    }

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
