//! What another language's world object holds.

use std::fmt;

use jostle::{Replay, World, WorldBuilder};
use self_cell::self_cell;

use crate::failure::{Cause, Failure, Result};

self_cell!(
    struct OwnedReplay {
        owner: Vec<u8>,
        #[covariant]
        dependent: Replay,
    }
);

enum Content {
    Own(Box<World>),
    Replayed(OwnedReplay),
    Closed,
}

/// A world, the world of a replay, or what is left once either is closed.
pub struct Slot(Content);

impl Slot {
    /// Holds nothing, and refuses every call.
    pub const CLOSED: Self = Self(Content::Closed);

    /// Opens a recording at its start.
    pub fn replaying(builder: WorldBuilder, recording: Vec<u8>, is_lenient: bool) -> Result<Self> {
        let replay = OwnedReplay::try_new(recording, |recording| {
            builder.replay(recording).map(|replay| if is_lenient { replay.lenient() } else { replay })
        });
        Ok(Self(Content::Replayed(replay?)))
    }

    /// Whether it has been closed.
    pub fn is_closed(&self) -> bool {
        matches!(self.0, Content::Closed)
    }

    /// The world, to read.
    #[inline]
    pub fn world(&self) -> Result<&World> {
        match &self.0 {
            Content::Own(world) => Ok(world),
            Content::Replayed(replay) => Ok(replay.borrow_dependent().world()),
            Content::Closed => Err(closed()),
        }
    }

    /// The world, to edit or step.
    #[inline]
    pub fn world_mut(&mut self) -> Result<&mut World> {
        match &mut self.0 {
            Content::Own(world) => Ok(world),
            Content::Replayed(_) => {
                Err(Cause::Invalid.with("only its replay can change this world; edit a copy"))
            }
            Content::Closed => Err(closed()),
        }
    }

    /// As [`World::flush_recording`].
    pub fn flush_recording(&mut self) -> Result<Vec<u8>> {
        self.world_mut()?.flush_recording().ok_or_else(not_recording)
    }

    /// As [`World::take_recording`].
    pub fn take_recording(&mut self) -> Result<Vec<u8>> {
        self.world_mut()?.take_recording().ok_or_else(not_recording)
    }

    /// The replay.
    pub fn replay(&self) -> Result<&Replay<'_>> {
        match &self.0 {
            Content::Replayed(replay) => Ok(replay.borrow_dependent()),
            _ => Err(self.no_replay()),
        }
    }

    /// As [`Replay::step`].
    pub fn step_replay(&mut self) -> Result<bool> {
        match &mut self.0 {
            Content::Replayed(replay) => Ok(replay.with_dependent_mut(|_, replay| replay.step())?),
            _ => Err(self.no_replay()),
        }
    }

    fn no_replay(&self) -> Failure {
        if self.is_closed() { closed() } else { Cause::Invalid.with("this world is not that of a replay") }
    }
}

impl From<World> for Slot {
    fn from(world: World) -> Self {
        Self(Content::Own(Box::new(world)))
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Slot").field(&self.world().ok()).finish()
    }
}

fn not_recording() -> Failure {
    Cause::Invalid.with("the world is not recording")
}

fn closed() -> Failure {
    Cause::Closed.with("the world is closed")
}
