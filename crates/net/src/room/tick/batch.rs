//! The batches of admins and backends, which apply whole or not at all.

use jostle::{Tick, World};
use jostle_protocol::PlayerId;
use jostle_scene::json::{Answer, Command};
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
            each(&mut batch.commands, |command| backdate(command, Tick(tick)))?;
        }
        let answers = self.edit(world, &mut batch.commands)?;
        batch.messages.into_iter().for_each(|message| self.roster.send(message.to, message.data));
        self.roster.flush();
        batch.kick.iter().for_each(|kick| self.roster.kick(kick.player, &kick.reason));
        if let Some(state) = batch.state {
            self.backend_state = state;
        }
        Ok(BatchAnswer { tick: world.tick().0, answers })
    }

    fn edit(&mut self, world: &mut World, commands: &mut [Command]) -> Result<Vec<Option<Answer>>, Refusal> {
        // Each is copied only if the batch could change it.
        let renames = |command: &Command| {
            matches!(command, Command::Spawn { .. } | Command::Set { .. } | Command::Remove { .. })
        };
        let checkpoint =
            commands.iter().any(|command| command.filter().is_none()).then(|| world.checkpoint());
        let director = commands.iter().any(renames).then(|| self.director.clone());

        let most = self.limits.bodies;
        let answers = each(commands, |command| match command {
            Command::Spawn { .. } if world.len() >= most => {
                Err(format!("a room holds at most {most} bodies"))
            }
            _ => self.director.apply(world, command).map_err(|refusal| refusal.to_string()),
        });
        if answers.is_err() {
            checkpoint.inspect(|checkpoint| world.restore(checkpoint));
            if let Some(director) = director {
                self.director = director;
            }
        }
        answers
    }
}

/// Stops at the first command that fails.
fn each<T>(
    commands: &mut [Command],
    mut carry_out: impl FnMut(&mut Command) -> Result<T, String>,
) -> Result<Vec<T>, Refusal> {
    let blame = |index, error| Refusal { index: Some(index), ..Refusal::impossible(error) };
    let answer = |(index, command)| carry_out(command).map_err(|error| blame(index, error));
    commands.iter_mut().enumerate().map(answer).collect()
}

fn backdate(command: &mut Command, tick: Tick) -> Result<(), String> {
    let verb = command.verb();
    let filter = command.filter_mut().ok_or_else(|| format!("`{verb}` cannot look at the past"))?;
    filter.as_of.get_or_insert(tick);
    Ok(())
}
