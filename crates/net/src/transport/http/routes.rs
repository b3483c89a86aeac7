//! Every route, and its handler.

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::{get, post, put};

use super::middleware::{admins_only, errors_as_json, for_any_page, no_sniffing, preflight};
use super::{admin, pools, public, recordings, rooms, tokens};
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::transport::websocket::upgrade;

pub(crate) fn routes(lobby: Arc<Lobby>) -> Router {
    let for_admins = Router::new()
        .route("/v1/server/shutdown", post(admin::shut_down))
        .route("/v1/rooms", post(rooms::create))
        .route("/v1/rooms/{room}", get(rooms::show).patch(rooms::change).delete(rooms::delete))
        .route("/v1/rooms/{room}/redirect", post(rooms::redirect))
        .route("/v1/rooms/{room}/save", post(rooms::save))
        .route("/v1/rooms/{room}/snapshot", get(rooms::snapshot).put(rooms::load))
        .route("/v1/rooms/{room}/commands", post(admin::commands))
        .route("/v1/rooms/{room}/bodies/{body}", get(admin::body))
        .route("/v1/rooms/{room}/players", get(admin::players))
        .route("/v1/rooms/{room}/pause", post(admin::pause))
        .route("/v1/rooms/{room}/resume", post(admin::resume))
        .route("/v1/rooms/{room}/step", post(admin::step))
        .route("/v1/rooms/{room}/tokens", post(tokens::make))
        .route("/v1/rooms/{room}/backend", get(upgrade::backend))
        .route("/v1/backend", get(upgrade::backend_of_many))
        .route("/v1/pools", get(pools::list))
        .route("/v1/pools/{pool}", put(pools::put).delete(pools::delete))
        .route("/v1/pools/{pool}/join", post(pools::join))
        .route("/v1/recordings", get(recordings::list))
        .route("/v1/recordings/{name}", get(recordings::fetch))
        .route_layer(from_fn_with_state(lobby.clone(), admins_only));
    public::viewer()
        .route("/healthz", get(public::health))
        .route("/metrics", get(public::metrics))
        .route("/v1/server", get(public::server).options(preflight))
        .route("/v1/rooms", get(public::rooms).options(preflight))
        .route_layer(map_response(for_any_page))
        .route("/v1/rooms/{room}/play", get(upgrade::play))
        .route("/v1/recordings/{name}/play", get(upgrade::playback))
        .merge(for_admins)
        .fallback(async || Refusal::missing("there is no such route"))
        .layer(DefaultBodyLimit::max(lobby.limits.upload_bytes))
        .layer(map_response(errors_as_json))
        .layer(map_response(no_sniffing))
        .with_state(lobby)
}
