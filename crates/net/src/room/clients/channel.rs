//! What passes between a room and one socket. Neither end ever waits for the other.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use axum::extract::ws::Utf8Bytes;
use jostle::Tick;
use jostle_protocol::{Close, Input};
use tokio::sync::{Notify, mpsc};

use super::report::Report;
use crate::base::disconnect::Goodbye;
use crate::base::sync::lock;

const MAX_UNREAD: usize = 256;
/// A longer bundle is split, so that the bound on mail is also one on messages.
const MAX_BUNDLE: usize = 256;
pub(super) const MAX_WAITING_INPUTS: usize = 128;

/// Something for a socket to send.
#[derive(Debug)]
pub(crate) enum Mail {
    Texts(Vec<Utf8Bytes>),
    /// Turned into JSON by the socket's task, to spare the tick.
    Report(Box<Report>),
}

/// The part that both ends hold.
#[derive(Debug)]
pub(crate) struct Line {
    /// Each with the step before which it is due.
    inputs: Mutex<VecDeque<(Tick, Input)>>,
    /// The messages of the tick or batch in progress.
    bundle: Mutex<Vec<Utf8Bytes>>,
    outbox: mpsc::Sender<Mail>,
    goodbye: OnceLock<Goodbye>,
    ended: Notify,
}

impl Line {
    pub(crate) fn open() -> (Arc<Self>, mpsc::Receiver<Mail>) {
        let (outbox, mail) = mpsc::channel(MAX_UNREAD);
        let line = Self {
            inputs: Mutex::default(),
            bundle: Mutex::default(),
            outbox,
            goodbye: OnceLock::new(),
            ended: Notify::new(),
        };
        (Arc::new(line), mail)
    }

    pub(crate) fn post(&self, mail: Mail) {
        if let Err(mpsc::error::TrySendError::Full(_)) = self.outbox.try_send(mail) {
            self.end(Goodbye::new(Close::Stalled, "too many messages are unread"));
        }
    }

    /// Holds a message until [`flush`](Self::flush), as a socket has no time to drain within a burst.
    pub(crate) fn write(&self, text: Utf8Bytes) {
        let mut bundle = lock(&self.bundle);
        bundle.push(text);
        if bundle.len() == MAX_BUNDLE {
            self.post(Mail::Texts(std::mem::take(&mut bundle)));
        }
    }

    pub(crate) fn flush(&self) {
        let bundle = std::mem::take(&mut *lock(&self.bundle));
        if !bundle.is_empty() {
            self.post(Mail::Texts(bundle));
        }
    }

    pub(crate) fn push_input(&self, due: Tick, input: Input) {
        let mut inputs = lock(&self.inputs);
        if inputs.len() == MAX_WAITING_INPUTS {
            inputs.pop_front();
        }
        inputs.push_back((due, input));
    }

    /// The oldest input, if it is due before step `tick`.
    pub(crate) fn pop_input(&self, tick: Tick) -> Option<Input> {
        lock(&self.inputs).pop_front_if(|(due, _)| *due <= tick).map(|(_, input)| input)
    }

    /// Every input that waits, due or not.
    pub(crate) fn drain_inputs(&self) -> impl Iterator<Item = Input> + use<> {
        std::mem::take(&mut *lock(&self.inputs)).into_iter().map(|(_, input)| input)
    }

    /// The first reason stands.
    pub(crate) fn end(&self, goodbye: Goodbye) {
        self.goodbye.get_or_init(|| goodbye);
        self.ended.notify_one();
    }

    /// Whether it has been ended, or the socket's task has gone.
    pub(crate) fn is_over(&self) -> bool {
        self.goodbye.get().is_some() || self.is_deserted()
    }

    /// Whether the socket's task has gone.
    pub(crate) fn is_deserted(&self) -> bool {
        self.outbox.is_closed()
    }

    pub(crate) fn ended_with(&self, close: Close) -> bool {
        self.goodbye.get().is_some_and(|goodbye| goodbye.close == close)
    }

    /// For the socket's task alone.
    pub(crate) async fn ended(&self) -> Goodbye {
        loop {
            match self.goodbye.get() {
                Some(goodbye) => return goodbye.clone(),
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
        let (line, _mail) = Line::open();
        (0..MAX_UNREAD * MAX_BUNDLE).for_each(|_| line.write("hi".into()));
        line.flush();
        assert!(!line.is_over());
        line.write("hi".into());
        line.flush();
        assert!(line.ended_with(Close::Stalled));
    }
}
