//! Recording all that is done to a world.

use super::core::World;
use crate::command::Command;
use crate::persist::{Entry, Journal};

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
    pub(super) fn note(&mut self, edit: Command) {
        if let Some(journal) = &mut self.journal {
            journal.note(&Entry::Edit(edit));
        }
    }
}
