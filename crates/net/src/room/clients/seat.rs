//! One player's place in a room.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jostle::{Tick, World};
use jostle_protocol::{Close, Input, Own, Player, PlayerId};
use serde::{Deserialize, Serialize};

use super::channel::{Channel, MAX_WAITING_INPUTS};
use crate::base::disconnect::Disconnect;

/// It outlives its socket, so only what is not about the socket is saved.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub(crate) player: Player,
    pub(crate) resume: String,
    /// Ticks since the player dropped.
    #[serde(skip)]
    pub(crate) absence: u64,
    #[serde(skip)]
    pub(crate) has_never_played: bool,
    #[serde(skip)]
    pub(crate) channel: Option<Arc<Channel>>,
    /// The last input, without its payload, and the step before which it was applied.
    #[serde(skip)]
    held: (Input, Tick),
    /// Inputs that outlived their socket. The rules hear them, but they do not steer.
    #[serde(skip)]
    orphaned: Vec<Input>,
    #[serde(skip)]
    leaving: AtomicBool,
}

impl Occupant {
    pub(crate) fn new(player: Player, resume: String) -> Self {
        Self {
            player,
            resume,
            absence: 0,
            has_never_played: false,
            channel: None,
            held: Default::default(),
            orphaned: Vec::new(),
            leaving: false.into(),
        }
    }

    /// As it is saved.
    pub(crate) fn vacant(&self) -> Self {
        let mut player = self.player.clone();
        player.connected = false;
        Self::new(player, self.resume.clone())
    }

    /// Gives it to a new socket, or to none.
    pub(crate) fn connect(&mut self, channel: Option<Arc<Channel>>) {
        (self.player.connected, self.absence, self.held) = (channel.is_some(), 0, Default::default());
        if let Some(old) = std::mem::replace(&mut self.channel, channel) {
            old.end(Disconnect::new(Close::Replaced, "a newer socket has this seat"));
            if !old.ended_with(Close::Kicked) {
                self.orphaned.extend(old.drain_inputs());
                self.orphaned.drain(..self.orphaned.len().saturating_sub(MAX_WAITING_INPUTS));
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

    pub(crate) fn take_orphaned_inputs(&mut self, due: &mut Vec<(PlayerId, Input)>) {
        due.extend(self.orphaned.drain(..).map(|input| (self.player.id, input)));
    }

    /// Adds the inputs that are due to `due`, and gives the controls for this step. A button counts even if it
    /// was let go within the tick.
    pub(crate) fn take_inputs(&mut self, tick: Tick, due: &mut Vec<(PlayerId, Input)>) -> Input {
        self.take_orphaned_inputs(due);
        let mut pressed = 0;
        while let Some(input) = self.channel.as_ref().and_then(|channel| channel.pop_input(tick)) {
            pressed |= input.buttons;
            self.has_never_played = false;
            self.held = (Input { payload: Vec::new(), ..input }, tick);
            due.push((self.player.id, input));
        }
        Input { buttons: self.held.0.buttons | pressed, ..self.held.0.clone() }
    }

    pub(crate) fn own(&self, world: &World) -> Option<(PlayerId, Own)> {
        let (input, applied) = &self.held;
        Some((self.player.id, Own::new(world.body(self.player.body).ok()?, input.sequence, *applied)))
    }
}
