//! What a room does on its turn. It knows nothing of threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jostle::{Tick, World};

use super::pace::Pace;
use super::queue::TickQueue;
use super::rules::{Rules, RulesError};
use super::subscribers::Subscribers;
use crate::base::error::Error;
use crate::base::helpers::Helpers;
use crate::base::lock::lock;
use crate::base::options::RoomOptions;
use crate::base::stats::{Stats, Status};

/// A call on its way. It is given the runner, or else the reason why not, and replies either way.
pub(crate) type Job<R> = Box<dyn FnOnce(Result<&mut Runner<R>, Error>) + Send>;

/// What a room runs.
pub(crate) struct Game<R> {
    pub(crate) world: World,
    pub(crate) rules: R,
    pub(crate) subscribers: Subscribers,
}

pub(crate) struct Runner<R> {
    /// It outlasts the room's end, until somebody takes it.
    game: Option<Game<R>>,
    ended: Option<Error>,
    /// `None` unless it is running.
    pace: Option<Pace>,
    /// The last deadline that the clock was told of.
    alarm: Option<Instant>,
    scheduled: TickQueue<Job<R>>,
    options: RoomOptions,
    helpers: Arc<Helpers>,
    stats: Arc<Mutex<Stats>>,
}

impl<R: Rules> Runner<R> {
    pub(crate) fn new(world: World, rules: R, options: RoomOptions, helpers: Arc<Helpers>) -> Self {
        let runner = Self {
            game: Some(Game { world, rules, subscribers: Subscribers::default() }),
            ended: None,
            pace: (!options.paused).then(|| Pace { due: Instant::now() }),
            alarm: None,
            scheduled: TickQueue::new(),
            options,
            helpers,
            stats: Arc::default(),
        };
        runner.update_stats();
        runner
    }

    pub(crate) fn shared_stats(&self) -> Arc<Mutex<Stats>> {
        Arc::clone(&self.stats)
    }

    /// Does the jobs, then at most one tick, so that a room that is behind still lets others have a turn.
    /// Returns when to be woken, if that has changed.
    pub(crate) fn turn(&mut self, jobs: Vec<Job<R>>) -> Option<Instant> {
        lock(&self.stats).busy_since = Some(Instant::now());
        for job in jobs {
            job(Ok(self));
        }
        if self.pace.is_some_and(|pace| pace.due <= Instant::now()) {
            // A failure has ended the room, and each later call hears of it.
            _ = self.tick();
        }
        lock(&self.stats).busy_since = None;
        let due = self.pace.map(|pace| pace.due);
        let is_new = std::mem::replace(&mut self.alarm, due) != due;
        due.filter(|_| is_new)
    }

    /// Runs the game's code. An error or a panic in it ends the room.
    pub(crate) fn run_guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Game<R>) -> Result<T, RulesError>,
    ) -> Result<T, Error> {
        let game = self.game()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(game).map_err(|error| error.to_string())));
        let outcome = outcome.map_err(Error::from_panic).and_then(|done| done.map_err(Error::Rules));
        if let Err(error) = &outcome {
            tracing::error!(%error, "a room has failed");
            self.end(error.clone());
        }
        self.update_stats();
        outcome
    }

    pub(crate) fn tick(&mut self) -> Result<Tick, Error> {
        let start = Instant::now();
        let next = self.game()?.world.tick().next();
        while let Some((tick, job)) = self.scheduled.pop_through(next) {
            // Its tick is past only if the world was replaced by a later one.
            job(if tick == next { Ok(self) } else { Err(Error::TooLate { tick, next }) });
        }
        let helpers = Arc::clone(&self.helpers);
        let (tick, tick_rate, profile) = self.run_guarded(|Game { world, rules, subscribers }| {
            rules.before_step(world)?;
            helpers.step(world);
            rules.after_step(world)?;
            subscribers.publish(world);
            Ok((world.tick(), world.tick_rate(), world.profile().clone()))
        })?;

        let end = Instant::now();
        let mut stats = lock(&self.stats);
        stats.ticks += 1;
        (stats.last_tick, stats.tick_time, stats.profile) = (Some(end), end - start, profile);
        if let Some(pace) = &mut self.pace {
            let lag = pace.advance(end, Duration::from_secs_f64(tick_rate.recip()), self.options.catch_up);
            stats.late_ticks += u64::from(lag.late);
            stats.skipped_ticks += lag.skipped;
        }
        Ok(tick)
    }

    /// Keeps a job until just before step `tick`.
    pub(crate) fn schedule(&mut self, tick: Tick, job: Job<R>) {
        match self.game().map(|game| game.world.tick().next()) {
            Err(error) => job(Err(error)),
            Ok(next) if tick < next => job(Err(Error::TooLate { tick, next })),
            Ok(_) if self.scheduled.len() >= self.options.agenda => job(Err(Error::Full)),
            Ok(_) => self.scheduled.push(tick, job),
        }
    }

    pub(crate) fn set_running(&mut self, running: bool) -> Result<Tick, Error> {
        let tick = self.game()?.world.tick();
        self.pace = running.then(|| self.pace.unwrap_or(Pace { due: Instant::now() }));
        self.update_stats();
        Ok(tick)
    }

    /// Ends the room, and gives up its world and rules whatever state they are in.
    pub(crate) fn salvage(&mut self) -> Result<(World, R), Error> {
        self.end(Error::Stopped);
        self.game.take().map(|game| (game.world, game.rules)).ok_or(Error::Stopped)
    }

    /// The game, unless the room has ended.
    pub(crate) fn game(&mut self) -> Result<&mut Game<R>, Error> {
        match &self.ended {
            Some(cause) => Err(cause.clone()),
            None => self.game.as_mut().ok_or(Error::Stopped),
        }
    }
}

impl<R> Runner<R> {
    /// Stops ticking for good, and tells all who wait. Only the first cause counts.
    pub(crate) fn end(&mut self, cause: Error) {
        let cause = self.ended.get_or_insert(cause).clone();
        self.pace = None;
        self.update_stats();
        if let Some(game) = &mut self.game {
            game.subscribers.close(&cause);
        }
        while let Some((_, job)) = self.scheduled.pop_through(Tick(u64::MAX)) {
            job(Err(cause.clone()));
        }
    }

    fn update_stats(&self) {
        let mut stats = lock(&self.stats);
        (stats.status, stats.failure) = match &self.ended {
            None if self.pace.is_some() => (Status::Running, None),
            None => (Status::Paused, None),
            Some(Error::Stopped) => (Status::Stopped, None),
            Some(failure) => (Status::Failed, Some(failure.clone())),
        };
        if let Some(Game { world, .. }) = &self.game {
            (stats.tick, stats.bodies, stats.awake) = (world.tick(), world.len(), world.awake());
            stats.cells = world.grids().iter().map(|grid| grid.len()).sum();
        }
    }
}

impl<R> Drop for Runner<R> {
    fn drop(&mut self) {
        self.end(Error::Stopped);
    }
}
