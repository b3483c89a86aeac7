//! The admin's routes that act within a room.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use jostle::BodyId;
use jostle_protocol::RoomStatus;
use jostle_scene::json::Reference;
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Json, NamedRoom};
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::tick::batch::{Batch, BatchAnswer};

const MAX_STEPS: u32 = 3600;

pub(super) async fn commands(
    NamedRoom(room): NamedRoom,
    Json(batch): Json<Batch>,
) -> Result<Json<BatchAnswer>, Refusal> {
    room.edit(|world, state| state.apply(world, batch)).await?.map(Json)
}

pub(super) async fn body(
    NamedRoom(room): NamedRoom,
    Path((_, body)): Path<(String, String)>,
) -> Result<Json<Value>, Refusal> {
    let wanted = body.parse().ok().and_then(BodyId::new).map_or(Reference::Name(body), Reference::Id);
    let missing = Refusal::missing(format_args!("there is no body {wanted}"));
    room.ask(move |world, state| state.describe(world, &wanted)).await?.map(Json).ok_or(missing)
}

pub(super) async fn players(NamedRoom(room): NamedRoom) -> Result<Json<Value>, Refusal> {
    let players = room.ask(|_, state| state.roster.players().cloned().collect::<Vec<_>>()).await?;
    Ok(Json(json!({"players": players})))
}

pub(super) async fn pause(NamedRoom(room): NamedRoom) -> Result<Json<RoomStatus>, Refusal> {
    room.set_paused(true).await.map(|()| Json(room.status()))
}

pub(super) async fn resume(NamedRoom(room): NamedRoom) -> Result<Json<RoomStatus>, Refusal> {
    room.set_paused(false).await.map(|()| Json(room.status()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Steps {
    ticks: Option<u32>,
}

pub(super) async fn step(
    NamedRoom(room): NamedRoom,
    Json(steps): Json<Steps>,
) -> Result<Json<RoomStatus>, Refusal> {
    match steps.ticks.unwrap_or(1) {
        ticks @ 1..=MAX_STEPS => room.step(ticks).await.map(|()| Json(room.status())),
        ticks => Err(Refusal::impossible(format_args!("`ticks` must be from 1 to {MAX_STEPS}, not {ticks}"))),
    }
}

pub(super) async fn shut_down(State(lobby): State<Arc<Lobby>>) -> (StatusCode, Json<Value>) {
    lobby.stop();
    (StatusCode::ACCEPTED, Json(json!({})))
}
