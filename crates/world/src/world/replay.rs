//! Playing a recording back, and checking it on the way.

use std::fmt;

use super::builder::WorldBuilder;
use super::core::World;
use crate::error::{Error, FileKind, Flaw};
use crate::persist::{Entries, Entry};

/// Plays a [recording](World::start_recording), and checks each tick's hash.
///
/// ```
/// use jostle::{Body, Replay, World};
///
/// let mut world = World::builder().gravity([0, -30]).build()?;
/// world.start_recording();
/// world.spawn(Body::dynamic([0, 5], [1, 1]))?;
/// world.step();
/// let recording = world.take_recording().unwrap();
///
/// assert_eq!(Replay::new(&recording)?.finish()?.hash(), world.hash());
/// # Ok::<(), jostle::Error>(())
/// ```
pub struct Replay<'a> {
    world: World,
    entries: Entries<'a>,
    has_ended: bool,
    failure: Option<Error>,
}

impl WorldBuilder {
    /// Opens a recording at its start, in a world with this builder's threads, sleep and history.
    ///
    /// # Errors
    /// [`Error::BadFile`] if its first part cannot be read. Also if the threads cannot start.
    pub fn replay(self, recording: &[u8]) -> Result<Replay<'_>, Error> {
        let mut entries = Entries::open(recording).map_err(refused)?;
        let Some(Entry::Jump(snapshot)) = entries.next().map_err(refused)? else {
            return Err(refused(Flaw::invalid("it does not start with a snapshot")));
        };
        let mut replay = Replay { world: self.load(snapshot)?, entries, has_ended: false, failure: None };
        replay.notice_end();
        Ok(replay)
    }
}

impl<'a> Replay<'a> {
    /// [Opens](WorldBuilder::replay) a recording with the default threads and sleep.
    ///
    /// # Errors
    /// [`Error::BadFile`], with the cause.
    pub fn new(recording: &'a [u8]) -> Result<Self, Error> {
        World::builder().replay(recording)
    }

    /// The world as far as it has been played. After a tick has differed, it is as that tick left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The [`STEP_VERSION`] that made the recording. If it is not this build's, a tick may well differ.
    pub fn step_version(&self) -> u32 {
        self.entries.step_version
    }

    /// Whether it has been played to where [`World::take_recording`] ended it. One that was only ever
    /// flushed just runs out.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Plays the next tick's edits and its step. Returns false if there was no step left.
    ///
    /// # Errors
    /// [`Error::Diverged`] at the first tick that differs, and [`Error::BadFile`] on reaching a part that
    /// cannot be read. Later calls give the same error.
    pub fn step(&mut self) -> Result<bool, Error> {
        match &self.failure {
            Some(failure) => Err(failure.clone()),
            None => self.play_tick().inspect_err(|error| self.failure = Some(error.clone())),
        }
    }

    /// Plays all that is left, and returns the world.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn finish(mut self) -> Result<World, Error> {
        while self.step()? {}
        Ok(self.world)
    }

    fn play_tick(&mut self) -> Result<bool, Error> {
        while let Some(entry) = self.entries.next().map_err(refused)? {
            Flaw::unless(!self.has_ended, "it goes on after its end").map_err(refused)?;
            let (world, step_version) = (&mut self.world, self.entries.step_version);
            let diverged = |tick| Error::Diverged { tick, step_version };
            let check =
                |world: &World, hash| (world.hash() == hash).then_some(()).ok_or(diverged(world.tick()));
            match entry {
                Entry::Jump(snapshot) => world.restore(&World::from_snapshot(snapshot)?.checkpoint()),
                Entry::Edit(edit) => _ = world.apply(edit).map_err(|_| diverged(world.tick().next()))?,
                Entry::Step(hash) => {
                    world.step();
                    check(world, hash)?;
                    self.notice_end();
                    return Ok(true);
                }
                Entry::End(hash) => {
                    check(world, hash)?;
                    self.has_ended = true;
                }
            }
        }
        Ok(false)
    }

    /// Takes the end if nothing else is left. Any flaw ahead is for the next step to report.
    fn notice_end(&mut self) {
        let mut ahead = self.entries.clone();
        if matches!(ahead.next(), Ok(Some(Entry::End(hash))) if hash == self.world.hash())
            && matches!(ahead.next(), Ok(None))
        {
            (self.entries, self.has_ended) = (ahead, true);
        }
    }
}

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("world", &self.world).finish_non_exhaustive()
    }
}

fn refused(flaw: Flaw) -> Error {
    FileKind::Recording.refused(flaw)
}
