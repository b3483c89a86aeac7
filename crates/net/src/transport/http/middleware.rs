//! What is done around the handlers.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_LENGTH, CONTENT_TYPE,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::extract::JSON;
use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;

pub(super) async fn admins_only(
    State(lobby): State<Arc<Lobby>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    lobby.access.admin(request.headers())?;
    Ok(next.run(request).await)
}

/// Such a page is never an admin, whatever token it shows.
pub(super) async fn for_any_page(mut response: Response) -> Response {
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}

/// What a browser asks before it sends a token to another origin.
pub(super) async fn preflight() -> impl IntoResponse {
    (StatusCode::NO_CONTENT, [(ACCESS_CONTROL_ALLOW_HEADERS, "authorization")])
}

/// Axum's own refusals, such as that of a wrong method, are plain text or empty.
pub(super) async fn errors_as_json(response: Response) -> Response {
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

pub(super) async fn no_sniffing(mut response: Response) -> Response {
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
