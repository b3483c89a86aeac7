//! A world as bytes. Equal worlds give equal bytes, so nothing here depends on where a body is kept.

mod read;
mod write;

use jostle_math::{Aabb, DVec2, Side, Vector};

pub(crate) use self::read::read;
use crate::file::wire_struct;
use crate::store::Stride;
use crate::{BodyId, Checkpoint, Error, FileKind, World, WorldBuilder};

/// What a snapshot begins with.
struct Head {
    gravity: DVec2,
    tick_rate: f64,
    bounds: Option<Aabb>,
    tick: u64,
    next_id: BodyId,
}
wire_struct! { Head { gravity, tick_rate, bounds, tick, next_id } }

/// A body. They come in order of id.
struct Row {
    /// How many ids lie between the last body's and its own.
    skipped: u64,
    /// An index into the snapshot's list of traits.
    traits: u32,
    aabb: Aabb,
    mass: f64,
    user: u64,
    /// `None` if it is all zero, as it is for every static body.
    motion: Option<Motion>,
}
wire_struct! { Row { skipped, traits, aabb, mass, user, motion } }

#[derive(Default, PartialEq)]
struct Motion {
    velocity: DVec2,
    wanted: Stride,
    lent: Stride,
    moved: Stride,
    unsettled: bool,
    arriving: bool,
    ejected: Option<Vector>,
    walked: Option<Vector>,
    walking: Option<Vector>,
}
wire_struct! { Motion { velocity, wanted, lent, moved, unsettled, arriving, ejected, walked, walking } }

/// What later steps read of a meeting.
struct Pair {
    ids: [BodyId; 2],
    users: [u64; 2],
    listening: [bool; 2],
    side: Side,
}
wire_struct! { Pair { ids, users, listening, side } }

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
        FileKind::Snapshot.seal(|out| {
            write::write(&self.state, &self.events, out);
            out.extend_from_slice(attachment);
        })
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
        let (state, events, attachment) = read(snapshot).map_err(|flaw| FileKind::Snapshot.refused(flaw))?;
        Ok((World { events: events.into(), ..self.build_around(state)? }, attachment))
    }
}
