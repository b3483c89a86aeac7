//! The routes that need no token.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use axum::response::IntoResponse;
use axum::routing::get;
use serde_json::{Value, json};

use super::extract::Json;
use crate::base::metrics;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const VIEWER: [(&str, &str, &str); 10] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../viewer/index.html")),
    ("/viewer.css", "text/css; charset=utf-8", include_str!("../../../viewer/viewer.css")),
    ("/viewer.js", SCRIPT, include_str!("../../../viewer/viewer.js")),
    ("/draw.js", SCRIPT, include_str!("../../../viewer/draw.js")),
    ("/cells.js", SCRIPT, include_str!("../../../viewer/cells.js")),
    ("/panel.js", SCRIPT, include_str!("../../../viewer/panel.js")),
    ("/controls.js", SCRIPT, include_str!("../../../viewer/controls.js")),
    ("/pointer.js", SCRIPT, include_str!("../../../viewer/pointer.js")),
    ("/transport.js", SCRIPT, include_str!("../../../viewer/transport.js")),
    ("/client.js", SCRIPT, include_str!("../../../viewer/client.js")),
];
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn viewer() -> Router<Arc<Lobby>> {
    VIEWER.into_iter().fold(Router::new(), |router, (path, kind, text)| {
        let headers = [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (CACHE_CONTROL, "no-cache"),
            (REFERRER_POLICY, "no-referrer"),
        ];
        router.route(path, get((headers, text)))
    })
}

pub(super) async fn health(State(lobby): State<Arc<Lobby>>) -> Result<&'static str, Refusal> {
    lobby.health().problem.map_or(Ok("ok\n"), |problem| Err(Refusal::unavailable(problem)))
}

pub(super) async fn metrics(State(lobby): State<Arc<Lobby>>, headers: HeaderMap) -> impl IntoResponse {
    match headers.get(ACCEPT).and_then(|kinds| kinds.to_str().ok()) {
        Some(kinds) if kinds.contains("application/openmetrics-text") => {
            ([(CONTENT_TYPE, metrics::OPEN_METRICS)], lobby.metrics.open_metrics())
        }
        _ => ([(CONTENT_TYPE, metrics::PROMETHEUS)], lobby.metrics.prometheus()),
    }
}

pub(super) async fn server(State(lobby): State<Arc<Lobby>>, headers: HeaderMap) -> Json<Value> {
    let admin = lobby.access.admin(&headers).is_ok();
    Json(json!({"protocol": jostle_protocol::VERSION, "version": env!("CARGO_PKG_VERSION"), "admin": admin}))
}

pub(super) async fn rooms(State(lobby): State<Arc<Lobby>>, headers: HeaderMap) -> Json<Value> {
    let rooms = lobby.rooms().into_iter();
    let rooms: Vec<_> = match lobby.access.admin(&headers) {
        Ok(()) => rooms.map(|room| room.status()).collect(),
        Err(_) => rooms.filter(|room| room.open).map(|room| room.public_status()).collect(),
    };
    Json(json!({"rooms": rooms}))
}
