//! The admin's routes that make, keep and delete rooms.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use jostle_protocol::{Close, RoomStatus};
use jostle_scene::Scene;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::extract::{Json, NamedRoom, Upload};
use crate::base::address::socket_address;
use crate::base::disconnect::Disconnect;
use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::sync::{lock, off_thread};
use crate::lobby::template::Template;
use crate::lobby::{Existing, Lobby};
use crate::room::door::Terms;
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
    let own = lobby.template.clone();
    let (world, saved) =
        off_thread(move || Ok(template(&own, scene.as_deref(), settings)?.into_room())).await?;
    let room = lobby.open(&name, world, saved, Existing::Refuse).await?;
    Ok((StatusCode::CREATED, Json(room.status())))
}

/// A request's scene and settings, or without a scene, its settings over the server's `own`.
pub(super) fn template(
    own: &Template,
    scene: Option<&RawValue>,
    settings: Settings,
) -> Result<Template, Refusal> {
    match scene.map(|text| Scene::parse(text.get())) {
        Some(Ok(scene)) => Ok(Template::new(scene, settings, Vec::new())),
        Some(Err(error)) => Err(Refusal::malformed(format_args!("in the scene: {error}"))),
        None => Ok(own.with(settings)),
    }
}

pub(super) async fn change(
    NamedRoom(room): NamedRoom,
    Json(terms): Json<Terms>,
) -> Result<Json<RoomStatus>, Refusal> {
    terms.check().map_err(Refusal::impossible)?;
    lock(&room.shared.door).change(terms);
    Ok(Json(room.status()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Redirect {
    url: String,
}

pub(super) async fn redirect(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
    Json(Redirect { url }): Json<Redirect>,
) -> Result<Json<Value>, Refusal> {
    let url = socket_address(&url).map_err(|cause| Refusal::impossible(format_args!("`url`: {cause}")))?;
    // The address of a server stands for its room of the same name.
    let url = if url.ends_with("/play") { url } else { format!("{url}/v1/rooms/{}/play", room.shared.name) };
    lobby.delete(&room, Disconnect::moved(url.clone())).await.map(|()| Json(json!({"url": url})))
}

pub(super) async fn show(NamedRoom(room): NamedRoom) -> Json<RoomStatus> {
    Json(room.status())
}

pub(super) async fn delete(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
) -> Result<Json<Value>, Refusal> {
    lobby
        .delete(&room, Disconnect::new(Close::NoRoom, "the room was deleted"))
        .await
        .map(|()| Json(json!({})))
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
