//! Everyone in a room: who comes, who goes, and what they ask of their bodies.

use std::sync::{Arc, Mutex};

use jostle::{BodyId, World};
use jostle_protocol::{Close, Movement, Notice, Player, PlayerId, TimedInput};
use serde_json::Value;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::board::{Board, sees};
use super::channel::Channel;
use super::news::News;
use super::order::{Order, Orders};
use super::seat::Occupant;
use super::spawn::spawn;
use super::spectators::Spectators;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::limits::Limits;
use crate::base::secret::same;
use crate::base::sync::lock;
use crate::room::door::{Door, full};
use crate::room::settings::ResolvedSettings;

#[derive(Debug)]
pub(crate) struct Roster {
    /// In order of player.
    pub(crate) seats: Vec<Occupant>,
    pub(crate) last_player: u64,
    pub(crate) spectators: Spectators,
    /// What the rules have yet to hear, less the inputs.
    pub(crate) news: News,
    inputs: Vec<(PlayerId, TimedInput)>,
    pub(crate) door: Arc<Mutex<Door>>,
}

impl Roster {
    pub(crate) fn new(seats: Vec<Occupant>, last_player: u64, door: Arc<Mutex<Door>>) -> Self {
        let (spectators, news, inputs) = Default::default();
        Self { seats, last_player, spectators, news, inputs, door }
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().map(|seat| &seat.player)
    }

    pub(crate) fn player(&self, id: PlayerId) -> Option<&Player> {
        self.seat(id).map(|seat| &seat.player)
    }

    pub(crate) fn seat(&self, id: PlayerId) -> Option<&Occupant> {
        self.index_of(id).ok().map(|index| &self.seats[index])
    }

    pub(crate) fn connected(&self) -> usize {
        self.players().filter(|player| player.connected).count()
    }

    /// At the next [`flush`](Self::flush): to these players, or else to everyone, as far as their sight meets `seen_by`.
    pub(crate) fn send(&self, to: Option<&[PlayerId]>, seen_by: u32, data: Value) {
        let text = Utf8Bytes::from(to_json(&Notice::message(data)));
        let write = |(channel, sight): (&Arc<Channel>, u32)| {
            if sees(sight, seen_by) {
                channel.write(text.clone());
            }
        };
        match to {
            Some(players) => players.iter().filter_map(|&id| channel_of(self.seat(id)?)).for_each(write),
            None => self.channels().for_each(write),
        }
    }

    pub(crate) fn flush(&self) {
        self.channels().for_each(|(channel, _)| channel.flush());
    }

    pub(crate) fn kick(&self, player: PlayerId, reason: &str) {
        self.seat(player).inspect(|seat| seat.kick(reason));
    }

    /// Gives someone their old seat, if they have its secret or its `sub`.
    pub(crate) fn resume(
        &mut self,
        secret: Option<&str>,
        sub: Option<&str>,
        channel: &Arc<Channel>,
    ) -> Option<PlayerId> {
        let seat = self.seats.iter_mut().find(|seat| {
            secret.is_some_and(|secret| same(&seat.resume, secret))
                || sub.is_some() && sub == seat.player.sub.as_deref()
        })?;
        seat.connect(Some(channel.clone()));
        seat.has_resumed = true;
        lock(&self.door).settle(seat.player.sub.as_deref());
        Some(seat.player.id)
    }

    /// At the server's limits, the seat of a dropped player gives way.
    pub(crate) fn make_room(
        &mut self,
        world: &mut World,
        settings: &ResolvedSettings,
        limits: &Limits,
    ) -> Result<(), Disconnect> {
        let is_full = |seats: usize, bodies: usize| seats >= limits.players || bodies >= limits.bodies;
        if is_full(self.seats.len(), world.len())
            && let Some(absent) = self.most_absent()
            && !is_full(self.seats.len() - 1, world.len().saturating_sub(1))
        {
            absent.kick("the seat was needed");
            self.update_seats(world, settings);
        }
        if is_full(self.seats.len(), world.len()) { Err(full()) } else { Ok(()) }
    }

    /// Seats someone who has passed the door. The `orders` come first, so that nobody sees them before those hold.
    pub(crate) fn add(
        &mut self,
        world: &mut World,
        settings: &ResolvedSettings,
        mut seat: Occupant,
        orders: Orders,
    ) -> Result<(), Disconnect> {
        let (id, extent) = (seat.player.id, settings.extent);
        seat.center = [0, 1].map(|axis| extent.min[axis] + extent.size[axis] / 2.0);
        (seat.has_never_played, seat.is_thought_connected) = (true, true);
        let index = self.index_of(id).unwrap_or_else(|index| index);
        self.seats.insert(index, seat);
        self.obey(world, settings, orders);
        self.news.respawns.retain(|player| player.id != id);

        let seat = &mut self.seats[index];
        if seat.player.bodiless && !seat.role.is_benched {
            match spawn(world, settings, id, settings.player) {
                Ok(body) => seat.player.set_body(Some(body)),
                Err(error) => {
                    self.seats.remove(index);
                    lock(&self.door).release(id);
                    return Err(Disconnect::new(Close::Full, error));
                }
            }
        }
        lock(&self.door).settle(seat.player.sub.as_deref());
        self.news.joins.push(seat.player.clone());
        Ok(())
    }

