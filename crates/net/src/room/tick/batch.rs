//! The batches of admins and backends, which apply whole or not at all.

use jostle::{Tick, World};
use jostle_protocol::{Close, Player, PlayerId};
use jostle_scene::json::{Answer, Command, Reference};
use jostle_server::apply_or_roll_back;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cell_budget::CellBudget;
use super::directions::{Data, ForBody, ForPlayer, Verdict};
use super::state::RoomState;
use crate::base::disconnect::Disconnect;
use crate::base::refusal::Refusal;
use crate::base::sync::lock;
use crate::room::clients::board::{ALL, Board};
use crate::room::clients::order::Orders;
use crate::room::door::Terms;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Batch {
    commands: Vec<Command>,
    as_of: Option<u64>,
    messages: Vec<Message>,
    kick: Vec<Kick>,
    state: Option<Value>,
    admit: Vec<Verdict>,
    players: Vec<ForPlayer>,
    spectators: Vec<ForSpectator>,
    bodies: Vec<ForBody>,
    data: Vec<Data>,
    read: Vec<Reference>,
    settings: Terms,
    end: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    to: Option<Addressees>,
    seen_by: Option<u32>,
    data: Value,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "`to` is a player's id or a list of them")]
enum Addressees {
    One(PlayerId),
    Many(Vec<PlayerId>),
}

impl Addressees {
    fn as_slice(&self) -> &[PlayerId] {
        match self {
            Self::One(player) => std::slice::from_ref(player),
            Self::Many(players) => players,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ForSpectator {
    spectator: u64,
    sight: Option<u32>,
    kick: Option<String>,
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
    /// Each that the batch's `players` names, or `null` for one who has gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    players: Vec<Option<Player>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    read: Vec<Option<Value>>,
}

impl RoomState {
    pub(crate) fn apply(&mut self, world: &mut World, mut batch: Batch) -> Result<BatchAnswer, Refusal> {
        if let Some(tick) = batch.as_of {
            for (index, command) in batch.commands.iter_mut().enumerate() {
                backdate(command, Tick(tick)).map_err(|error| refusal_at(index, error))?;
            }
        }
        batch.settings.check().map_err(Refusal::impossible)?;
        self.roster.mask_bodies(&mut self.board);
        let (answers, orders, board) = self.edit(world, std::mem::take(&mut batch.commands), &batch)?;

        // Nothing can fail from here on.
        self.board = board;
        self.seat_and_order(world, &batch.admit, orders);
        self.roster.mask_bodies(&mut self.board);
        lock(&self.shared.door).change(batch.settings);
        let (roster, spectators) = (&self.roster, &self.roster.spectators);
        for ForSpectator { spectator, sight, .. } in &batch.spectators {
            sight.inspect(|&sight| spectators.set_sight(*spectator, sight));
        }
        for Message { to, seen_by, data } in batch.messages {
            roster.send(to.as_ref().map(Addressees::as_slice), seen_by.unwrap_or(ALL), data);
        }
        roster.flush();
        batch.kick.iter().for_each(|kick| roster.kick(kick.player, &kick.reason));
        for ForSpectator { spectator, kick, .. } in &batch.spectators {
            kick.as_ref().inspect(|reason| spectators.kick(*spectator, reason));
        }
        batch.end.inspect(|reason| lock(&self.shared.door).end(reason));
        if let Some(state) = batch.state {
            self.backend_state = state;
        }
        Ok(BatchAnswer {
            tick: world.tick().0,
            answers,
            players: batch.players.iter().map(|it| self.roster.player(it.player).cloned()).collect(),
            read: batch.read.iter().map(|body| self.describe(world, body)).collect(),
        })
    }

    fn seat_and_order(&mut self, world: &mut World, verdicts: &[Verdict], mut orders: Orders) {
        for Verdict { player, refuse } in verdicts {
            match refuse {
                Some(reason) => self.refuse(world, *player, &Disconnect::new(Close::Kicked, reason)),
                None if self.roster.seat(*player).is_some() => {}
                None => self.let_in(world, *player, orders.extract_if(.., |it| it.0 == *player).collect()),
            }
        }
        self.roster.obey(world, &self.shared.settings, orders);
    }

    /// Carries out the commands, and plans the rest of the batch. After an error the world is as it was.
    fn edit(
        &mut self,
        world: &mut World,
        commands: Vec<Command>,
        rest: &Batch,
    ) -> Result<(Vec<Option<Answer>>, Orders, Board), Refusal> {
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
        let spawns = rest.players.iter().any(|player| matches!(player.body, Some(Some(_))));
        let undo_from = (spawns || commands.iter().any(edits)).then_some(0);

        let (most, count, mut budget) = (self.limits.bodies, commands.len(), CellBudget::new(self.limits));
        let (mut orders, mut board) = Default::default();
        // The last turn, which has no command, is for the rest.
        let turns = commands.into_iter().map(Some).chain([None]).collect();
        let answers = apply_or_roll_back(world, turns, undo_from, |world, command| match command {
            _ if self.shared.is_discarded() => Err("the room has stopped".into()),
            Some(Command::Spawn { .. }) if world.len() >= most => {
                Err(format!("a room holds at most {most} bodies"))
            }
            Some(command) => budget.apply(&mut self.director, world, command),
            None => {
                board = self.plan_board(world, &rest.bodies, &rest.data)?;
                orders = self.plan_orders(world, &rest.players, &rest.admit)?;
                Ok(None)
            }
        });
        let mut answers = answers.map_err(|(index, error)| {
            if let Some(director) = director {
                self.director = director;
            }
            if index < count { refusal_at(index, error) } else { Refusal::impossible(error) }
        })?;
        answers.truncate(count);
        Ok((answers, orders, board))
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
