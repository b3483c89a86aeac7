//! What passes between a room and one socket. Neither end ever waits for the other.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use jostle::Tick;
use jostle_protocol::{Close, TimedInput};
use serde_json::Value;
use tokio::sync::{Notify, mpsc};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::report::TickReport;
use crate::base::disconnect::Disconnect;
use crate::base::sync::lock;

const MAX_UNREAD: usize = 256;
/// A longer bundle is split, so that the bound on the outbox is also one on messages.
const MAX_BUNDLE: usize = 256;
pub(super) const MAX_WAITING_INPUTS: usize = 128;
/// Of a player's JSON messages. They wait for long only while the room is paused.
pub(super) const MAX_WAITING_BYTES: usize = 256 << 10;

/// Something for a socket to send.
#[derive(Debug)]
pub(crate) enum Outgoing {
    Texts(Vec<Utf8Bytes>),
    /// Turned into JSON by the socket's task, to spare the tick.
    Report(Box<TickReport>),
}

/// The part that both ends hold.
#[derive(Debug)]
pub(crate) struct Channel {
    /// Each with the step before which it is due.
    inputs: Mutex<VecDeque<(Tick, TimedInput)>>,
    /// The player's JSON messages, each with its length, and the sum of those.
    messages: Mutex<(Vec<(Value, usize)>, usize)>,
    /// How many ticks ahead the player runs, or 0 if they do not predict.
    lead: AtomicU8,
    /// The messages of the tick or batch in progress.
    bundle: Mutex<Vec<Utf8Bytes>>,
    outbox: mpsc::Sender<Outgoing>,
    disconnect: OnceLock<Disconnect>,
    ended: Notify,
}

impl Channel {
    pub(crate) fn open() -> (Arc<Self>, mpsc::Receiver<Outgoing>) {
        let (outbox, receiver) = mpsc::channel(MAX_UNREAD);
        let channel = Self {
            inputs: Mutex::default(),
            messages: Mutex::default(),
            lead: AtomicU8::new(0),
            bundle: Mutex::default(),
            outbox,
            disconnect: OnceLock::new(),
            ended: Notify::new(),
        };
        (Arc::new(channel), receiver)
    }

    pub(crate) fn post(&self, outgoing: Outgoing) {
        if let Err(mpsc::error::TrySendError::Full(_)) = self.outbox.try_send(outgoing) {
            self.end(Disconnect::new(Close::Stalled, "too many messages are unread"));
        }
    }

    /// Holds a message until [`flush`](Self::flush), as a socket has no time to drain within a burst.
    pub(crate) fn write(&self, text: Utf8Bytes) {
        let mut bundle = lock(&self.bundle);
        bundle.push(text);
        if bundle.len() == MAX_BUNDLE {
            self.post(Outgoing::Texts(std::mem::take(&mut bundle)));
        }
    }

    pub(crate) fn flush(&self) {
        let bundle = std::mem::take(&mut *lock(&self.bundle));
        if !bundle.is_empty() {
            self.post(Outgoing::Texts(bundle));
        }
    }

    pub(crate) fn push_input(&self, due: Tick, input: TimedInput) {
        let mut inputs = lock(&self.inputs);
        if inputs.len() == MAX_WAITING_INPUTS {
            inputs.pop_front();
        }
        inputs.push_back((due, input));
    }

    /// The oldest input, if it is due before step `tick`.
    pub(crate) fn pop_input(&self, tick: Tick) -> Option<TimedInput> {
        lock(&self.inputs).pop_front_if(|(due, _)| *due <= tick).map(|(_, input)| input)
    }

    /// Every input that waits, due or not.
    pub(crate) fn drain_inputs(&self) -> impl Iterator<Item = TimedInput> + use<> {
        std::mem::take(&mut *lock(&self.inputs)).into_iter().map(|(_, input)| input)
    }

    pub(crate) fn push_message(&self, data: Value, length: usize) -> Result<(), Disconnect> {
        let (messages, bytes) = &mut *lock(&self.messages);
        if *bytes > MAX_WAITING_BYTES {
            return Err(Disconnect::new(Close::Flood, "too many messages wait for the room's next step"));
        }
        *bytes += length;
        messages.push((data, length));
        Ok(())
    }

    /// Each with its length.
    pub(crate) fn take_messages(&self) -> Vec<(Value, usize)> {
        std::mem::take(&mut *lock(&self.messages)).0
    }

    pub(crate) fn set_lead(&self, ticks: u8) {
        self.lead.store(ticks.max(1), Ordering::Relaxed);
    }

    /// How many ticks ahead the player runs, if they predict.
    pub(crate) fn lead(&self) -> Option<u8> {
        Some(self.lead.load(Ordering::Relaxed)).filter(|&ticks| ticks > 0)
    }

    /// The first reason stands.
    pub(crate) fn end(&self, disconnect: Disconnect) {
        self.disconnect.get_or_init(|| disconnect);
        self.ended.notify_one();
    }

    /// Whether it has been ended, or the socket's task has gone.
    pub(crate) fn is_over(&self) -> bool {
        self.disconnect.get().is_some() || self.is_abandoned()
    }

    /// Whether the socket's task has gone.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.outbox.is_closed()
    }

    pub(crate) fn ended_with(&self, close: Close) -> bool {
        self.disconnect.get().is_some_and(|disconnect| disconnect.close == close)
    }

    /// For the socket's task alone.
    pub(crate) async fn ended(&self) -> Disconnect {
        loop {
            match self.disconnect.get() {
                Some(disconnect) => return disconnect.clone(),
                None => self.ended.notified().await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unread_messages_are_bounded() {
        let (channel, _receiver) = Channel::open();
        (0..MAX_UNREAD * MAX_BUNDLE).for_each(|_| channel.write("hi".into()));
        channel.flush();
        assert!(!channel.is_over());
        channel.write("hi".into());
        channel.flush();
        assert!(channel.ended_with(Close::Stalled));
    }
}
