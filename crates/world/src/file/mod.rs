//! What snapshots and recordings have in common: a header, a checksum, and a way to write values.
//! `docs/determinism.md` gives the layout.

mod values;
mod wire;

use std::fmt;

pub(crate) use wire::{Reader, Wire, wire_struct};
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// The magic, the version, and the length of the contents.
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 8;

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

impl FileKind {
    /// What a file claims to be, by its first eight bytes, or by as many as are left of it.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Snapshot, Self::Recording].into_iter().find(|kind| !bytes.is_empty() && kind.may_be(bytes))
    }

    fn may_be(self, bytes: &[u8]) -> bool {
        self.magic().iter().zip(bytes).all(|(expected, byte)| expected == byte)
    }

    const fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Snapshot => b"\x89JOSTLES",
            Self::Recording => b"\x89JOSTLER",
        }
    }

    const fn version(self) -> u32 {
        match self {
            Self::Snapshot | Self::Recording => 1,
        }
    }

    pub(crate) fn refused(self, flaw: Flaw) -> Error {
        Error::BadFile { kind: self, flaw }
    }

    /// Puts a header before what `write` appends, and a checksum after it.
    pub(crate) fn seal(self, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = [&self.magic()[..], &self.version().to_le_bytes(), &[0; 8]].concat();
        write(&mut bytes);
        let length = (bytes.len() - HEADER) as u64;
        bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Checks what was [sealed](Self::seal), and returns its contents and whatever follows it.
    pub(crate) fn open(self, bytes: &[u8]) -> Result<(Reader<'_>, &[u8]), Flaw> {
        if !self.may_be(bytes) {
            return Err(Flaw::Foreign);
        }
        let truncated = |needed| Flaw::Truncated { found: bytes.len() as u64, needed };
        let overhead = (HEADER + CHECKSUM) as u64;
        let header = bytes.first_chunk::<HEADER>().ok_or(truncated(overhead))?;
        let version = u32::from_le_bytes(std::array::from_fn(|at| header[8 + at]));
        let length = u64::from_le_bytes(std::array::from_fn(|at| header[12 + at]));
        if version > self.version() {
            return Err(Flaw::Newer { found: version, known: self.version() });
        }
        let needed = length.saturating_add(overhead);
        let split = usize::try_from(needed).ok().and_then(|needed| bytes.split_at_checked(needed));
        let (sealed, rest) = split.ok_or(truncated(needed))?;
        let (covered, checksum) = sealed.split_at(sealed.len() - CHECKSUM);
        if checksum != xxh3_64(covered).to_le_bytes() {
            return Err(Flaw::Damaged);
        }
        Ok((Reader::new(&covered[HEADER..]), rest))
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
