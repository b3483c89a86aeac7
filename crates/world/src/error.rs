use crate::{BodyId, Kind};

/// Why the world refused something. A refused call leaves the world as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The body was removed, or never existed.
    #[error("there is no body {0}")]
    NoSuchBody(BodyId),
    /// A number is not finite, or is past its limit.
    #[error("{name} must be from {least:?} to {most:?}, not {value:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The property or argument.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least that is allowed.
        least: f64,
        /// The most that is allowed.
        most: f64,
    },
    /// A property or an edit that means nothing for this kind of body.
    #[error("{name} does not apply to a {kind} body")]
    #[non_exhaustive]
    WrongKind {
        /// The property or edit.
        name: &'static str,
        /// The body's kind.
        kind: Kind,
    },
    /// The body cannot grow, because another is in the way.
    #[error("no room: body {blocker} is in the way")]
    #[non_exhaustive]
    NoRoom {
        /// The body in the way.
        blocker: BodyId,
    },
    /// The system would not start the threads that were asked for.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Error {
    /// Blames a number that is out of range on something else.
    pub(crate) fn renamed(self, name: &'static str) -> Self {
        match self {
            Self::OutOfRange { value, least, most, .. } => Self::OutOfRange { name, value, least, most },
            other => other,
        }
    }
}
