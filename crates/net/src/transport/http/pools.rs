//! The admin's routes for matchmaking.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::http::header::HOST;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::extract::Json;
use super::{rooms, tokens};
use crate::auth::token::JoinToken;
use crate::base::address::socket_address;
use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::sync::off_thread;
use crate::lobby::Lobby;
use crate::lobby::pools::Applicant;

const MOST_SECONDS: f64 = 3600.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewPool {
    scene: Option<Box<RawValue>>,
    #[serde(default)]
    settings: Settings,
}

pub(super) async fn put(
    State(lobby): State<Arc<Lobby>>,
    Path(name): Path<String>,
    Json(NewPool { scene, settings }): Json<NewPool>,
) -> Result<Json<Value>, Refusal> {
    let own = lobby.template.clone();
    let build = move || {
        let template = rooms::template(&own, scene.as_deref(), settings)?;
        template.check().map(|()| template)
    };
    lobby.put_pool(&name, off_thread(build).await?)?;
    Ok(Json(describe(&lobby, &name)))
}

pub(super) async fn list(State(lobby): State<Arc<Lobby>>) -> Json<Value> {
    Json(json!({"pools": Vec::from_iter(lobby.pools.names().iter().map(|name| describe(&lobby, name)))}))
}

pub(super) async fn delete(
    State(lobby): State<Arc<Lobby>>,
    Path(name): Path<String>,
) -> Result<Json<Value>, Refusal> {
    lobby.pools.remove(&name).map(|()| Json(json!({})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Application {
    sub: String,
    seconds: Option<f64>,
    #[serde(default)]
    claims: Map<String, Value>,
    #[serde(default)]
    metadata: Map<String, Value>,
}

pub(super) async fn join(
    State(lobby): State<Arc<Lobby>>,
    Path(pool): Path<String>,
    headers: HeaderMap,
    Json(Application { sub, seconds, claims, metadata }): Json<Application>,
) -> Result<Json<Value>, Refusal> {
    tokens::check(&lobby, &sub, &claims)?;
    let time = match seconds.unwrap_or(30.0) {
        seconds @ 0.0..=MOST_SECONDS => Duration::from_secs_f64(seconds),
        seconds => {
            return Err(Refusal::impossible(format_args!(
                "`seconds` must be from 0 to {MOST_SECONDS}, not {seconds}"
            )));
        }
    };
    let as_called = || socket_address(&format!("ws://{}", headers.get(HOST)?.to_str().ok()?)).ok();
    let server = lobby.public_url.clone().or_else(as_called);
    let server = server
        .ok_or_else(|| Refusal::malformed("the request needs a `Host`, as the server has no public URL"))?;

    let room = lobby.reserve_seat(&pool, Applicant { sub: &sub, metadata, time }).await?;
    let room = &room.shared.name;
    let token = JoinToken { claims, ..JoinToken::new(room, sub, time.max(tokens::LIFETIME)) };
    let (token, url) = (token.sign(lobby.access.pool_secret()), format!("{server}/v1/rooms/{room}/play"));
    Ok(Json(json!({"room": room, "token": token, "url": url})))
}

fn describe(lobby: &Lobby, pool: &str) -> Value {
    json!({"name": pool, "rooms": Vec::from_iter(lobby.rooms_of(pool).iter().map(|room| &room.shared.name))})
}
