//! Watching over the rooms, for `/healthz` and `/metrics`.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use jostle_protocol::{Close, RoomStatus};
use tokio::time::sleep;

use crate::base::disconnect::Disconnect;
use crate::base::sync::lock;
use crate::lobby::{Health, Lobby};
use crate::room::handle::RoomHandle;

const CHECK_PERIOD: Duration = Duration::from_millis(250);

/// A room, as the last check found it.
struct RoomCheck {
    room: Weak<RoomHandle>,
    status: RoomStatus,
    /// When it was last seen to tick, or to have a reason not to.
    alive: Instant,
    /// Whether it awaited its backend at the check before too. A new room does for a moment.
    is_abandoned: bool,
}

/// Keeps the gauges and the health up to date, and closes the sockets of rooms that fail. It never returns.
pub(crate) async fn watch(lobby: &Lobby) {
    let mut checks = HashMap::new();
    loop {
        let recheck = |room: &Arc<RoomHandle>| {
            let old = checks.remove(&room.shared.name).filter(|old: &RoomCheck| old.room.as_ptr() == &**room);
            (room.shared.name.clone(), check_room(lobby, room, old))
        };
        checks = lobby.rooms().iter().map(recheck).collect();

        let total = |of: fn(&RoomStatus) -> usize| checks.values().map(|it| of(&it.status) as i64).sum();
        let metrics = &lobby.metrics;
        metrics.rooms.set(total(|_| 1));
        metrics.failed_rooms.set(total(|room| room.failure.is_some().into()));
        metrics.stalled_rooms.set(total(|room| room.stalled.into()));
        metrics.waiting_rooms.set(total(|room| room.awaits_backend.into()));
        metrics.reserved_seats.set(total(|room| room.reserved));
        metrics.lingering_players.set(total(|room| room.lingering));
        metrics.view_bytes.set(lobby.views.used() as i64);
        metrics.bodies.set(total(|room| room.bodies));
        metrics.cells.set(total(|room| room.cells));
        metrics.players.set(total(|room| room.players));
        metrics.spectators.set(total(|room| room.spectators));
        *lock(&lobby.health) = judge(&checks, lobby.limits.patience);
        sleep(CHECK_PERIOD).await;
    }
}

fn check_room(lobby: &Lobby, room: &Arc<RoomHandle>, old: Option<RoomCheck>) -> RoomCheck {
    let mut status = room.status();
    if let Some(failure) = &status.failure {
        (status.players, status.lingering, status.spectators) = (0, 0, 0);
        if room.close(Disconnect::new(Close::Failed, "the room has failed")) {
            tracing::error!(room = status.name, failure, "failed");
        }
    }
    let was_abandoned = old.as_ref().is_some_and(|old| old.is_abandoned);
    let (before, since) = old.map_or((RoomStatus::default(), None), |old| (old.status, Some(old.alive)));
    match (before.stalled, status.stalled) {
        (false, true) => tracing::warn!(room = status.name, tick = status.tick.0, "stalled"),
        (true, false) => tracing::info!(room = status.name, tick = status.tick.0, "no longer stalled"),
        _ => {}
    }
    let is_abandoned = before.awaits_backend && status.awaits_backend;
    if is_abandoned && !was_abandoned {
        tracing::warn!(room = status.name, tick = status.tick.0, "paused until it has a backend");
    }
    lobby.metrics.late_ticks.inc_by(status.late_ticks - before.late_ticks);
    lobby.metrics.skipped_ticks.inc_by(status.skipped_ticks - before.skipped_ticks);
    let idle = status.tick == before.tick && !status.paused && status.failure.is_none();
    RoomCheck {
        room: Arc::downgrade(room),
        status,
        is_abandoned,
        alive: since.filter(|_| idle).unwrap_or_else(Instant::now),
    }
}

fn judge(checks: &HashMap<String, RoomCheck>, patience: Duration) -> Health {
    let hangs = |check: &RoomCheck| {
        check.alive.elapsed().as_secs_f64() > patience.as_secs_f64() / 2.0 + 1.0 / check.status.tick_rate
    };
    let is_lost = |check: &RoomCheck| hangs(check) || check.status.failure.is_some();
    let is_hopeless = !checks.is_empty() && checks.values().all(is_lost);
    let hanging = checks.values().any(hangs).then_some("a room has stopped ticking");
    let waiting =
        checks.values().any(|check| check.is_abandoned).then_some("a room is waiting for its backend");
    Health { problem: hanging.or(is_hopeless.then_some("every room has failed")).or(waiting), is_hopeless }
}
