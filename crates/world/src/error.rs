//! Why the world refuses a call or a file.

use std::fmt;
use std::ops::RangeInclusive;

use crate::cell::GridId;
use crate::id::{BodyId, STEP_VERSION, Tick};
use crate::kind::Kind;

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
    /// A body was told to chase, ignore or attach itself.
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
    /// A call on many bodies was given more or fewer values than ids.
    #[error("there are {ids} ids, but {values} values")]
    #[non_exhaustive]
    UnequalLengths {
        /// How many ids there are.
        ids: usize,
        /// How many values, or places for them.
        values: usize,
    },
    /// A call on many bodies was refused for one of them.
    #[error("at index {index}: {cause}")]
    #[non_exhaustive]
    AtIndex {
        /// Which, in the caller's list.
        index: usize,
        /// What a call on that one alone would give.
        cause: Box<Error>,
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
        /// The [`STEP_VERSION`] that made the recording.
        step_version: u32,
    },
    /// The tile grid was removed, or never existed.
    #[error("there is no grid {0}")]
    NoSuchGrid(GridId),
    /// A cell was given a kind that its grid lacks.
    #[error("there is no kind {kind}: the grid has {kinds}, numbered from 0")]
    #[non_exhaustive]
    NoSuchCellKind {
        /// What was given.
        kind: u16,
        /// How many the grid has.
        kinds: usize,
    },
    /// A rectangle of cells was given more or fewer kinds than one for each.
    #[error("there are {cells} cells, but {kinds} kinds")]
    #[non_exhaustive]
    UnequalCells {
        /// How many the rectangle has.
        cells: u64,
        /// How many were given.
        kinds: usize,
    },
    /// An edit that a cell of a tile grid cannot take.
    #[error("{name} does not apply to a cell of a grid; give the cell another kind")]
    #[non_exhaustive]
    OnCell {
        /// The edit.
        name: &'static str,
    },
    /// There would be more of something than is allowed.
    #[error("there can be at most {most} {what}")]
    #[non_exhaustive]
    TooMany {
        /// Of what, for people to read.
        what: &'static str,
        /// The limit.
        most: usize,
    },
}

fn extent(kept: Option<&RangeInclusive<Tick>>) -> String {
    match kept {
        Some(kept) => format!("holds {} to {}", kept.start(), kept.end()),
        None => "is off or empty; a snapshot holds none, so it is empty after a load".to_owned(),
    }
}

impl Error {
    #[cold]
    pub(crate) fn at(self, index: usize) -> Self {
        Self::AtIndex { index, cause: Box::new(self) }
    }

    /// Blames a number that is out of range on something else.
    pub(crate) fn renamed(self, name: &'static str) -> Self {
        match self {
            Self::OutOfRange { value, least, most, .. } => Self::OutOfRange { name, value, least, most },
            other => other,
        }
    }
}

/// Explains a difference, if the step has changed.
fn blame(step_version: u32) -> String {
    if step_version == STEP_VERSION {
        return String::new();
    }
    format!(", which was made with version {step_version} of the step; this is version {STEP_VERSION}")
}

/// A kind of file that a world writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// From [`World::snapshot`](crate::World::snapshot).
    Snapshot,
    /// From [`World::take_recording`](crate::World::take_recording).
    Recording,
}

/// What is wrong with a snapshot or a recording.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// It is some other kind of file.
    #[error("it is some other kind of file")]
    Foreign,
    /// Its end is missing, or the length in its header is damaged.
    #[error("it is truncated or damaged, with {found} bytes where {needed} are needed")]
    #[non_exhaustive]
    Truncated {
        /// The bytes that it has.
        found: u64,
        /// The bytes that it should have, as far as can be told.
        needed: u64,
    },
    /// It has changed since it was written.
    #[error("it is damaged, and its checksum does not match")]
    Damaged,
    /// It was written in a later format, or the version in its header is damaged.
    #[error("its format is version {found}, which is newer than this build's {known}, or it is damaged")]
    #[non_exhaustive]
    Newer {
        /// The file's version.
        found: u32,
        /// The latest that this build reads.
        known: u32,
    },
    /// Its checksum is right, but no world would have written it.
    #[error("its contents are invalid: {0}")]
    Invalid(String),
}

impl Flaw {
    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub(crate) fn unless(holds: bool, cause: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::invalid(cause)) }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Snapshot => "snapshot",
            Self::Recording => "recording",
        })
    }
}
