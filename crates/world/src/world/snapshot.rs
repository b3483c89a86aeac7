//! Saving a world as bytes, and loading it.

use super::builder::WorldBuilder;
use super::checkpoint::Checkpoint;
use super::core::World;
use crate::error::{Error, FileKind};
use crate::persist::snapshot;

impl World {
    /// The world as bytes, for a file or the wire. Equal worlds give equal bytes on every platform, whatever
    /// their threads and sleep.
    ///
    /// ```
    /// use jostle::{Body, World};
    ///
    /// let mut world = World::builder().gravity([0, -30]).build()?;
    /// world.spawn(Body::dynamic([0, 5], [1, 1]))?;
    ///
    /// let mut copy = World::from_snapshot(&world.snapshot())?;
    /// world.step();
    /// copy.step();
    /// assert_eq!(copy.hash(), world.hash());
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        self.snapshot_with(&[])
    }

    /// A [`snapshot`](Self::snapshot) with bytes of your own under the same checksum, such as the score.
    /// [`WorldBuilder::load_with`] gives them back.
    pub fn snapshot_with(&self, attachment: &[u8]) -> Vec<u8> {
        self.checkpoint().snapshot_with(attachment)
    }

    /// [Loads](WorldBuilder::load) a snapshot with the default threads and sleep.
    ///
    /// # Errors
    /// [`Error::BadFile`], with the cause.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self, Error> {
        Self::builder().load(snapshot)
    }
}

impl Checkpoint {
    /// What [`World::snapshot`] gave when this was taken. Call it on another thread to save a world
    /// without holding it up.
    pub fn snapshot(&self) -> Vec<u8> {
        self.snapshot_with(&[])
    }

    /// As [`World::snapshot_with`].
    pub fn snapshot_with(&self, attachment: &[u8]) -> Vec<u8> {
        snapshot::write(&self.state, &self.events, attachment)
    }
}

impl WorldBuilder {
    /// Makes the world in a [snapshot](World::snapshot), which has the same future as the original.
    /// Threads, sleep and the length of the history come from this builder, and all else from the snapshot.
    ///
    /// # Errors
    /// [`Error::BadFile`] if it is truncated, damaged, invalid or newer than this build. Also if the threads
    /// cannot start.
    pub fn load(self, snapshot: &[u8]) -> Result<World, Error> {
        self.load_with(snapshot).map(|(world, _)| world)
    }

    /// As [`load`](Self::load), and also returns what was [attached](World::snapshot_with).
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(self, snapshot: &[u8]) -> Result<(World, &[u8]), Error> {
        let (state, events, attachment) =
            snapshot::read(snapshot).map_err(|flaw| FileKind::Snapshot.refused(flaw))?;
        let mut world = World { events: events.into(), ..self.build_around(state)? };
        world.space_mut().unsettle_overlaps();
        Ok((world, attachment))
    }
}
