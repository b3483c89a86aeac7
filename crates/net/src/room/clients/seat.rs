//! One player's place in a room.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jostle::{BodyId, Tick, World};
use jostle_protocol::{Close, Input, Movement, Own, Player, PlayerId, TimedInput};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::Eyes;
use super::channel::{Channel, MAX_WAITING_BYTES, MAX_WAITING_INPUTS};
use super::news::News;
use super::order::{Focus, Steering};
use crate::base::disconnect::Disconnect;
use crate::room::settings::FIRST_SIGHT;

/// What the rules have said of a player.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Role {
    /// They are kept without a body.
    pub(crate) is_benched: bool,
    pub(crate) steering: Steering,
    pub(crate) sight: u32,
    pub(crate) seen_by: Option<u32>,
    /// The body that has been given that mask. It is given once, so that a later word on the body holds.
    #[serde(default)]
    pub(crate) masked: u64,
    pub(crate) focus: Option<Focus>,
}

impl Default for Role {
    fn default() -> Self {
        Self {
            is_benched: false,
            steering: Steering::Room,
            sight: FIRST_SIGHT,
            seen_by: None,
            masked: 0,
            focus: None,
        }
    }
}

/// It outlives its socket, so only what is not about the socket is saved.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub(crate) player: Player,
    pub(crate) resume: String,
    #[serde(default)]
    pub(crate) role: Role,
    /// The middle of their view, which stays where it was if there is nothing to follow.
    #[serde(default)]
    pub(crate) center: [f64; 2],
    /// Ticks since the player dropped.
    #[serde(skip)]
    pub(crate) absence: u64,
    #[serde(skip)]
    pub(crate) has_never_played: bool,
    #[serde(skip)]
    pub(crate) channel: Option<Arc<Channel>>,
    /// The last input, without its payload.
    #[serde(skip)]
    pub(crate) held: Input,
    /// The step before which it was applied.
    #[serde(skip)]
    applied: Tick,
    /// For the step in progress.
    #[serde(skip)]
    pub(crate) controls: Input,
    /// Inputs that outlived their socket. The rules hear them, but they do not steer.
    #[serde(skip)]
    orphaned: Vec<TimedInput>,
    /// So did these messages, each with its length.
    #[serde(skip)]
    orphaned_messages: Vec<(Value, usize)>,
    /// Whether the rules take them to be connected.
    #[serde(skip)]
    pub(crate) is_thought_connected: bool,
    /// Whether the rules have yet to hear of a new socket.
    #[serde(skip)]
    pub(crate) has_resumed: bool,
    #[serde(skip)]
    leaving: AtomicBool,
}

impl Occupant {
    pub(crate) fn new(player: Player, resume: String) -> Self {
        Self {
            player,
            resume,
            role: Role::default(),
            center: [0.0; 2],
            absence: 0,
            has_never_played: false,
            channel: None,
            held: Input::default(),
            applied: Tick::default(),
            controls: Input::default(),
            orphaned: Vec::new(),
            orphaned_messages: Vec::new(),
            is_thought_connected: false,
            has_resumed: false,
            leaving: false.into(),
        }
    }

    /// As it is saved.
    pub(crate) fn vacant(&self) -> Self {
        let mut player = self.player.clone();
        player.connected = false;
        Self { role: self.role, center: self.center, ..Self::new(player, self.resume.clone()) }
    }

    /// Gives it to a new socket, or to none.
    pub(crate) fn connect(&mut self, channel: Option<Arc<Channel>>) {
        (self.player.connected, self.absence) = (channel.is_some(), 0);
        (self.held, self.applied) = Default::default();
        if let Some(old) = std::mem::replace(&mut self.channel, channel) {
            old.end(Disconnect::new(Close::Replaced, "a newer socket has this seat"));
            if !old.ended_with(Close::Kicked) {
                self.orphaned.extend(old.drain_inputs());
                self.orphaned.drain(..self.orphaned.len().saturating_sub(MAX_WAITING_INPUTS));
                if self.orphaned_messages.iter().map(|(_, length)| length).sum::<usize>() < MAX_WAITING_BYTES
                {
                    self.orphaned_messages.extend(old.take_messages());
                }
            }
        }
    }

    pub(crate) fn kick(&self, reason: &str) {
        self.leaving.store(true, Ordering::Relaxed);
        if let Some(channel) = &self.channel {
            channel.flush();
            channel.end(Disconnect::new(Close::Kicked, reason));
        }
    }

    /// Notices that the socket has gone, and tells whether the player has gone for good.
    pub(crate) fn has_left(&mut self) -> bool {
        if let Some(channel) = self.channel.as_ref().filter(|channel| channel.is_over()) {
            *self.leaving.get_mut() |= channel.ended_with(Close::Left);
            self.connect(None);
        }
        *self.leaving.get_mut()
    }

    pub(crate) fn take_orphaned(&mut self, due: &mut Vec<(PlayerId, TimedInput)>, news: &mut News) {
        let id = self.player.id;
        due.extend(self.orphaned.drain(..).map(|input| (id, input)));
        news.messages.extend(self.orphaned_messages.drain(..).map(|(data, _)| (id, data)));
    }

    /// Hands over what has come of the socket by step `tick`, and sets the controls for that.
    pub(crate) fn take_turn(&mut self, tick: Tick, due: &mut Vec<(PlayerId, TimedInput)>, news: &mut News) {
        self.take_orphaned(due, news);
        let (id, first, is_connected) = (self.player.id, due.len(), self.player.connected);
        if let Some(channel) = &self.channel {
            due.extend(std::iter::from_fn(|| channel.pop_input(tick)).map(|input| (id, input)));
            news.messages.extend(channel.take_messages().into_iter().map(|(data, _)| (id, data)));
        }
        if due.len() > first {
            (self.has_never_played, self.applied) = (false, tick);
        }
        self.controls = self.held.hold(due[first..].iter().map(|(_, timed)| &timed.input));

        let was_connected = std::mem::replace(&mut self.is_thought_connected, is_connected);
        news.drops.extend((was_connected && !is_connected).then_some(id));
        news.resumes.extend((std::mem::take(&mut self.has_resumed) && is_connected).then_some(id));
    }

    /// The built-in rules that move them, in a room that has these.
    pub(crate) fn movement(&self, of_room: Option<Movement>) -> Option<Movement> {
        if let Steering::Own(movement) = self.role.steering { movement } else { of_room }
    }

    pub(crate) fn eyes(&self) -> Eyes {
        Eyes { sight: self.role.sight, player: Some(self.player.id), body: Some(self.player.body) }
    }

    /// Moves the view to its focus, or else to their body.
    pub(crate) fn look(&mut self, world: &World) {
        let center_of = |body| world.body(body).ok().map(|body| body.center().into());
        let focus = self.role.focus.and_then(|focus| match focus {
            Focus::Point(point) => Some(point),
            Focus::Body(body) => center_of(BodyId::new(body)?),
        });
        self.center = focus.or_else(|| center_of(self.player.body)).unwrap_or(self.center);
    }

    pub(crate) fn own(&self, world: &World) -> Option<Own> {
        Some(Own::new(world.body(self.player.body).ok()?, self.held.sequence, self.applied))
    }
}
