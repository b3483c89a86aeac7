//! Setting up a world.

use std::sync::Arc;

use jostle_math::{Aabb, DVec2, Xy};
use rayon::ThreadPoolBuilder;

use super::core::World;
use crate::error::Error;
use crate::limits;
use crate::settings::Settings;
use crate::state::State;
use crate::util::tasks::{HAS_THREADS, Threads};

const MOST_THREADS: f64 = 1024.0;

/// Sets up a [`World`].
///
/// ```
/// // Pixels, with y down.
/// let world = jostle::World::builder().gravity([0, 900]).tick_rate(120).threads(2).build()?;
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    gravity: DVec2,
    tick_rate: f64,
    bounds: Option<[DVec2; 2]>,
    threads: Option<usize>,
    sleep: bool,
    history: usize,
}

impl Default for WorldBuilder {
    fn default() -> Self {
        let Settings { gravity, tick_rate, .. } = Settings::default();
        Self { gravity, tick_rate, bounds: None, threads: None, sleep: true, history: 0 }
    }
}

impl WorldBuilder {
    /// Units a second, squared. The default is none.
    pub fn gravity(self, gravity: impl Xy) -> Self {
        Self { gravity: gravity.to_dvec2(), ..self }
    }

    /// Steps a second, from 0.001 to 1e6. The default is 60.
    pub fn tick_rate(self, tick_rate: impl Into<f64>) -> Self {
        Self { tick_rate: tick_rate.into(), ..self }
    }

    /// A moving body wholly outside this box is removed, with a [`Left`](crate::EventKind::Left) event.
    /// With or without bounds, so is one that goes past ±1e9.
    pub fn bounds(self, min: impl Xy, size: impl Xy) -> Self {
        Self { bounds: Some([min.to_dvec2(), size.to_dvec2()]), ..self }
    }

    /// Gives the world threads of its own, from 1 to 1,024; with 1 it steps on the calling thread.
    ///
    /// By default it uses the rayon pool that [`World::step`] is called in, or else the global one.
    /// Results are the same either way.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Whether what rests is left out of the step, as it is by default. Results are the same either way.
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Keeps the last step and this many before it, for queries [as of](crate::Filter::as_of) them. Each
    /// costs 56 bytes for each body that is awake, and nothing for the rest. The default, 0, keeps
    /// none.
    pub fn history(self, ticks: usize) -> Self {
        Self { history: ticks, ..self }
    }

    /// Makes the world, empty and at tick 0.
    ///
    /// # Errors
    /// If a number is out of range, or the threads cannot start.
    pub fn build(self) -> Result<World, Error> {
        let bounds = self.bounds.map(checked_bounds).transpose()?;
        let settings = Settings::new(self.gravity, self.tick_rate, bounds)?;
        self.build_around(State::new(settings))
    }

    pub(super) fn build_around(self, state: State) -> Result<World, Error> {
        let threads = self.threads.map_or(Ok(Threads::Ambient), start_threads)?;
        let mut world = World::from_state(state, threads, self.sleep);
        world.set_history(self.history);
        Ok(world)
    }
}

impl World {
    /// Starts setting up a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// Gives the world so many [threads](WorldBuilder::threads) of its own, in place of those that it had.
    ///
    /// # Errors
    /// If the number is out of range, or the threads cannot start.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        self.threads = start_threads(threads)?;
        Ok(())
    }
}

impl Default for World {
    /// An empty world with no gravity, as the [builder](Self::builder)'s defaults make.
    fn default() -> Self {
        Self::builder().build().expect("the defaults are in range, and start no threads")
    }
}

fn checked_bounds([min, size]: [DVec2; 2]) -> Result<Aabb, Error> {
    limits::placed(min, limits::size(size)?).map_err(|error| error.renamed("bounds"))
}

fn start_threads(threads: usize) -> Result<Threads, Error> {
    limits::number("threads", threads as f64, 1.0, MOST_THREADS)?;
    if threads == 1 {
        return Ok(Threads::Caller);
    }
    if !HAS_THREADS {
        return Err(Error::Threads { cause: "this build of WebAssembly has none".to_owned() });
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("jostle-{index}"));
    pool.build()
        .map(|pool| Threads::Own(Arc::new(pool)))
        .map_err(|error| Error::Threads { cause: error.to_string() })
}
