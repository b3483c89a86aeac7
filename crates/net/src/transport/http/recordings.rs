//! The admin's routes for recorded matches.

use std::sync::Arc;

use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::extract::Json;
use crate::base::refusal::Refusal;
use crate::base::sync::off_thread;
use crate::lobby::Lobby;

/// A server that does not record has none.
pub(super) async fn list(State(lobby): State<Arc<Lobby>>) -> Result<Json<Value>, Refusal> {
    let archive = lobby.archive().ok();
    let recordings = off_thread(move || archive.map_or(Ok(Vec::new()), |archive| archive.list())).await?;
    Ok(Json(json!({"recordings": recordings})))
}

pub(super) async fn fetch(
    State(lobby): State<Arc<Lobby>>,
    Path(name): Path<String>,
) -> Result<Vec<u8>, Refusal> {
    let archive = lobby.archive()?;
    off_thread(move || archive.read(&name)).await
}
