//! Errors, sorted into the classes that other languages tell apart.

use std::fmt::Display;
use std::io::ErrorKind;

/// The result of a call from another language.
pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Picks a language's exception or status code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No such body, grid, kind of cell or tick.
    NotFound,
    /// A value is out of range, or does not suit the body.
    Invalid,
    /// A value is of the wrong type, or a key is unknown.
    WrongType,
    /// The world was closed.
    Closed,
    /// A snapshot, a recording, a scene or a level is malformed.
    BadFile,
    /// A replay did not go as it was recorded.
    Diverged,
    /// The system would not read a file, or start a thread.
    System(ErrorKind),
}

/// Why a call was refused. It changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Its class.
    pub cause: Cause,
    /// For people to read.
    pub message: String,
}

impl Cause {
    /// A failure of this class.
    #[cold]
    pub fn with(self, message: impl Display) -> Failure {
        Failure { cause: self, message: message.to_string() }
    }

    fn of(error: &jostle::Error) -> Self {
        use jostle::Error::*;
        match error {
            AtIndex { cause, .. } => Self::of(cause),
            NoSuchBody(_) | NoSuchGrid(_) | NoSuchCellKind { .. } | NotInHistory { .. } => Self::NotFound,
            BadFile { .. } => Self::BadFile,
            Diverged { .. } => Self::Diverged,
            Threads { .. } => Self::System(ErrorKind::Other),
            _ => Self::Invalid,
        }
    }
}

impl Failure {
    /// Blames one item of a list, as the world does.
    pub fn at(self, index: usize) -> Self {
        self.cause.with(format_args!("at index {index}: {}", self.message))
    }
}

impl From<jostle::Error> for Failure {
    fn from(error: jostle::Error) -> Self {
        Cause::of(&error).with(error)
    }
}

impl From<jostle_level::Error> for Failure {
    fn from(error: jostle_level::Error) -> Self {
        match &error {
            jostle_level::Error::Io { cause, .. } if cause.kind() != ErrorKind::InvalidData => {
                Cause::System(cause.kind())
            }
            jostle_level::Error::Io { .. } | jostle_level::Error::Invalid { .. } => Cause::BadFile,
            _ => Cause::Invalid,
        }
        .with(error)
    }
}
