//! Saving every room, at an interval and at the end.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::time::sleep;

use crate::base::refusal::Refusal;
use crate::lobby::Lobby;

/// Saves every room that has not failed; one that has keeps its last save. Gives the last error.
pub(crate) async fn save_all(lobby: &Lobby) -> Result<(), Refusal> {
    let mut result = Ok(());
    for room in lobby.rooms().iter().filter(|room| lobby.saves_rooms() && room.stats().failure.is_none()) {
        match lobby.save(&room.shared.name).await {
            Err(refusal) if refusal.status != StatusCode::NOT_FOUND => result = Err(refusal),
            _ => {}
        }
    }
    result
}

/// It never returns.
pub(crate) async fn save_every(lobby: Arc<Lobby>, interval: Duration) {
    loop {
        sleep(interval).await;
        // As a task, since a save that is dropped would give up the lock while the disk is still at it.
        let lobby = lobby.clone();
        if let Ok(Err(error)) = tokio::spawn(async move { save_all(&lobby).await }).await {
            tracing::warn!(%error, "not every room was saved");
        }
    }
}
