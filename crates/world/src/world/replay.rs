//! Playing a recording back, and checking it on the way.

use std::fmt;

use super::builder::WorldBuilder;
use super::core::World;
use crate::command::Command;
use crate::error::{Error, FileKind, Flaw};
use crate::id::Tick;
use crate::persist::{Entries, Entry};

/// Plays a [recording](World::start_recording), and checks each tick's hash. A clone goes on from the same place, so
/// keep some to seek with.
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
#[derive(Clone)]
pub struct Replay<'a> {
    world: World,
    entries: Entries<'a>,
    has_ended: bool,
    failure: Option<Error>,
    is_lenient: bool,
    first_difference: Option<Tick>,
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
        let mut replay = Replay {
            world: self.load(snapshot)?,
            entries,
            has_ended: false,
            failure: None,
            is_lenient: false,
            first_difference: None,
        };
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

    /// Goes on past any tick that differs, as one may in a recording from an earlier version of the step. Call it
    /// before the first step. An edit of a body that is gone by then is left out, as is a mention of one.
    #[must_use]
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// The first tick that has differed from the recording so far.
    pub fn first_difference(&self) -> Option<Tick> {
        self.first_difference
    }

    /// The world as far as it has been played. After [`Error::Diverged`], it is as that tick left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The [`STEP_VERSION`](crate::STEP_VERSION) that made the recording. If it is not this build's,
    /// a tick may well differ.
    pub fn step_version(&self) -> u32 {
        self.entries.step_version
    }

    /// Whether it has been played to where [`World::take_recording`] ended it. One that was only ever
    /// flushed just runs out.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// How many steps are left, up to any part that cannot be read. It reads the rest, but plays none of it.
    pub fn steps_left(&self) -> u64 {
        let mut ahead = self.entries.clone();
        let entries = std::iter::from_fn(|| ahead.next().ok()?);
        entries.filter(|entry| matches!(entry, Entry::Step(_))).count() as u64
    }

    /// Plays the next tick's edits and its step. Returns false if there was no step left.
    ///
    /// # Errors
    /// [`Error::Diverged`] at the first tick that differs, unless it is [`lenient`](Self::lenient), and
    /// [`Error::BadFile`] on reaching a part that cannot be read. Later calls give the same error.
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
            match entry {
                Entry::Jump(snapshot) => self.world.restore(&World::from_snapshot(snapshot)?.checkpoint()),
                Entry::Edit(edit) => {
                    if self.world.apply(edit).is_err() {
                        self.differ(self.world.tick().next())?;
                        self.retry_without_missing(edit);
                    }
                }
                Entry::Step(hash) => {
                    self.world.step();
                    self.check(hash)?;
                    self.notice_end();
                    return Ok(true);
                }
                Entry::End(hash) => {
                    self.check(hash)?;
                    self.has_ended = true;
                }
            }
        }
        Ok(false)
    }

    fn check(&mut self, hash: u64) -> Result<(), Error> {
        if self.is_as_recorded(hash) { Ok(()) } else { self.differ(self.world.tick()) }
    }

    /// Once it has differed, there is nothing more to learn.
    fn is_as_recorded(&self, hash: u64) -> bool {
        self.first_difference.is_some() || self.world.hash() == hash
    }

    fn differ(&mut self, tick: Tick) -> Result<(), Error> {
        self.first_difference.get_or_insert(tick);
        if self.is_lenient {
            Ok(())
        } else {
            Err(Error::Diverged { tick, step_version: self.step_version() })
        }
    }

    /// A body's description may name another that has left this world. Leaving a spawn out for that would change
    /// the id of every later one.
    fn retry_without_missing(&mut self, mut edit: Command) {
        if let Command::Spawn { body } | Command::Set { to: body, .. } = &mut edit {
            *body = body.naming_only(|id| self.world.contains(id));
            _ = self.world.apply(edit);
        }
    }

    /// Takes the end if nothing else is left. Any flaw ahead is for the next step to report.
    fn notice_end(&mut self) {
        let mut ahead = self.entries.clone();
        if matches!(ahead.next(), Ok(Some(Entry::End(hash))) if self.is_as_recorded(hash))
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