    /// Orders about a player who has gone come to nothing.
    pub(crate) fn obey(&mut self, world: &mut World, settings: &ResolvedSettings, orders: Orders) {
        for (id, order) in orders {
            let Ok(index) = self.index_of(id) else { continue };
            let role = &mut self.seats[index].role;
            match order {
                Order::Body(body) => self.hand_over(world, index, body),
                Order::Respawn => {
                    self.hand_over(world, index, None);
                    let body = spawn(world, settings, id, settings.player).ok();
                    self.hand_over(world, index, body);
                }
                Order::Steering(steering) => role.steering = steering,
                Order::Sight(sight) => role.sight = sight,
                Order::SeenBy(mask) => (role.seen_by, role.masked) = (Some(mask), 0),
                Order::Focus(focus) => role.focus = focus,
            }
        }
    }

    /// Gives each body that is new to a player's mask that mask. Call it before masks are read or set.
    pub(crate) fn mask_bodies(&mut self, board: &mut Board) {
        for Occupant { player, role, .. } in self.seats.iter_mut().filter(|seat| !seat.player.bodiless) {
            if let Some(mask) = role.seen_by
                && std::mem::replace(&mut role.masked, player.body.get()) != player.body.get()
            {
                board.set_seen_by(player.body, mask).ok();
            }
        }
    }

    /// Lets go of those who have left or stayed away, and replaces the bodies that were removed.
    pub(crate) fn update_seats(&mut self, world: &mut World, settings: &ResolvedSettings) {
        let linger_ticks = (settings.linger * world.tick_rate()) as u64;
        self.spectators.let_go(&mut self.news);
        self.seats.retain_mut(|seat| {
            let id = seat.player.id;
            let has_left = seat.has_left();
            if has_left || seat.absence > linger_ticks {
                world.remove(seat.player.body).ok();
                lock(&self.door).settle(seat.player.sub.as_deref().filter(|_| has_left));
                lock(&self.door).release(id);
                // Someone whom the rules never met is forgotten, or a paused room's news would grow without end.
                if let Some(index) = self.news.joins.iter().position(|player| player.id == id) {
                    self.news.joins.remove(index);
                    self.news.respawns.retain(|player| player.id != id);
                } else {
                    seat.take_orphaned(&mut self.inputs, &mut self.news);
                    self.news.leaves.push(id);
                }
                return false;
            }
            if !seat.role.is_benched
                && !world.contains(seat.player.body)
                && let Ok(body) = spawn(world, settings, id, settings.player)
            {
                seat.player.set_body(Some(body));
                self.news.respawns.push(seat.player.clone());
            }
            true
        });
    }

    /// Takes in the inputs for the next step, moves the bodies by them, and hands over the news.
    pub(crate) fn steer(&mut self, world: &mut World, movement: Option<Movement>) -> News {
        let mut news = std::mem::take(&mut self.news);
        for seat in &mut self.seats {
            seat.absence += u64::from(!seat.player.connected);
            seat.take_turn(world.tick().next(), &mut self.inputs, &mut news);
            // The rules may have made the body static, to hold it still.
            seat.movement(movement).inspect(|rules| _ = rules.steer(world, seat.player.body, &seat.controls));
        }
        self.spectators.tell_of_new(&mut news);
        // Those of players who have left came first.
        self.inputs.sort_by_key(|(player, _)| *player);
        news.messages.sort_by_key(|(player, _)| *player);
        (news.inputs, news.seen) =
            self.inputs.drain(..).map(|(player, it)| ((player, it.input), it.seen)).unzip();
        news
    }

    /// Removes a player's body, and gives them another or none.
    fn hand_over(&mut self, world: &mut World, index: usize, body: Option<BodyId>) {
        if self.players().any(|player| Some(player.body) == body) {
            return;
        }
        let seat = &mut self.seats[index];
        seat.look(world);
        world.remove(seat.player.body).ok();
        seat.player.set_body(body);
        seat.role.is_benched = body.is_none();
        // The rules are never told of a body that is gone by then.
        self.news.respawns.retain(|player| player.id != seat.player.id);
        match self.news.joins.iter_mut().find(|player| player.id == seat.player.id) {
            Some(unheard) => unheard.set_body(body),
            None => self.news.respawns.extend(body.map(|_| seat.player.clone())),
        }
    }

    /// The dropped player who would lose least with their seat.
    fn most_absent(&self) -> Option<&Occupant> {
        let dropped = self.seats.iter().filter(|seat| !seat.player.connected);
        dropped.max_by_key(|seat| (seat.has_never_played, seat.absence))
    }

    /// Each with its sight.
    fn channels(&self) -> impl Iterator<Item = (&Arc<Channel>, u32)> {
        self.seats.iter().filter_map(channel_of).chain(self.spectators.channels())
    }

    fn index_of(&self, id: PlayerId) -> Result<usize, usize> {
        self.seats.binary_search_by_key(&id, |seat| seat.player.id)
    }
}

fn channel_of(seat: &Occupant) -> Option<(&Arc<Channel>, u32)> {
    Some((seat.channel.as_ref()?, seat.role.sight))
}
