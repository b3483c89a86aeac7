//! The handle by which async code opens a room and reaches it.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use jostle::World;
use jostle_protocol::RoomStatus;
use jostle_server::{Call, Host, RoomOptions, Stats};
use tokio::sync::{oneshot, watch};

use super::saved::Saved;
use super::settings::ResolvedSettings;
use super::shared::Shared;
use super::tick::rules::NewRules;
use super::tick::state::RoomState;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::limits::Limits;
use crate::base::metrics::Metrics;
use crate::base::refusal::Refusal;
use crate::base::sync::{lock, off_thread};

/// A room that takes longer to answer is taken to hang.
const ANSWER_TIME: Duration = Duration::from_secs(20);

/// What a room takes from its server.
pub(crate) struct RoomContext<'a> {
    pub(crate) host: &'a Host,
    pub(crate) new_rules: &'a NewRules,
    pub(crate) metrics: &'a Metrics,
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
    hosted: jostle_server::Room<RoomState>,
    disconnect: watch::Sender<Option<Disconnect>>,
}

impl RoomHandle {
    pub(crate) fn open(
        server: RoomContext<'_>,
        name: &str,
        mut world: World,
        saved: Saved,
    ) -> Result<Self, Refusal> {
        let settings = ResolvedSettings::new(&saved.settings, &world).map_err(Refusal::impossible)?;
        world.set_history(settings.history);
        let (open, tick_rate) = (settings.open.unwrap_or(server.open), world.tick_rate());
        let options = RoomOptions::default().paused(saved.paused);
        let shared = Arc::new(Shared {
            name: name.to_owned(),
            settings,
            frames: watch::Sender::default(),
            paused: saved.paused.into(),
            tick: world.tick().0.into(),
            live_stats: Mutex::default(),
            tick_seconds: server.metrics.tick_seconds.clone(),
        });
        let state = RoomState::new(shared.clone(), server.limits, &world, saved, (server.new_rules)(name))?;
        // A span's target is part of the API, so it does not follow this file's path.
        let span = tracing::info_span!(target: "jostle_net::room", "room", name);
        let hosted = span.in_scope(|| server.host.open(world, state, options));
        Ok(Self { shared, open, tick_rate, hosted, disconnect: watch::Sender::default() })
    }

    /// Runs `work` between two ticks.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World, &mut RoomState) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        answer(self.hosted.run(work)).await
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
        answer(if paused { self.hosted.pause() } else { self.hosted.resume() }).await?;
        self.shared.paused.store(paused, Ordering::Relaxed);
        self.refresh().await
    }

    /// Pauses, and takes this many steps.
    pub(crate) async fn step(&self, ticks: u32) -> Result<(), Refusal> {
        self.shared.paused.store(true, Ordering::Relaxed);
        for _ in 0..ticks {
            answer(self.hosted.step()).await?;
        }
        self.refresh().await
    }

    /// The room's tick, and the room as bytes. Only a copy is made between ticks.
    pub(crate) async fn snapshot(&self) -> Result<(u64, Vec<u8>), Refusal> {
        let (world, saved) = self.ask(|world, state| state.checkpoint(world)).await?;
        off_thread(move || Ok((world.tick().0, world.snapshot_with(to_json(&saved).as_bytes())))).await
    }

    pub(crate) fn stats(&self) -> Stats {
        self.hosted.stats()
    }

    pub(crate) fn status(&self) -> RoomStatus {
        let (stats, live) = (self.stats(), lock(&self.shared.live_stats));
        let mut status = RoomStatus::default();
        (status.name, status.open) = (self.shared.name.clone(), self.open);
        (status.paused, status.backend) = (self.shared.is_paused(), live.backend);
        status.failure = stats.failure.map(|failure| failure.to_string());
        (status.tick, status.tick_rate) = (stats.tick, self.tick_rate);
        (status.bodies, status.awake, status.cells) = (stats.bodies, stats.awake, stats.cells);
        (status.players, status.spectators) = (live.players, live.spectators);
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

    /// Closes every socket, now and to come, and tells whether that is news. The room stops with its last handle.
    pub(crate) fn close(&self, disconnect: Disconnect) -> bool {
        self.disconnect.send_if_modified(|first| first.is_none() && first.replace(disconnect).is_none())
    }

    pub(crate) async fn closed(&self) -> Disconnect {
        let mut disconnect = self.disconnect.subscribe();
        let closed =
            disconnect.wait_for(Option::is_some).await.ok().and_then(|disconnect| disconnect.clone());
        closed.expect("the room holds the sender")
    }
}

async fn answer<T: Send + 'static>(call: Call<T>) -> Result<T, Refusal> {
    let busy = |error: &str| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error);
    let (sender, receiver) = oneshot::channel();
    call.then(|result| _ = sender.send(result));
    match tokio::time::timeout(ANSWER_TIME, receiver).await {
        Ok(Ok(Ok(value))) => Ok(value),
        Ok(Ok(Err(jostle_server::Error::Full))) => Err(busy("the room is busy")),
        Ok(Ok(Err(error))) => Err(Refusal::internal(error)),
        _ => Err(busy("the room has not answered, and may yet carry this out")),
    }
}
