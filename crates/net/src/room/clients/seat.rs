//! One player's place in a room.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jostle::{Tick, World};
use jostle_protocol::{Close, Input, Own, Player, PlayerId};
use serde::{Deserialize, Serialize};

use super::channel::{Line, MAX_WAITING_INPUTS};
use crate::base::disconnect::Goodbye;

/// It outlives its socket, so only what is not about the socket is saved.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) player: Player,
    pub(crate) resume: String,
    /// Ticks since the player dropped.
    #[serde(skip)]
    pub(crate) absence: u64,
    #[serde(skip)]
    pub(crate) line: Option<Arc<Line>>,
    /// The last input, without its payload, and the step before which it was applied.
    #[serde(skip)]
    held: (Input, Tick),
    /// Inputs that outlived their socket. The rules hear them, but they do not steer.
    #[serde(skip)]
    stranded: Vec<Input>,
    #[serde(skip)]
    leaving: AtomicBool,
}

impl Seat {
    pub(crate) fn new(player: Player, resume: String) -> Self {
        Self {
            player,
            resume,
            absence: 0,
            line: None,
            held: Default::default(),
            stranded: Vec::new(),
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
    pub(crate) fn connect(&mut self, line: Option<Arc<Line>>) {
        (self.player.connected, self.absence, self.held) = (line.is_some(), 0, Default::default());
        if let Some(old) = std::mem::replace(&mut self.line, line) {
            old.end(Goodbye::new(Close::Replaced, "a newer socket has this seat"));
            if !old.ended_with(Close::Kicked) {
                self.stranded.extend(old.drain_inputs());
                self.stranded.drain(..self.stranded.len().saturating_sub(MAX_WAITING_INPUTS));
            }
        }
    }

    pub(crate) fn kick(&self, reason: &str) {
        self.leaving.store(true, Ordering::Relaxed);
        if let Some(line) = &self.line {
            line.flush();
            line.end(Goodbye::new(Close::Kicked, reason));
        }
    }

    /// Notices that the socket has gone, and tells whether the player has gone for good.
    pub(crate) fn has_left(&mut self) -> bool {
        if let Some(line) = self.line.as_ref().filter(|line| line.is_over()) {
            *self.leaving.get_mut() |= line.ended_with(Close::Left);
            self.connect(None);
        }
        *self.leaving.get_mut()
    }

    pub(crate) fn take_stranded(&mut self, due: &mut Vec<(PlayerId, Input)>) {
        due.extend(self.stranded.drain(..).map(|input| (self.player.id, input)));
    }

    /// Adds the inputs that are due to `due`, and gives the controls for this step. A button counts even if it
    /// was let go within the tick.
    pub(crate) fn take_inputs(&mut self, tick: Tick, due: &mut Vec<(PlayerId, Input)>) -> Input {
        self.take_stranded(due);
        let mut pressed = 0;
        while let Some(input) = self.line.as_ref().and_then(|line| line.pop_input(tick)) {
            pressed |= input.buttons;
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
