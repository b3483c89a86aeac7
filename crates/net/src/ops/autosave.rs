//! Saving every room, at an interval and at the end. No room waits for another, and one that has failed keeps its last save.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::handle::RoomHandle;

/// How long a room has to finish its tick when the server stops.
const LAST_CALL: Duration = Duration::from_secs(5);

/// It never returns.
pub(crate) async fn save_every(lobby: Arc<Lobby>, interval: Duration) {
    loop {
        sleep(interval).await;
        for room in savable(&lobby).filter(|room| !room.is_saving.swap(true, Ordering::Relaxed)) {
            let lobby = lobby.clone();
            tokio::spawn(async move {
                let saved = lobby.save(&room, room.copy()).await;
                room.is_saving.store(false, Ordering::Relaxed);
                report(&room, saved).ok();
            });
            // Or hundreds of rooms would all be copied within one tick.
            sleep(Duration::from_millis(1)).await;
        }
    }
}

/// Gives the first error.
pub(crate) async fn save_for_good(lobby: &Lobby) -> Result<(), String> {
    let save = async |room: Arc<RoomHandle>| {
        let stalled = |_| Refusal::unavailable("it is stalled, and keeps its last save");
        let copy = async { timeout(LAST_CALL, room.last_copy()).await.map_err(stalled)? };
        report(&room, lobby.save(&room, copy).await)
    };
    join_all(savable(lobby).map(save)).await.into_iter().collect()
}

fn savable(lobby: &Lobby) -> impl Iterator<Item = Arc<RoomHandle>> + use<> {
    let rooms = if lobby.saves_rooms() { lobby.rooms() } else { Vec::new() };
    rooms.into_iter().filter(|room| room.stats().failure.is_none())
}

fn report(room: &RoomHandle, saved: Result<u64, Refusal>) -> Result<(), String> {
    let Some(error) = saved.err().filter(|error| error.status != StatusCode::NOT_FOUND) else {
        return Ok(());
    };
    tracing::warn!(room = room.shared.name, %error, "not saved");
    Err(format!("the room {:?} was not saved: {error}", room.shared.name))
}
