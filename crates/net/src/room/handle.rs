//! The handle by which async code opens a room and reaches it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jostle::World;
use jostle_protocol::RoomStatus;
use jostle_server::{Call, Host, RoomOptions, Stats};
use tokio::sync::{oneshot, watch};

use super::door::{Door, Terms};
use super::saved::{RoomCopy, Saved};
use super::settings::ResolvedSettings;
use super::shared::Shared;
use super::tick::rules::NewRules;
use super::tick::state::RoomState;
use super::tick::tape::Tape;
use crate::base::disconnect::Disconnect;
use crate::base::limits::Limits;
use crate::base::metrics::Metrics;
use crate::base::recorder::Recorder;
use crate::base::refusal::Refusal;
use crate::base::secret::random_text;
use crate::base::source::Sources;
use crate::base::sync::lock;

/// A room that takes longer to answer is taken to hang.
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// A tick or a call that takes longer makes its room stalled.
const STALL: Duration = Duration::from_millis(500);

/// What a room takes from its server.
pub(crate) struct RoomContext<'a> {
    pub(crate) host: &'a Host,
    pub(crate) new_rules: &'a NewRules,
    pub(crate) metrics: &'a Metrics,
    pub(crate) recorder: Option<&'a Recorder>,
    pub(crate) limits: Limits,
    /// Whether clients need no token, unless the room's settings say.
    pub(crate) open: bool,
}

#[derive(Debug)]
pub(crate) struct RoomHandle {
    pub(crate) shared: Arc<Shared>,
    /// Whether clients need no token.
    pub(crate) open: bool,
    pub(crate) tick_rate: f64,
    /// The number of the copy that is on disk.
    pub(crate) saved_copy: AtomicU64,
    /// Whether a save at the interval is under way.
    pub(crate) is_saving: AtomicBool,
    /// The backend holds it, and those who stand by wait for it in turn.
    pub(crate) ownership: Arc<tokio::sync::Mutex<()>>,
    /// Whether a backend has been welcomed.
    pub(crate) is_owned: watch::Sender<bool>,
    /// Held while the room is told whether to run, so that it hears the last word last.
    pacing: Mutex<()>,
    hosted: jostle_server::Room<RoomState>,
    disconnect: watch::Sender<Option<Disconnect>>,
}

impl RoomHandle {
    /// With `wants_copy`, it also gives the room as it was before its first tick.
    pub(crate) fn open(
        server: RoomContext<'_>,
        name: &str,
        mut world: World,
        mut saved: Saved,
        wants_copy: bool,
    ) -> Result<(Self, Option<RoomCopy>), Refusal> {
        let settings = ResolvedSettings::new(&saved.settings, &world).map_err(Refusal::impossible)?;
        world.set_history(settings.history);
        let (open, tick_rate) = (settings.open.unwrap_or(server.open), world.tick_rate());
        let terms = Terms::of(&saved.settings);
        terms.check().map_err(Refusal::impossible)?;
        let seated = saved.seats.iter().map(|seat| (seat.player.id, seat.player.sub.clone()));
        let mut door = Door::new(server.limits.players, seated.collect());
        door.change(terms);
        let options = RoomOptions::default().paused(saved.paused || settings.needs_backend);
        let shared = Arc::new(Shared {
            name: name.to_owned(),
            epoch: random_text()?,
            pool: saved.pool.take(),
            door: Arc::new(Mutex::new(door)),
            awaits_backend: settings.needs_backend.into(),
            turn: Mutex::new((world.tick().0, Instant::now())),
            settings,
            sources: Sources::new(std::mem::take(&mut saved.sources)),
            is_discarded: false.into(),
            frames: watch::Sender::default(),
            paused: saved.paused.into(),
            tick: world.tick().0.into(),
            live_stats: Mutex::default(),
            tick_seconds: server.metrics.tick_seconds.clone(),
        });
        let mut state =
            RoomState::new(shared.clone(), server.limits, &world, saved, (server.new_rules)(name))?;
        state.tape = server.recorder.map(|recorder| Tape::new(recorder.reel(name, &shared.epoch)));
        let copy = wants_copy.then(|| state.copy(&world));
        // A span's target is part of the API, so it does not follow this file's path.
        let span = tracing::info_span!(target: "jostle_net::room", "room", name);
        let hosted = span.in_scope(|| server.host.open(world, state, options));
        let (saved_copy, is_saving, ownership, is_owned, pacing, disconnect) = Default::default();
        Ok((
            Self {
                shared,
                open,
                tick_rate,
                saved_copy,
                is_saving,
                ownership,
                is_owned,
                pacing,
                hosted,
                disconnect,
            },
            copy,
        ))
    }

