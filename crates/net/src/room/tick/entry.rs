//! Letting a player in: past the door, the rules and the backend.

use std::sync::Arc;

use jostle::World;
use jostle_protocol::{Close, Player, PlayerId};
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;

use super::state::RoomState;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::sync::lock;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::order::{Order, Orders};
use crate::room::clients::seat::Occupant;

/// Who a token says someone is.
#[derive(Debug, Default)]
pub(crate) struct Identity {
    pub(crate) sub: Option<String>,
    pub(crate) claims: Map<String, Value>,
}

/// Someone who asks for a seat.
#[derive(Debug)]
pub(crate) struct JoinRequest {
    pub(crate) channel: Arc<Channel>,
    pub(crate) name: Option<String>,
    pub(crate) resume: Option<String>,
    /// The error is why they may do no more than resume.
    pub(crate) identity: Result<Identity, Disconnect>,
    /// The secret for a new seat.
    pub(crate) secret: String,
}

#[derive(Debug)]
pub(crate) enum Entry {
    Resumed(PlayerId),
    Seated(PlayerId),
    /// The backend has yet to say.
    Knocking(PlayerId, oneshot::Receiver<Result<(), Disconnect>>),
}

/// Someone who waits for the backend's word.
#[derive(Debug)]
pub(super) struct Knock {
    pub(super) seat: Occupant,
    /// Those of the rules in Rust.
    orders: Orders,
    verdict: oneshot::Sender<Result<(), Disconnect>>,
}

pub(crate) fn no_backend() -> Disconnect {
    Disconnect::new(Close::Full, "the room is waiting for its backend")
}

impl RoomState {
    pub(crate) fn enter(&mut self, world: &mut World, request: JoinRequest) -> Result<Entry, Disconnect> {
        let JoinRequest { channel, name, resume, identity, secret } = request;
        let shared = self.shared.clone();
        // Someone who has just left, or been kicked, has no seat to resume.
        self.roster.update_seats(world, &shared.settings);
        self.check_backend()?;
        let sub = identity.as_ref().ok().and_then(|identity| identity.sub.as_deref());
        if let Some(id) = self.roster.resume(resume.as_deref(), sub, &channel) {
            return Ok(Entry::Resumed(id));
        }
        let Identity { sub, claims } = identity?;
        let replaced = Disconnect::new(Close::Replaced, "a newer socket has this seat");
        self.turn_away(world, &replaced, |knock| {
            knock.verdict.is_closed() || sub.is_some() && knock.seat.player.sub == sub
        });

        lock(&shared.door).check(sub.as_deref())?;
        self.roster.make_room(world, &shared.settings, &self.limits)?;
        let id = PlayerId(self.roster.last_player + 1);
        lock(&shared.door).take(id, sub.clone())?;
        self.roster.last_player = id.0;
        let mut player = Player::without_body(id);
        (player.name, player.sub, player.claims) = (name, sub, claims);

        let (verdict, orders) = self.consult(world, |rules, stage| rules.admit(stage, &player));
        let (own, others) = orders.into_iter().partition(|&(player, _)| player == id);
        self.roster.obey(world, &shared.settings, others);
        self.roster.flush();
        if let Err(reason) = verdict {
            let why = Disconnect::new(Close::Kicked, reason);
            self.forget(world, &player, own, &why);
            return Err(why);
        }
        let mut seat = Occupant::new(player, secret);
        seat.connect(Some(channel));
        match self.backend.as_ref().filter(|backend| backend.admit) {
            Some(backend) => {
                let knock = to_json(&json!({"type": "knock", "player": seat.player}));
                backend.channel.post(Outgoing::Texts(vec![knock.into()]));
                let (verdict, answer) = oneshot::channel();
                self.knocks.push(Knock { seat, orders: own, verdict });
                Ok(Entry::Knocking(id, answer))
            }
            None => self.roster.add(world, &shared.settings, seat, own).map(|()| Entry::Seated(id)),
        }
    }

    /// Refuses if the room needs a backend and has none, or has one that is to be asked and cannot be yet.
    fn check_backend(&self) -> Result<(), Disconnect> {
        let is_needed =
            self.shared.settings.needs_backend || self.backend.as_ref().is_some_and(|it| it.admit);
        let is_ready = self.backend.as_ref().is_some_and(|it| it.welcomed && !it.channel.is_over());
        if is_needed && !is_ready { Err(no_backend()) } else { Ok(()) }
    }

    /// Seats someone who has knocked, if they are still there.
    pub(super) fn let_in(&mut self, world: &mut World, id: PlayerId, more: Orders) {
        if let Some(index) = self.knocks.iter().position(|knock| knock.seat.player.id == id) {
            let Knock { seat, mut orders, verdict } = self.knocks.remove(index);
            orders.extend(more);
            if verdict.send(self.roster.add(world, &self.shared.settings, seat, orders)).is_err() {
                self.roster.kick(id, "they gave up waiting");
            }
        }
    }

    /// Refuses someone who has knocked.
    pub(crate) fn refuse(&mut self, world: &mut World, id: PlayerId, why: &Disconnect) {
        self.turn_away(world, why, |knock| knock.seat.player.id == id);
    }

    /// Lets go of a backend whose socket has gone, and of those who waited for its word.
    pub(crate) fn dismiss_backend(&mut self, world: &mut World) {
        self.backend = None;
        self.turn_away(world, &no_backend(), |_| true);
    }

    fn turn_away(&mut self, world: &mut World, why: &Disconnect, is_meant: impl Fn(&Knock) -> bool) {
        for Knock { seat, orders, verdict } in Vec::from_iter(self.knocks.extract_if(.., |it| is_meant(it))) {
            self.forget(world, &seat.player, orders, why);
            verdict.send(Err(why.clone())).ok();
        }
    }

    /// Frees the seat of someone who never came in, and removes any body that was meant for them.
    fn forget(&mut self, world: &mut World, player: &Player, orders: Orders, why: &Disconnect) {
        lock(&self.shared.door).settle(player.sub.as_deref().filter(|_| why.close == Close::Kicked));
        lock(&self.shared.door).release(player.id);
        for (_, order) in orders {
            if let Order::Body(Some(body)) = order
                && self.roster.players().all(|other| other.body != body)
            {
                world.remove(body).ok();
            }
        }
    }
}
