//! Everyone in a room: who comes, who goes, and what they ask of their bodies.

use std::sync::Arc;

use jostle::World;
use jostle_protocol::{Close, Movement, Notice, Own, Player, PlayerId};
use serde_json::Value;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::channel::Channel;
use super::news::News;
use super::seat::Occupant;
use super::spawn::spawn;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::limits::Limits;
use crate::base::secret::same;
use crate::room::settings::ResolvedSettings;

/// Someone who asks for a seat.
#[derive(Debug)]
pub(crate) struct JoinRequest {
    pub(crate) channel: Arc<Channel>,
    pub(crate) name: Option<String>,
    pub(crate) resume: Option<String>,
    /// Who their token says they are, or why they may do no more than resume.
    pub(crate) sub: Result<Option<String>, Disconnect>,
    /// The secret for a new seat.
    pub(crate) secret: String,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// In order of player.
    pub(crate) seats: Vec<Occupant>,
    pub(crate) last_player: u64,
    pub(crate) spectators: Vec<Arc<Channel>>,
    /// What the rules have yet to hear.
    pub(crate) news: News,
}

impl Roster {
    pub(crate) fn players(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().map(|seat| &seat.player)
    }

    pub(crate) fn player(&self, id: PlayerId) -> Option<&Player> {
        self.seat(id).map(|seat| &seat.player)
    }

    pub(crate) fn connected(&self) -> usize {
        self.players().filter(|player| player.connected).count()
    }

    pub(crate) fn own_states(&self, world: &World) -> Vec<(PlayerId, Own)> {
        self.seats.iter().filter_map(|seat| seat.own(world)).collect()
    }

    /// To one player, or to everyone, at the next [`flush`](Self::flush).
    pub(crate) fn send(&self, to: Option<PlayerId>, data: Value) {
        let text = Utf8Bytes::from(to_json(&Notice::message(data)));
        let write = |channel: &Arc<Channel>| channel.write(text.clone());
        match to {
            Some(player) => self.seat(player).iter().flat_map(|seat| &seat.channel).for_each(write),
            None => self.channels().for_each(write),
        }
    }

    pub(crate) fn flush(&self) {
        self.channels().for_each(|channel| channel.flush());
    }

    pub(crate) fn kick(&self, player: PlayerId, reason: &str) {
        self.seat(player).inspect(|seat| seat.kick(reason));
    }

    /// Gives someone their old seat, or else a new one. Also tells whether it is their old one.
    pub(crate) fn admit(
        &mut self,
        world: &mut World,
        settings: &ResolvedSettings,
        limits: &Limits,
        JoinRequest { channel, name, resume, sub, secret }: JoinRequest,
    ) -> Result<(&Occupant, bool), Disconnect> {
        // Someone who has just left, or been kicked, has no seat to resume.
        self.update_seats(world, settings);
        let is_theirs = |seat: &Occupant| {
            resume.as_ref().is_some_and(|resume| same(&seat.resume, resume))
                || sub.as_ref().is_ok_and(|sub| sub.is_some() && *sub == seat.player.sub)
        };
        if let Some(index) = self.seats.iter().position(is_theirs) {
            self.seats[index].connect(Some(channel));
            return Ok((&self.seats[index], true));
        }
        let sub = sub?;
        let is_full = |seats: usize, bodies: usize| seats >= limits.players || bodies >= limits.bodies;
        if is_full(self.seats.len(), world.len())
            && let Some(absent) = self.most_absent()
            && !is_full(self.seats.len() - 1, world.len().saturating_sub(1))
        {
            absent.kick("the seat was needed");
            self.update_seats(world, settings);
        }
        if is_full(self.seats.len(), world.len()) {
            return Err(Disconnect::new(Close::Full, "the room is full"));
        }
        let id = PlayerId(self.last_player + 1);
        let body = spawn(world, settings, id).map_err(|error| Disconnect::new(Close::Full, error))?;
        let mut player = Player::new(id, body);
        (player.name, player.sub) = (name, sub);
        let mut seat = Occupant::new(player, secret);
        seat.connect(Some(channel));
        seat.has_never_played = true;
        self.last_player = id.0;
        self.news.joins.push(seat.player.clone());
        self.seats.push(seat);
        Ok((&self.seats[self.seats.len() - 1], false))
    }

    /// Lets go of those who have left or stayed away, and replaces the bodies that were removed.
    pub(crate) fn update_seats(&mut self, world: &mut World, settings: &ResolvedSettings) {
        let linger_ticks = (settings.linger * world.tick_rate()) as u64;
        self.spectators.retain(|channel| !channel.is_over());
        self.seats.retain_mut(|seat| {
            if seat.has_left() || seat.absence > linger_ticks {
                world.remove(seat.player.body).ok();
                let id = seat.player.id;
                // Someone whom the rules never met is forgotten, or a paused room's news would grow without end.
                if let Some(index) = self.news.joins.iter().position(|player| player.id == id) {
                    self.news.joins.remove(index);
                    self.news.respawns.retain(|player| player.id != id);
                } else {
                    seat.take_orphaned_inputs(&mut self.news.inputs);
                    self.news.leaves.push(id);
                }
                return false;
            }
            if !world.contains(seat.player.body)
                && let Ok(body) = spawn(world, settings, seat.player.id)
            {
                seat.player.body = body;
                self.news.respawns.push(seat.player.clone());
            }
            true
        });
    }

    /// Takes in the inputs for the next step, and moves the bodies by them.
    pub(crate) fn steer(&mut self, world: &mut World, movement: Option<Movement>) {
        for seat in &mut self.seats {
            seat.absence += u64::from(!seat.player.connected);
            let controls = seat.take_inputs(world.tick().next(), &mut self.news.inputs);
            // The rules may have made the body static, to hold it still.
            movement.inspect(|movement| _ = movement.steer(world, seat.player.body, &controls));
        }
        // Those of players who have left came first.
        self.news.inputs.sort_by_key(|(player, _)| *player);
    }

    /// The dropped player who would lose least with their seat.
    fn most_absent(&self) -> Option<&Occupant> {
        let dropped = self.seats.iter().filter(|seat| !seat.player.connected);
        dropped.max_by_key(|seat| (seat.has_never_played, seat.absence))
    }

    fn channels(&self) -> impl Iterator<Item = &Arc<Channel>> {
        self.seats.iter().flat_map(|seat| &seat.channel).chain(&self.spectators)
    }

    fn seat(&self, id: PlayerId) -> Option<&Occupant> {
        self.seats.binary_search_by_key(&id, |seat| seat.player.id).ok().map(|index| &self.seats[index])
    }
}
