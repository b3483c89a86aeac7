//! The routes, and what their handlers share.

mod admin;
mod public;
mod rooms;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Request, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Refusal;
use crate::lobby::{Lobby, off_thread};
use crate::room::Room;
use crate::sockets;

const JSON: &str = "application/json";

pub(crate) fn routes(lobby: Arc<Lobby>) -> Router {
    let for_admins = Router::new()
        .route("/v1/server/shutdown", post(admin::shut_down))
        .route("/v1/rooms", post(rooms::create))
        .route("/v1/rooms/{room}", get(rooms::show).delete(rooms::delete))
        .route("/v1/rooms/{room}/save", post(rooms::save))
        .route("/v1/rooms/{room}/snapshot", get(rooms::snapshot).put(rooms::load))
        .route("/v1/rooms/{room}/commands", post(admin::commands))
        .route("/v1/rooms/{room}/bodies/{body}", get(admin::body))
        .route("/v1/rooms/{room}/players", get(admin::players))
        .route("/v1/rooms/{room}/pause", post(admin::pause))
        .route("/v1/rooms/{room}/resume", post(admin::resume))
        .route("/v1/rooms/{room}/step", post(admin::step))
        .route("/v1/rooms/{room}/tokens", post(admin::token))
        .route("/v1/rooms/{room}/backend", get(sockets::backend))
        .route_layer(middleware::from_fn_with_state(lobby.clone(), admins_only));
    public::viewer()
        .route("/healthz", get(public::health))
        .route("/metrics", get(public::metrics))
        .route("/v1/server", get(public::server))
        .route("/v1/rooms", get(public::rooms))
        .route("/v1/rooms/{room}/play", get(sockets::play))
        .merge(for_admins)
        .fallback(async || Refusal::missing("there is no such route"))
        .layer(DefaultBodyLimit::max(lobby.limits.upload_bytes))
        .layer(middleware::map_response(errors_as_json))
        .layer(middleware::map_response(no_sniffing))
        .with_state(lobby)
}

async fn admins_only(
    State(lobby): State<Arc<Lobby>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    lobby.access.admin(request.headers())?;
    Ok(next.run(request).await)
}

/// Axum's own refusals, such as that of a wrong method, are plain text or empty.
async fn errors_as_json(response: Response) -> Response {
    let is_json = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == JSON);
    if is_json || !response.status().is_client_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let text = axum::body::to_bytes(body, 4 << 10).await.unwrap_or_default();
    let refusal = if text.is_empty() {
        Refusal::new(head.status, head.status)
    } else {
        Refusal::new(head.status, String::from_utf8_lossy(&text))
    };
    head.headers.remove(CONTENT_LENGTH);
    head.headers.insert(CONTENT_TYPE, HeaderValue::from_static(JSON));
    Response::from_parts(head, to_json(&refusal).into())
}

async fn no_sniffing(mut response: Response) -> Response {
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the server's messages have only text for keys")
}

/// A body in JSON. A request needs no content type, and an empty one is `{}`.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, JSON)], to_json(&self.0)).into_response()
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest<Arc<Lobby>> for Json<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, lobby: &Arc<Lobby>) -> Result<Self, Refusal> {
        let Upload(bytes) = Upload::from_request(request, lobby).await?;
        let bytes = if bytes.is_empty() { Bytes::from_static(b"{}") } else { bytes };
        off_thread(move || serde_json::from_slice(&bytes).map(Self).map_err(Refusal::malformed)).await
    }
}

/// A request's whole body.
struct Upload(Bytes);

impl FromRequest<Arc<Lobby>> for Upload {
    type Rejection = Refusal;

    async fn from_request(request: Request, lobby: &Arc<Lobby>) -> Result<Self, Refusal> {
        match tokio::time::timeout(lobby.limits.patience * 12, Bytes::from_request(request, lobby)).await {
            Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                let most = lobby.limits.upload_bytes;
                Err(Refusal::new(error.status(), format_args!("a request has at most {most} bytes")))
            }
            Ok(bytes) => bytes.map(Self).map_err(|error| Refusal::new(error.status(), error)),
            Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive")),
        }
    }
}

/// The room that the path names.
struct Named(Arc<Room>);

impl FromRequestParts<Arc<Lobby>> for Named {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, lobby: &Arc<Lobby>) -> Result<Self, Refusal> {
        #[derive(serde::Deserialize)]
        struct Segments {
            room: String,
        }
        let path = Path::<Segments>::from_request_parts(parts, lobby).await.map_err(Refusal::malformed)?;
        lobby.room(&path.room).map(Self)
    }
}
