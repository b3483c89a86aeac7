//! The entries of a recording, written and read a part at a time.

use super::wire::{Reader, Wire, Writer};
use crate::command::Command;
use crate::error::{FileKind, Flaw};
use crate::id::STEP_VERSION;

/// One thing that happened to a world.
#[expect(clippy::large_enum_variant, reason = "entries are handled one at a time, and never stored")]
pub(crate) enum Entry<'a> {
    /// It became the world in this snapshot.
    Jump(&'a [u8]),
    Edit(Command),
    /// It stepped, and then had this hash.
    Step(u64),
    /// The recording ended, with this hash.
    End(u64),
}

impl<'a> Entry<'a> {
    fn put(&self, out: &mut Writer) {
        match self {
            Self::Jump(snapshot) => {
                [0, snapshot.len() as u64].put(out);
                out.bytes.extend_from_slice(snapshot);
            }
            Self::Edit(command) => {
                out.bytes.push(1);
                command.put(out);
            }
            Self::Step(hash) => [2, *hash].put(out),
            Self::End(hash) => [3, *hash].put(out),
        }
    }

    fn get(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
        match reader.get::<u64>()? {
            0 => reader.bytes().map(Self::Jump),
            1 => reader.get().map(Self::Edit),
            2 => reader.get().map(Self::Step),
            3 => reader.get().map(Self::End),
            tag => Err(Flaw::invalid(format_args!("there is no entry {tag}"))),
        }
    }
}

/// A recording under way. It is written in parts, each with its own checksum.
#[derive(Debug, Default)]
pub(crate) struct Journal {
    /// Since the last part.
    entries: Writer,
    parts: u64,
}

impl Journal {
    pub(crate) fn note(&mut self, entry: &Entry) {
        entry.put(&mut self.entries);
    }

    pub(crate) fn next_part(&mut self) -> Vec<u8> {
        let entries = std::mem::take(&mut self.entries);
        let mut part = Writer { bytes: Vec::new(), version: entries.version };
        [STEP_VERSION.into(), self.parts].put(&mut part);
        part.bytes.extend(entries.bytes);
        self.parts += 1;
        FileKind::Recording.seal(&part)
    }
}

/// Opens each part only when it is reached, so that a crash while writing the last loses no other.
#[derive(Clone, Default)]
pub(crate) struct Entries<'a> {
    part: Reader<'a>,
    unopened: &'a [u8],
    opened: u64,
    /// Of the whole file.
    length: u64,
    pub(crate) step_version: u32,
}

impl<'a> Entries<'a> {
    pub(crate) fn open(recording: &'a [u8]) -> Result<Self, Flaw> {
        let mut entries = Self { unopened: recording, length: recording.len() as u64, ..Self::default() };
        entries.open_part().map(|()| entries)
    }

    pub(crate) fn next(&mut self) -> Result<Option<Entry<'a>>, Flaw> {
        while self.part.rest().is_empty() {
            if self.unopened.is_empty() {
                return Ok(None);
            }
            self.open_part().map_err(|flaw| match flaw {
                // The file has shown what it is by now.
                Flaw::Foreign => Flaw::Damaged,
                // Sizes within the part would mean nothing to whoever has the file.
                Flaw::Truncated { found, needed } => {
                    Flaw::Truncated { found: self.length, needed: needed.saturating_add(self.length - found) }
                }
                other => other,
            })?;
        }
        Entry::get(&mut self.part).map(Some)
    }

    fn open_part(&mut self) -> Result<(), Flaw> {
        (self.part, self.unopened) = FileKind::Recording.open(self.unopened)?;
        self.step_version = self.part.get()?;
        Flaw::unless(self.part.get::<u64>()? == self.opened, "a part is missing or out of order")?;
        self.opened += 1;
        Ok(())
    }
}
