//! A bounded channel that drops its oldest update, so that the sender never waits.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TrySendError};
use jostle::Tick;

use crate::base::blocking::may_block;
use crate::base::error::Error;

/// A channel's slots are allocated up front.
const MAX_UPDATES: usize = 1 << 16;

/// One tick's [bodies](crate::Room::states) or [events](crate::Room::events).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update<T> {
    /// The step that it follows.
    pub tick: Tick,
    /// The bodies or events, shared with the other subscribers.
    pub value: Arc<[T]>,
    /// How many updates were dropped just before this one, because the subscriber was too slow.
    pub missed: u64,
}

/// An update, with the number of those sent before it. A gap in the numbers is what was missed.
type Numbered<T> = (u64, Tick, Arc<[T]>);

/// A stream of [`Update`]s from a room. Drop it to unsubscribe.
///
/// Once the room has ended and all that it sent has been read, each method gives the error that ended it.
#[derive(Debug)]
pub struct Subscription<T> {
    updates: Receiver<Numbered<T>>,
    expected: u64,
    ended: Arc<OnceLock<Error>>,
}

impl<T> Subscription<T> {
    /// Waits for the next update.
    ///
    /// # Errors
    /// What ended the room; or, in rules or a callback, [`Error::WouldDeadlock`].
    pub fn recv(&mut self) -> Result<Update<T>, Error> {
        may_block()?;
        self.updates.recv().map(|update| self.accept(update)).map_err(|_| self.cause())
    }

    /// Waits for the next update, but no longer than `timeout`.
    ///
    /// # Errors
    /// As for [`recv`](Self::recv).
    pub fn recv_timeout(&mut self, timeout: Duration) -> Result<Option<Update<T>>, Error> {
        may_block()?;
        match self.updates.recv_timeout(timeout) {
            Ok(update) => Ok(Some(self.accept(update))),
            Err(error) if error.is_timeout() => Ok(None),
            Err(_) => Err(self.cause()),
        }
    }

    /// The next update, if one is waiting.
    ///
    /// # Errors
    /// What ended the room.
    pub fn try_recv(&mut self) -> Result<Option<Update<T>>, Error> {
        match self.updates.try_recv() {
            Ok(update) => Ok(Some(self.accept(update))),
            Err(error) if error.is_empty() => Ok(None),
            Err(_) => Err(self.cause()),
        }
    }

    fn accept(&mut self, (number, tick, value): Numbered<T>) -> Update<T> {
        let missed = number - self.expected;
        self.expected = number + 1;
        Update { tick, value, missed }
    }

    fn cause(&self) -> Error {
        self.ended.get().cloned().unwrap_or(Error::Stopped)
    }
}

/// The room's end of a [`Subscription`].
pub(crate) struct Publisher<T> {
    sender: Sender<Numbered<T>>,
    oldest: Receiver<Numbered<T>>,
    sent: u64,
    ended: Arc<OnceLock<Error>>,
}

pub(crate) fn channel<T>(capacity: usize) -> (Publisher<T>, Subscription<T>) {
    let (sender, updates) = crossbeam_channel::bounded(capacity.clamp(1, MAX_UPDATES));
    let ended = Arc::default();
    let publisher = Publisher { sender, oldest: updates.clone(), sent: 0, ended: Arc::clone(&ended) };
    (publisher, Subscription { updates, expected: 0, ended })
}

impl<T> Publisher<T> {
    pub(crate) fn send(&mut self, tick: Tick, value: Arc<[T]>) {
        let mut update = (self.sent, tick, value);
        self.sent += 1;
        while let Err(TrySendError::Full(refused)) = self.sender.try_send(update) {
            _ = self.oldest.try_recv();
            update = refused;
        }
    }

    /// Whether the subscription still exists. The channel cannot tell, since the publisher has a receiver too.
    pub(crate) fn has_subscriber(&self) -> bool {
        Arc::strong_count(&self.ended) > 1
    }

    pub(crate) fn close(self, cause: &Error) {
        _ = self.ended.set(cause.clone());
    }
}
