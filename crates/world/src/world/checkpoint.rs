//! Rolling a world back in memory.

use std::fmt;

use super::core::World;
use crate::event::{self, Event};
use crate::id::Tick;
use crate::persist::Entry;
use crate::settings::Settings;
use crate::state::State;
use crate::util::stamp::Stamp;

/// A world at one moment, to go back to. The default is an empty world.
///
/// It copies the bodies that are awake, and shares the rest with the world. An edit of a cell then copies the 256 around
/// it. Edits of `n` static bodies are kept beside them, and cost one copy of all for every 4√`n`. The first body to wake or
/// fall asleep copies the sleepers.
///
/// ```
/// use jostle::{Body, World};
///
/// let mut world = World::builder().gravity([0, -30]).build()?;
/// let ball = world.spawn(Body::dynamic([0, 5], [1, 1]))?;
///
/// let before = world.checkpoint();
/// world.step();
/// world.restore(&before);
/// assert_eq!(world.body(ball)?.min().y, 5.0);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    pub(super) state: State,
    pub(super) events: Vec<Event>,
    /// The newest frame of the world's history.
    frame: Option<Stamp>,
}

impl Checkpoint {
    /// The world's tick when this was taken.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self { state: State::new(Settings::default()), events: Vec::new(), frame: None }
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl World {
    /// Notes the world as it is, for [`restore`](Self::restore).
    #[must_use]
    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::default();
        self.checkpoint_into(&mut checkpoint);
        checkpoint
    }

    /// Overwrites a checkpoint. It allocates nothing once that has held a world as large.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) {
        checkpoint.state.copy_from(&self.state);
        checkpoint.events.clone_from(&self.events);
        checkpoint.frame = self.history.newest();
    }

    /// Becomes the world in a checkpoint, which may be of any world and any tick: its bodies, settings,
    /// events, and the ids that it hands out. Threads and sleep stay as they are.
    ///
    /// It allocates nothing once warm, and leaves the broadphase for the next step, edit or query to
    /// mend. The [history](Self::past_ticks) keeps only the ticks that led to the checkpoint. A
    /// [recording](Self::start_recording) goes on, and takes in a snapshot.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.index.compare(&self.state.bodies, &checkpoint.state.bodies);
        self.state.copy_from(&checkpoint.state);
        self.index.reset(&self.state.bodies);
        checkpoint.events.as_slice().clone_into(event::unshared(&mut self.events));
        self.history.rewind(checkpoint.frame, &mut self.state.bodies);
        self.set_sleep(self.sleep);
        if let Some(journal) = &mut self.journal {
            journal.note(&Entry::Jump(&checkpoint.snapshot()));
        }
    }
}
