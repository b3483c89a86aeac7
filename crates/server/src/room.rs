use std::fmt;
use std::sync::Arc;

use jostle::{Answer, Command, Event, Tick, World};

use crate::base::error::Error;
use crate::base::stats::Stats;
use crate::channel::body_state::BodyState;
use crate::channel::call::Call;
use crate::channel::subscription::Subscription;
use crate::pool::actor::Actor;
use crate::tick::batch::apply_all;
use crate::tick::rules::Rules;
use crate::tick::runner::{Job, Runner};

/// A handle to a running world and its [`Rules`]. It is cheap to clone, and the room stops when the last one
/// is dropped.
///
/// Calls are carried out between ticks, one at a time, in the order they were sent; also while the room is
/// paused. A tick is then: the calls that were made for it, in the order they were sent;
/// [`before_step`](Rules::before_step); the step; [`after_step`](Rules::after_step); and subscribers.
///
/// ```
/// use jostle::{Body, Command, Tick, World};
/// use jostle_server::{Host, RoomOptions};
///
/// let room = Host::new()?.open(World::builder().build()?, (), RoomOptions::default().paused(true));
/// let spawn = Command::Spawn { body: Body::dynamic([0, 0], [1, 1]) };
/// room.apply_at(Tick(2), spawn).then(|answer| println!("{answer:?}"));
///
/// room.step().wait()?;
/// assert_eq!(room.stats().bodies, 0);
/// room.step().wait()?;
/// assert_eq!(room.stats().bodies, 1);
/// # Ok::<(), jostle_server::Error>(())
/// ```
pub struct Room<R = ()> {
    actor: Arc<Actor<R>>,
    queue: usize,
}

impl<R: Rules> Room<R> {
    pub(crate) fn new(actor: Arc<Actor<R>>, queue: usize) -> Self {
        Self { actor, queue }
    }

    /// Makes an edit, or asks a query. It may be [refused](Error::Refused).
    pub fn apply(&self, command: Command) -> Call<Answer> {
        self.call_game(None, move |world, _| Ok(world.apply(command)?))
    }

    /// As [`apply`](Self::apply), just before step `tick`. It is answered then, or is
    /// [too late](Error::TooLate).
    pub fn apply_at(&self, tick: Tick, command: Command) -> Call<Answer> {
        self.call_game(Some(tick), move |world, _| Ok(world.apply(command)?))
    }

    /// Applies all of the commands, or [none](Error::BatchRefused). It costs a
    /// [checkpoint](World::checkpoint).
    pub fn batch(&self, commands: impl Into<Vec<Command>>) -> Call<Vec<Answer>> {
        let commands = commands.into();
        self.call_game(None, |world, _| apply_all(world, commands))
    }

    /// As [`batch`](Self::batch), just before step `tick`.
    pub fn batch_at(&self, tick: Tick, commands: impl Into<Vec<Command>>) -> Call<Vec<Answer>> {
        let commands = commands.into();
        self.call_game(Some(tick), |world, _| apply_all(world, commands))
    }

    /// Does anything to the world and the rules. The next tick waits for it, and a panic in it ends the room.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World, &mut R) -> T + Send + 'static,
    ) -> Call<T> {
        self.call_game(None, |world, rules| Ok(work(world, rules)))
    }

    /// As [`run`](Self::run), just before step `tick`.
    pub fn run_at<T: Send + 'static>(
        &self,
        tick: Tick,
        work: impl FnOnce(&mut World, &mut R) -> T + Send + 'static,
    ) -> Call<T> {
        self.call_game(Some(tick), |world, rules| Ok(work(world, rules)))
    }

    /// Subscribes to all the bodies, in spawn order: as they are now, and after each tick that is a multiple
    /// of `every` (at least 1). Only the newest update waits to be read.
    ///
    /// Cells are left out. To follow those, clone [`World::grids`] in [`run`](Self::run), and ask each for its
    /// [changes](jostle::TileGrid::changes_since).
    pub fn states(&self, every: u64) -> Call<Subscription<BodyState>> {
        self.call(self.queue, None, move |runner| {
            runner.game().map(|game| game.subscribers.subscribe_to_states(&game.world, every))
        })
    }

    /// Subscribes to the events of each tick that has any. The newest `capacity` updates wait to be read,
    /// from 1 to 65,536.
    pub fn events(&self, capacity: usize) -> Call<Subscription<Event>> {
        self.call(self.queue, None, move |runner| {
            Ok(runner.game()?.subscribers.subscribe_to_events(capacity))
        })
    }

    /// Stops ticking, and answers the world's tick.
    pub fn pause(&self) -> Call<Tick> {
        self.call(self.queue, None, |runner| runner.set_running(false))
    }

    /// Ticks again, without making up for the pause, and answers the world's tick.
    pub fn resume(&self) -> Call<Tick> {
        self.call(self.queue, None, |runner| runner.set_running(true))
    }

    /// Pauses, takes one tick, and answers which.
    pub fn step(&self) -> Call<Tick> {
        self.call(self.queue, None, |runner| runner.set_running(false).and_then(|_| runner.tick()))
    }

    /// Ends the room after the calls that were already sent, and gives back the world and the rules. A full
    /// queue does not refuse it. Calls for later ticks get [`Error::Stopped`].
    pub fn stop(&self) -> Call<(World, R)> {
        self.call(usize::MAX, None, |runner| {
            runner.game()?;
            runner.salvage()
        })
    }

    /// As [`stop`](Self::stop), even if the room has failed or its host has shut down. A failure may have
    /// left the world and the rules in the middle of a tick.
    pub fn salvage(&self) -> Call<(World, R)> {
        self.call(usize::MAX, None, Runner::salvage)
    }

    /// How the room is doing. It does not wait for the room, so it answers even if the rules hang.
    pub fn stats(&self) -> Stats {
        self.actor.stats()
    }

    /// A call on the game, whose error is the caller's alone.
    fn call_game<T: Send + 'static>(
        &self,
        tick: Option<Tick>,
        work: impl FnOnce(&mut World, &mut R) -> Result<T, Error> + Send + 'static,
    ) -> Call<T> {
        self.call(self.queue, tick, |runner| {
            runner.run_guarded(|game| Ok(work(&mut game.world, &mut game.rules)))?
        })
    }

    fn call<T: Send + 'static>(
        &self,
        limit: usize,
        tick: Option<Tick>,
        work: impl FnOnce(&mut Runner<R>) -> Result<T, Error> + Send + 'static,
    ) -> Call<T> {
        let actor = Arc::clone(&self.actor);
        Call::new(move |reply| {
            let job: Job<R> = Box::new(|runner| reply(runner.and_then(work)));
            match tick {
                Some(tick) => actor.post(limit, deferred(tick, job)),
                None => actor.post(limit, job),
            }
        })
    }
}

/// A job that keeps another for a given tick.
fn deferred<R: Rules>(tick: Tick, job: Job<R>) -> Job<R> {
    Box::new(move |runner| match runner {
        Ok(runner) => runner.schedule(tick, job),
        Err(error) => job(Err(error)),
    })
}

impl<R> Clone for Room<R> {
    fn clone(&self) -> Self {
        Self { actor: Arc::clone(&self.actor), queue: self.queue }
    }
}

impl<R: Rules> fmt::Debug for Room<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stats { status, tick, .. } = self.stats();
        f.debug_struct("Room").field("status", &status).field("tick", &tick).finish_non_exhaustive()
    }
}