    /// Runs `work` between two ticks.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World, &mut RoomState) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let done =
            answer(self.hosted.run(|world, state| (!state.is_sealed).then(|| work(world, state)))).await?;
        done.ok_or_else(|| Refusal::unavailable("the server is stopping"))
    }

    /// As [`ask`](Self::ask), for work that clients should see even if no tick is coming.
    pub(crate) async fn edit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World, &mut RoomState) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let work_and_show = |world: &mut World, state: &mut RoomState| {
            let result = work(world, state);
            if state.shared.is_paused() {
                state.publish(world);
            }
            state.count_clients();
            result
        };
        self.ask(work_and_show).await
    }

    /// Lets a paused room catch up with what has happened to its sockets.
    pub(crate) async fn refresh(&self) -> Result<(), Refusal> {
        self.edit(|_, _| ()).await
    }

    pub(crate) async fn set_paused(&self, paused: bool) -> Result<(), Refusal> {
        self.pace(|shared| shared.paused.store(paused, Ordering::Relaxed)).await
    }

    /// It holds or lets go a room that needs a backend.
    pub(crate) async fn set_owned(&self, is_owned: bool) -> Result<(), Refusal> {
        self.is_owned.send_replace(is_owned);
        if !self.shared.settings.needs_backend {
            return Ok(());
        }
        self.pace(|shared| shared.awaits_backend.store(!is_owned, Ordering::Relaxed)).await
    }

    async fn pace(&self, change: impl FnOnce(&Shared)) -> Result<(), Refusal> {
        let told = {
            let _turn = lock(&self.pacing);
            change(&self.shared);
            answer(if self.shared.is_paused() { self.hosted.pause() } else { self.hosted.resume() })
        };
        told.await?;
        self.edit(|world, state| state.flush_tape(world)).await
    }

    /// Pauses, and takes this many steps.
    pub(crate) async fn step(&self, ticks: u32) -> Result<(), Refusal> {
        self.shared.paused.store(true, Ordering::Relaxed);
        for _ in 0..ticks {
            answer(self.hosted.step()).await?;
        }
        self.refresh().await
    }

    pub(crate) async fn copy(&self) -> Result<RoomCopy, Refusal> {
        self.ask(|world, state| state.copy(world)).await
    }

    /// A copy that has every edit that was answered, as the room refuses all that come after it.
    pub(crate) async fn last_copy(&self) -> Result<RoomCopy, Refusal> {
        let seal = |world: &mut World, state: &mut RoomState| {
            state.is_sealed = true;
            state.copy(world)
        };
        self.ask(seal).await
    }

    /// Stops it for good. A script or a batch is broken off, but rules that are running cannot be.
    ///
    /// The receiver hears when the end of its recording has been posted.
    pub(crate) fn discard(&self) -> oneshot::Receiver<()> {
        self.shared.is_discarded.store(true, Ordering::Relaxed);
        let (has_failed, (done, is_done)) = (self.stats().failure.is_some(), oneshot::channel());
        self.hosted.salvage().then(move |room| {
            if let Ok((mut world, RoomState { tape: Some(tape), .. })) = room {
                tape.finish(&mut world, has_failed);
            }
            done.send(()).ok();
        });
        is_done
    }

    pub(crate) fn stats(&self) -> Stats {
        self.hosted.stats()
    }

    pub(crate) fn status(&self) -> RoomStatus {
        let (stats, live) = (self.stats(), lock(&self.shared.live_stats));
        let mut status = RoomStatus::default();
        (status.name, status.open) = (self.shared.name.clone(), self.open);
        (status.paused, status.backend) = (self.shared.is_paused(), live.backend);
        (status.awaits_backend, status.pool) =
            (self.shared.awaits_backend.load(Ordering::Relaxed), self.shared.pool.clone());
        lock(&self.shared.door).report(&mut status);
        let was_slow = stats.tick_time > STALL && stats.status == jostle_server::Status::Running;
        status.stalled = was_slow || stats.busy_since.is_some_and(|since| since.elapsed() > STALL);
        status.failure = stats.failure.map(|failure| failure.to_string());
        (status.tick, status.tick_rate) = (stats.tick, self.tick_rate);
        (status.bodies, status.awake, status.cells) = (stats.bodies, stats.awake, stats.cells);
        (status.players, status.lingering, status.spectators) =
            (live.players, live.lingering, live.spectators);
        (status.late_ticks, status.skipped_ticks) = (stats.late_ticks, stats.skipped_ticks);
        status.tick_ms = live.phases.iter().fold(0.0, |sum, (_, ms)| sum + ms);
        status.phases_ms = live.phases.iter().map(|&(name, ms)| (name.to_owned(), ms)).collect();
        status
    }

    /// Without the message of a panic, which is for admins.
    pub(crate) fn public_status(&self) -> RoomStatus {
        let mut status = self.status();
        status.failure = status.failure.map(|_| "the room has failed".into());
        status
    }

    /// Closes every socket, now and to come, and tells whether that is news.
    pub(crate) fn close(&self, disconnect: Disconnect) -> bool {
        self.disconnect.send_if_modified(|first| first.is_none() && first.replace(disconnect).is_none())
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.disconnect.borrow().is_some()
    }

    /// Once the room is closed, that is the cause of whatever it refuses.
    pub(crate) fn blame(&self, refused: Disconnect) -> Disconnect {
        self.disconnect.borrow().clone().unwrap_or(refused)
    }

    pub(crate) async fn closed(&self) -> Disconnect {
        let mut disconnect = self.disconnect.subscribe();
        let closed =
            disconnect.wait_for(Option::is_some).await.ok().and_then(|disconnect| disconnect.clone());
        closed.expect("the room holds the sender")
    }
}

/// The call is sent at once, whenever the answer is waited for.
fn answer<T: Send + 'static>(call: Call<T>) -> impl Future<Output = Result<T, Refusal>> + use<T> {
    let (sender, receiver) = oneshot::channel();
    call.then(|result| _ = sender.send(result));
    async {
        match tokio::time::timeout(ANSWER_TIME, receiver).await {
            Ok(Ok(Ok(value))) => Ok(value),
            Ok(Ok(Err(jostle_server::Error::Full))) => Err(Refusal::unavailable("the room is busy")),
            Ok(Ok(Err(error @ jostle_server::Error::Stopped))) => Err(Refusal::unavailable(error)),
            Ok(Ok(Err(error))) => Err(Refusal::internal(error)),
            _ => Err(Refusal::unavailable("the room has not answered, and may yet carry this out")),
        }
    }
}
