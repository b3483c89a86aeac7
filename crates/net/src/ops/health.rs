//! Watching over the rooms, for `/healthz` and `/metrics`.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use jostle_protocol::{Close, RoomStatus};
use tokio::time::sleep;

use crate::base::disconnect::Goodbye;
use crate::base::sync::lock;
use crate::lobby::Lobby;
use crate::room::handle::Room;

const ROUND: Duration = Duration::from_millis(250);

/// A room, as the last round found it.
struct Chart {
    room: Weak<Room>,
    status: RoomStatus,
    /// When it was last seen to tick, or to have a reason not to.
    alive: Instant,
}

/// Keeps the gauges and the health up to date, and closes the sockets of rooms that fail. It never returns.
pub(crate) async fn watch(lobby: &Lobby) {
    let mut charts = HashMap::new();
    loop {
        let examine = |room: &Arc<Room>| {
            let old = charts.remove(&room.shared.name).filter(|old: &Chart| old.room.as_ptr() == &**room);
            (room.shared.name.clone(), examine(lobby, room, old))
        };
        charts = lobby.rooms().iter().map(examine).collect();

        let total = |of: fn(&RoomStatus) -> usize| charts.values().map(|it| of(&it.status) as i64).sum();
        let metrics = &lobby.metrics;
        metrics.rooms.set(total(|_| 1));
        metrics.failed_rooms.set(total(|room| room.failure.is_some().into()));
        metrics.bodies.set(total(|room| room.bodies));
        metrics.players.set(total(|room| room.players));
        metrics.spectators.set(total(|room| room.spectators));
        *lock(&lobby.sickness) = sickness(&charts, lobby.limits.patience);
        sleep(ROUND).await;
    }
}

fn examine(lobby: &Lobby, room: &Arc<Room>, old: Option<Chart>) -> Chart {
    let mut status = room.status();
    if let Some(failure) = &status.failure {
        (status.players, status.spectators) = (0, 0);
        if room.close(Goodbye::new(Close::Failed, "the room has failed")) {
            tracing::error!(room = status.name, failure, "failed");
        }
    }
    let (before, since) = old.map_or((RoomStatus::default(), None), |old| (old.status, Some(old.alive)));
    lobby.metrics.late_ticks.inc_by(status.late_ticks - before.late_ticks);
    lobby.metrics.skipped_ticks.inc_by(status.skipped_ticks - before.skipped_ticks);
    let idle = status.tick == before.tick && !status.paused && status.failure.is_none();
    Chart { room: Arc::downgrade(room), status, alive: since.filter(|_| idle).unwrap_or_else(Instant::now) }
}

/// A room that hangs holds a thread that the others need. One that has failed harms only itself.
fn sickness(charts: &HashMap<String, Chart>, patience: Duration) -> Option<&'static str> {
    let hangs = |chart: &Chart| {
        chart.alive.elapsed().as_secs_f64() > patience.as_secs_f64() / 2.0 + 1.0 / chart.status.tick_rate
    };
    if charts.values().any(hangs) {
        return Some("a room has stopped ticking");
    }
    let all_failed = !charts.is_empty() && charts.values().all(|chart| chart.status.failure.is_some());
    all_failed.then_some("every room has failed")
}
