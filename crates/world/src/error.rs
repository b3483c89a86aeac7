use std::ops::RangeInclusive;

use crate::replay::blame;
use crate::{BodyId, FileKind, Flaw, Kind, Tick};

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
        /// The property or argument, for people to read.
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
    /// A body was told to chase or ignore itself.
    #[error("a body cannot {name} itself")]
    #[non_exhaustive]
    Itself {
        /// The property.
        name: &'static str,
    },
    /// The body cannot grow, because another is in the way.
    #[error("no room: body {blocker} is in the way")]
    #[non_exhaustive]
    NoRoom {
        /// The body in the way.
        blocker: BodyId,
    },
    /// The system would not start the threads that were asked for.
    #[error("cannot start threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// What the system said.
        cause: String,
    },
    /// A snapshot or a recording cannot be read.
    #[error("cannot read the {kind}: {flaw}")]
    #[non_exhaustive]
    BadFile {
        /// What it was read as.
        kind: FileKind,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// The history does not hold that tick.
    #[error("tick {tick} is not in the history, which {}", extent(kept.as_ref()))]
    #[non_exhaustive]
    NotInHistory {
        /// What was asked for.
        tick: Tick,
        /// What it holds.
        kept: Option<RangeInclusive<Tick>>,
    },
    /// A replay did not go as it was recorded.
    #[error("tick {tick} differs from the recording{}", blame(*step_version))]
    #[non_exhaustive]
    Diverged {
        /// The first that differs.
        tick: Tick,
        /// The [`STEP_VERSION`](crate::STEP_VERSION) that made the recording.
        step_version: u32,
    },
}

fn extent(kept: Option<&RangeInclusive<Tick>>) -> String {
    match kept {
        Some(kept) => format!("holds {} to {}", kept.start(), kept.end()),
        None => "is off or empty; a snapshot holds none, so it is empty after a load".to_owned(),
    }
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
