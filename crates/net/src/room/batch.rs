//! Commands that apply whole or not at all.

use jostle::{Filter, Tick, World};
use jostle_scene::Director;
use jostle_scene::json::{Answer, Command, Query};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Engine;
use crate::PlayerId;
use crate::error::Refusal;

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
pub(crate) struct Outcome {
    tick: u64,
    answers: Vec<Option<Answer>>,
}

impl Engine {
    pub(crate) fn apply(&mut self, world: &mut World, batch: Batch) -> Result<Outcome, Refusal> {
        let answers = match batch.as_of {
            Some(tick) => each(&batch.commands, |query| ask_past(world, &self.director, Tick(tick), query)),
            None => self.edit(world, &batch.commands),
        }?;
        batch.messages.into_iter().for_each(|message| self.audience.send(message.to, message.data));
        batch.kick.iter().for_each(|kick| self.audience.kick(kick.player, &kick.reason));
        if let Some(state) = batch.state {
            self.state = state;
        }
        Ok(Outcome { tick: world.tick().0, answers })
    }

    fn edit(&mut self, world: &mut World, commands: &[Command]) -> Result<Vec<Option<Answer>>, Refusal> {
        // Each is copied only if the batch could change it.
        let renames = |command: &Command| {
            matches!(command, Command::Spawn { .. } | Command::Set { .. } | Command::Remove { .. })
        };
        let checkpoint = commands.iter().any(|command| query(command).is_none()).then(|| world.checkpoint());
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
fn each(
    commands: &[Command],
    mut carry_out: impl FnMut(&Command) -> Result<Option<Answer>, String>,
) -> Result<Vec<Option<Answer>>, Refusal> {
    let blame = |index, error| Refusal { index: Some(index), ..Refusal::impossible(error) };
    let answer = |(index, command)| carry_out(command).map_err(|error| blame(index, error));
    commands.iter().enumerate().map(answer).collect()
}

fn query(command: &Command) -> Option<&Query> {
    match command {
        Command::Ray { query, .. }
        | Command::RayAll { query, .. }
        | Command::Cast { query, .. }
        | Command::CastAll { query, .. }
        | Command::Overlap { query, .. }
        | Command::Point { query, .. } => Some(query),
        _ => None,
    }
}

fn ask_past(
    world: &mut World,
    director: &Director,
    tick: Tick,
    command: &Command,
) -> Result<Option<Answer>, String> {
    use jostle::Command as To;
    use jostle_scene::json::Reference;

    let mut filter = Filter::default().as_of(tick);
    if let Some(query) = query(command) {
        (filter.mask, filter.sensors) = (query.mask.unwrap_or(filter.mask), query.sensors);
        // The body may have been removed since.
        filter.ignore = query.ignore.as_ref().and_then(|body| match body {
            Reference::Id(id) => Some(*id),
            Reference::Name(name) => director.names().id(name),
        });
    }
    let xy = jostle::DVec2::from;
    let command = match *command {
        Command::Ray { from, to, .. } => To::Ray { from: xy(from), to: xy(to), filter },
        Command::RayAll { from, to, .. } => To::RayAll { from: xy(from), to: xy(to), filter },
        Command::Cast { min, size, by, .. } => To::Cast { min: xy(min), size: xy(size), by: xy(by), filter },
        Command::CastAll { min, size, by, .. } => {
            To::CastAll { min: xy(min), size: xy(size), by: xy(by), filter }
        }
        Command::Overlap { min, size, .. } => To::Overlap { min: xy(min), size: xy(size), filter },
        Command::Point { at, .. } => To::Point { at: xy(at), filter },
        _ => return Err(format!("`{}` cannot look at the past", command.verb())),
    };
    let answer = world.apply(command).map_err(|error| error.to_string())?;
    Ok(Answer::new(&answer, director.names()))
}
