//! The admin's routes that act within a room.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use jostle::{BodyId, Side};
use jostle_protocol::RoomStatus;
use jostle_scene::json::{Body, Cell, Reference};
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Json, NamedRoom};
use crate::auth::token::{JoinToken, MAX_SUB_BYTES};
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
    room.ask(move |world, state| {
        let names = state.director.names();
        let body = names.find(world, &wanted).and_then(|id| world.body(id).ok());
        let body = body.ok_or_else(|| Refusal::missing(format_args!("there is no body {wanted}")))?;
        let mut keys = Body::describing(&body.to_body(), |id| names.refer(id));
        keys.name = names.name(body.id()).map(|name| Some(name.to_owned()));
        let mut answer = json!({
            "id": body.id().get(),
            "body": keys,
            "touching": body.touching().iter().map(Side::as_str).collect::<Vec<_>>(),
            "player": state.roster.players().find(|player| player.body == body.id()).map(|it| it.id),
        });
        if let Some(source) = state.shared.sources.of(world, body.id()) {
            answer["source"] =
                json!({"layer": source.layer, "class": source.class, "properties": source.properties});
        }
        if let Some(cell) = Cell::of(body.id(), names) {
            // Its number would not fit a JavaScript one.
            (answer["id"], answer["cell"]) = (json!(names.refer(body.id())), json!(cell));
        }
        Ok(Json(answer))
    })
    .await?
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewToken {
    sub: String,
    seconds: Option<u32>,
    #[serde(default)]
    watch: bool,
}

pub(super) async fn token(
    State(lobby): State<Arc<Lobby>>,
    NamedRoom(room): NamedRoom,
    Json(NewToken { sub, seconds, watch }): Json<NewToken>,
) -> Result<Json<Value>, Refusal> {
    let no_secret = || Refusal::new(StatusCode::CONFLICT, "the server has no join secret or admin token");
    let secret = lobby.access.join_secret.as_ref().ok_or_else(no_secret)?;
    if sub.len() > MAX_SUB_BYTES {
        return Err(Refusal::impossible(format_args!("`sub` has at most {MAX_SUB_BYTES} bytes")));
    }
    let lifetime = Duration::from_secs(seconds.unwrap_or(300).into());
    let token = JoinToken { watch, ..JoinToken::new(&room.shared.name, sub, lifetime) };
    Ok(Json(json!({"token": token.sign(secret), "exp": token.exp})))
}

pub(super) async fn shut_down(State(lobby): State<Arc<Lobby>>) -> (StatusCode, Json<Value>) {
    lobby.stop();
    (StatusCode::ACCEPTED, Json(json!({})))
}
