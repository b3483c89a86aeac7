//! The arguments and the answers of handlers.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::base::sync::off_thread;
use crate::lobby::Lobby;
use crate::room::handle::RoomHandle;

pub(super) const JSON: &str = "application/json";

/// A body in JSON. A request needs no content type, and an empty one is `{}`.
pub(super) struct Json<T>(pub(super) T);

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

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = (self.status == StatusCode::UNAUTHORIZED)
            .then_some([(WWW_AUTHENTICATE, "Bearer realm=\"jostle\"")]);
        (self.status, challenge, Json(self)).into_response()
    }
}

/// A request's whole body.
pub(super) struct Upload(pub(super) Bytes);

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
pub(super) struct NamedRoom(pub(super) Arc<RoomHandle>);

impl FromRequestParts<Arc<Lobby>> for NamedRoom {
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
