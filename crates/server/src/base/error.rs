use std::any::Any;

use jostle::Tick;

/// Why a room did not do what was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world refused the command, and is as it was.
    #[error(transparent)]
    Refused(#[from] jostle::Error),
    /// The world refused one command of a batch, so none of them applies.
    #[error("command {index} of the batch was refused: {cause}")]
    #[non_exhaustive]
    BatchRefused {
        /// Which, counting from 0.
        index: usize,
        /// Why.
        cause: jostle::Error,
    },
    /// As many calls are waiting as the room [allows](crate::RoomOptions). This one was not taken.
    #[error("the room's queue is full")]
    Full,
    /// The call was for a tick that has been taken.
    #[error("too late for tick {tick}: the next is {next}")]
    #[non_exhaustive]
    TooLate {
        /// What was asked for.
        tick: Tick,
        /// The earliest that was still to come.
        next: Tick,
    },
    /// The room was stopped, or its host shut down.
    #[error("the room has stopped")]
    Stopped,
    /// The rules returned this error, which ended the room.
    #[error("the rules failed: {0}")]
    Rules(String),
    /// The rules, the step or a closure panicked with this message, which ended the room.
    #[error("the room panicked: {0}")]
    Panicked(String),
    /// Rules or a callback tried to wait for a room, which may need the very thread that they are on.
    #[error("cannot wait for a room on a host's thread; use `then` or `try_recv`")]
    WouldDeadlock,
    /// The system would not start the host's threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Error {
    pub(crate) fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let literal = payload.downcast_ref::<&str>().copied();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        Self::Panicked(literal.or(formatted).unwrap_or("no message").to_owned())
    }
}
