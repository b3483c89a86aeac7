//! The threads over which a large step spreads.
//!
//! A step has a team of them to itself, or none. So it never waits for another room, nor takes up one's work.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use jostle::World;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing::Span;

use super::lock::lock;

/// A quicker step would lose more than it gained.
const WORTH_SHARING: Duration = Duration::from_micros(150);
const MOST_TEAMS: usize = 4;

#[derive(Debug)]
pub(crate) struct Helpers {
    threads: usize,
    /// The turns that are under way.
    pub(crate) turns: AtomicUsize,
    /// The teams that are free. `None` has yet to be started.
    teams: Mutex<Vec<Option<ThreadPool>>>,
}

impl Helpers {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            threads,
            turns: AtomicUsize::new(0),
            teams: Mutex::new((0..MOST_TEAMS).map(|_| None).collect()),
        }
    }

    pub(crate) fn step(&self, world: &mut World) {
        let has_idle_cores = 2 * self.turns.load(Ordering::Relaxed) <= self.threads;
        let is_wanted = has_idle_cores && world.profile().total() >= WORTH_SHARING;
        let Some(team) = is_wanted.then(|| lock(&self.teams).pop()).flatten() else { return world.step() };
        let lease = Lease { team: team.or_else(|| self.start_team()), owner: self };
        let span = Span::current();
        match &lease.team {
            Some(team) => team.install(|| span.in_scope(|| world.step())),
            None => world.step(),
        }
    }

    fn start_team(&self) -> Option<ThreadPool> {
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("jostle-step-{index}"));
        builder.num_threads(self.threads).build().ok()
    }
}

/// Gives a team back, even if the step panics.
struct Lease<'a> {
    team: Option<ThreadPool>,
    owner: &'a Helpers,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        lock(&self.owner.teams).push(self.team.take());
    }
}
