//! What snapshots and recordings have in common: a header and a checksum.
//! `docs/determinism.md` gives the layout.

use xxhash_rust::xxh3::xxh3_64;

use super::wire::{LATEST_VERSION, Reader, Writer};
use crate::error::{Error, FileKind, Flaw};

/// The magic, the version, and the length of the contents.
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 8;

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

    pub(crate) fn refused(self, flaw: Flaw) -> Error {
        Error::BadFile { kind: self, flaw }
    }

    /// Puts a header before `contents`, and a checksum after them.
    pub(super) fn seal(self, contents: &Writer) -> Vec<u8> {
        let (version, length) = (contents.version.to_le_bytes(), (contents.bytes.len() as u64).to_le_bytes());
        let mut sealed = [&self.magic()[..], &version, &length, &contents.bytes, &[0; CHECKSUM]].concat();
        let (covered, checksum) = sealed.split_at_mut(HEADER + contents.bytes.len());
        checksum.copy_from_slice(&xxh3_64(covered).to_le_bytes());
        sealed
    }

    /// Checks what was [sealed](Self::seal), and returns its contents and whatever follows it.
    pub(super) fn open(self, bytes: &[u8]) -> Result<(Reader<'_>, &[u8]), Flaw> {
        if !self.may_be(bytes) {
            return Err(Flaw::Foreign);
        }
        let truncated = |needed| Flaw::Truncated { found: bytes.len() as u64, needed };
        let overhead = (HEADER + CHECKSUM) as u64;
        let header = bytes.first_chunk::<HEADER>().ok_or(truncated(overhead))?;
        let version = u32::from_le_bytes(std::array::from_fn(|at| header[8 + at]));
        let length = u64::from_le_bytes(std::array::from_fn(|at| header[12 + at]));
        if version > LATEST_VERSION {
            return Err(Flaw::Newer { found: version, known: LATEST_VERSION });
        }
        let needed = length.saturating_add(overhead);
        let split = usize::try_from(needed).ok().and_then(|needed| bytes.split_at_checked(needed));
        let (sealed, rest) = split.ok_or(truncated(needed))?;
        let (covered, checksum) = sealed.split_at(sealed.len() - CHECKSUM);
        if checksum != xxh3_64(covered).to_le_bytes() {
            return Err(Flaw::Damaged);
        }
        Ok((Reader::new(&covered[HEADER..], version), rest))
    }
}
