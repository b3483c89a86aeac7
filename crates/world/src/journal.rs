//! Recording: a world notes all that is done to it.

use crate::file::{Reader, Wire};
use crate::{Command, FileKind, Flaw, World};

/// Goes up whenever a change to this crate gives some world another future, or another hash. Peers and
/// recordings agree only if theirs is the same.
pub const STEP_VERSION: u32 = 1;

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
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Jump(snapshot) => {
                [0, snapshot.len() as u64].put(out);
                out.extend_from_slice(snapshot);
            }
            Self::Edit(command) => {
                out.push(1);
                command.put(out);
            }
            Self::Step(hash) => [2, *hash].put(out),
            Self::End(hash) => [3, *hash].put(out),
        }
    }

    pub(crate) fn get(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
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
    entries: Vec<u8>,
    parts: u64,
}

impl Journal {
    pub(crate) fn note(&mut self, entry: &Entry) {
        entry.put(&mut self.entries);
    }

    fn next_part(&mut self) -> Vec<u8> {
        let part = FileKind::Recording.seal(|out| {
            STEP_VERSION.put(out);
            self.parts.put(out);
            out.append(&mut self.entries);
        });
        self.parts += 1;
        part
    }
}

impl World {
    /// Starts a recording, in place of any under way: a snapshot, and from then on every edit that
    /// succeeds and each step's [`hash`](Self::hash). [`Replay`](crate::Replay) plays it back.
    ///
    /// Each [`restore`](Self::restore) adds a snapshot to it. A clone of the world is not recording.
    pub fn start_recording(&mut self) {
        let snapshot = self.snapshot();
        self.journal.insert(Journal::default()).note(&Entry::Jump(&snapshot));
    }

    /// Whether a recording is under way.
    pub fn is_recording(&self) -> bool {
        self.journal.is_some()
    }

    /// Hands over what has been recorded since the last call, and goes on recording; `None` if there is no
    /// recording. Append each part to one file, and a recording of any length takes little memory.
    pub fn flush_recording(&mut self) -> Option<Vec<u8>> {
        self.journal.as_mut().map(Journal::next_part)
    }

    /// Ends the recording, and returns all of it that was not [flushed](Self::flush_recording); `None` if
    /// there is none.
    pub fn take_recording(&mut self) -> Option<Vec<u8>> {
        let mut journal = self.journal.take()?;
        journal.note(&Entry::End(self.hash()));
        Some(journal.next_part())
    }

    /// Records an edit that has succeeded.
    #[inline]
    pub(crate) fn note(&mut self, edit: Command) {
        if let Some(journal) = &mut self.journal {
            journal.note(&Entry::Edit(edit));
        }
    }
}
