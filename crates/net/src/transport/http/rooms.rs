//! The admin's routes that make, keep and delete rooms.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use jostle_protocol::RoomStatus;
use jostle_scene::Scene;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::extract::{Json, NamedRoom, Upload};
use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::sync::off_thread;
use crate::lobby::{Existing, Lobby};
use crate::room::saved::Saved;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewRoom {
    name: String,
    scene: Option<Box<RawValue>>,
    #[serde(default)]
    settings: Settings,
}

pub(super) async fn create(
    State(lobby): State<Arc<Lobby>>,
    Json(NewRoom { name, scene, settings }): Json<NewRoom>,
) -> Result<(StatusCode, Json<RoomStatus>), Refusal> {
    let source = lobby.clone();
    let build = move || match scene.map(|text| Scene::parse(text.get())) {
        Some(Ok(scene)) => Ok(Saved::from_scene(scene, settings)),
        Some(Err(error)) => Err(Refusal::malformed(format_args!("in the scene: {error}"))),
        None => Ok(source.blank_room(settings)),
    };
    let (world, saved) = off_thread(build).await?;
    let room = lobby.open(&name, world, saved, Existing::Refuse).await?;
    Ok((StatusCode::CREATED, Json(room.status())))
}

pub(super) async fn show(NamedRoom(room): NamedRoom) -> Json<RoomStatus> {
    Json(room.status())
}

pub(super) async fn delete(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
) -> Result<Json<Value>, Refusal> {
    lobby.delete(&room.shared.name).await.map(|()| Json(json!({})))
}

pub(super) async fn save(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
) -> Result<Json<Value>, Refusal> {
    lobby.save(&room, room.copy()).await.map(|tick| Json(json!({"tick": tick})))
}

pub(super) async fn snapshot(NamedRoom(room): NamedRoom) -> Result<Vec<u8>, Refusal> {
    let copy = room.copy().await?;
    off_thread(|| Ok(copy.into_bytes())).await
}

pub(super) async fn load(
    State(lobby): State<Arc<Lobby>>,
    Path(name): Path<String>,
    Upload(bytes): Upload,
) -> Result<Json<RoomStatus>, Refusal> {
    let (world, saved) = off_thread(move || Saved::read(&bytes).map_err(Refusal::malformed)).await?;
    Ok(Json(lobby.open(&name, world, saved, Existing::Replace).await?.status()))
}
