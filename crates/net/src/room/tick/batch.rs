//! The batches of admins and backends, which apply whole or not at all.

use jostle::{Tick, World};
use jostle_protocol::PlayerId;
use jostle_scene::json::{Answer, Command};
use jostle_server::apply_or_roll_back;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cell_budget::CellBudget;
use super::state::RoomState;
use crate::base::refusal::Refusal;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Batch {
    commands: Vec<Command>,
    as_of: Option<u64>,
    messages: Vec<Message>,
    kick: Vec<Kick>,
    state: Option<Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    to: Option<PlayerId>,
    data: Value,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Kick {
    player: PlayerId,
    #[serde(default)]
    reason: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct BatchAnswer {
    tick: u64,
    answers: Vec<Option<Answer>>,
}

impl RoomState {
    pub(crate) fn apply(&mut self, world: &mut World, mut batch: Batch) -> Result<BatchAnswer, Refusal> {
        if let Some(tick) = batch.as_of {
            for (index, command) in batch.commands.iter_mut().enumerate() {
                backdate(command, Tick(tick)).map_err(|error| refusal_at(index, error))?;
            }
        }
        let answers = self.edit(world, batch.commands)?;
        batch.messages.into_iter().for_each(|message| self.roster.send(message.to, message.data));
        self.roster.flush();
        batch.kick.iter().for_each(|kick| self.roster.kick(kick.player, &kick.reason));
        if let Some(state) = batch.state {
            self.backend_state = state;
        }
        Ok(BatchAnswer { tick: world.tick().0, answers })
    }

    fn edit(&mut self, world: &mut World, commands: Vec<Command>) -> Result<Vec<Option<Answer>>, Refusal> {
        // The world and the names are each copied only if the batch could change them.
        let renames = |command: &Command| {
            matches!(
                command,
                Command::Spawn { .. }
                    | Command::Set { .. }
                    | Command::Remove { .. }
                    | Command::AddGrid { .. }
            )
        };
        let director = commands.iter().any(renames).then(|| self.director.clone());
        // From the first, as the director makes one command into several edits.
        let edits =
            |command: &Command| command.filter().is_none() && !matches!(command, Command::GetCells { .. });
        let undo_from = commands.iter().any(edits).then_some(0);

        let (most, mut budget) = (self.limits.bodies, CellBudget::new(self.limits));
        let answers = apply_or_roll_back(world, commands, undo_from, |world, command| match command {
            _ if self.shared.is_discarded() => Err("the room has stopped".into()),
            Command::Spawn { .. } if world.len() >= most => {
                Err(format!("a room holds at most {most} bodies"))
            }
            _ => budget.apply(&mut self.director, world, command),
        });
        answers.map_err(|(index, error)| {
            if let Some(director) = director {
                self.director = director;
            }
            refusal_at(index, error)
        })
    }
}

fn refusal_at(index: usize, error: String) -> Refusal {
    Refusal { index: Some(index), ..Refusal::impossible(error) }
}

fn backdate(command: &mut Command, tick: Tick) -> Result<(), String> {
    let verb = command.verb();
    let filter = command.filter_mut().ok_or_else(|| format!("`{verb}` cannot look at the past"))?;
    filter.as_of.get_or_insert(tick);
    Ok(())
}
