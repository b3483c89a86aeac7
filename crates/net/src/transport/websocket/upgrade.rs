//! From a request to a socket, for each WebSocket route.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::limiter::MessageLimiter;
use super::socket::{Socket, Stream};
use super::{backend, backend_of_many, client, playback};
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::transport::connection::permit::ConnectionPermit;
use crate::transport::connection::read_budget::ReadBudget;

pub(crate) async fn play(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    Extension(budget): Extension<ReadBudget>,
    request: Request,
) -> Result<Response, Refusal> {
    refuse_reserved(&lobby, &permit)?;
    upgrade(request, lobby.limits.message_bytes, move |stream| async move {
        let limiter = MessageLimiter::new(&lobby.limits, budget);
        let mut socket = Socket::new(stream, permit, lobby.limits.patience, Some(limiter));
        let Err(disconnect) = client::serve(&mut socket, &lobby, &room).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

/// Only admins may get this far, since a socket reserves all the memory that a frame's header asks for.
pub(crate) async fn backend(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    request: Request,
) -> Result<Response, Refusal> {
    upgrade(request, lobby.limits.upload_bytes, move |stream| async move {
        permit.leave_reserve();
        let mut socket = Socket::new(stream, permit, lobby.limits.patience, None);
        let Err(disconnect) = backend::serve(&mut socket, &lobby, &room).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

pub(crate) async fn backend_of_many(
    State(lobby): State<Arc<Lobby>>,
    Extension(permit): Extension<ConnectionPermit>,
    request: Request,
) -> Result<Response, Refusal> {
    upgrade(request, lobby.limits.upload_bytes, move |stream| async move {
        permit.leave_reserve();
        let mut socket = Socket::new(stream, permit, lobby.limits.patience, None);
        let Err(disconnect) = backend_of_many::serve(&mut socket, &lobby).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

/// It is held to a spectator's limits, as an admin shows the token only in the first message.
pub(crate) async fn playback(
    State(lobby): State<Arc<Lobby>>,
    Path(name): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    Extension(budget): Extension<ReadBudget>,
    request: Request,
) -> Result<Response, Refusal> {
    refuse_reserved(&lobby, &permit)?;
    let headers = request.headers().clone();
    upgrade(request, lobby.limits.message_bytes, move |stream| async move {
        let limiter = MessageLimiter::new(&lobby.limits, budget);
        let mut socket = Socket::new(stream, permit, lobby.limits.patience, Some(limiter));
        let Err(disconnect) = playback::serve(&mut socket, &lobby, name, &headers).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

fn refuse_reserved(lobby: &Lobby, permit: &ConnectionPermit) -> Result<(), Refusal> {
    if permit.is_reserved() {
        lobby.metrics.refused_connections.inc();
        return Err(Refusal::unavailable("the server has too many connections"));
    }
    Ok(())
}

/// Axum's own socket hides its stream, to which [`Socket`] writes bytes that many clients share.
fn upgrade<Served: Future<Output = ()> + Send>(
    mut request: Request,
    most_bytes: usize,
    serve: impl FnOnce(Stream) -> Served + Send + 'static,
) -> Result<Response, Refusal> {
    let headers = request.headers();
    let has = |name, value: &str| {
        headers.get(name).is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(value.as_bytes()))
    };
    let key = headers
        .get(SEC_WEBSOCKET_KEY)
        .filter(|_| has(UPGRADE, "websocket") && has(SEC_WEBSOCKET_VERSION, "13"));
    let key =
        key.ok_or_else(|| Refusal::malformed("this route needs the handshake of a WebSocket, version 13"))?;
    let accepted = [(SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes()))];

    // The default buffers are 128 KiB each, for every socket.
    let config = WebSocketConfig::default().read_buffer_size(4 << 10).write_buffer_size(0);
    let config = config.max_message_size(Some(most_bytes)).max_frame_size(Some(most_bytes));
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Ok(connection) = upgraded.await {
            serve(Stream::from_raw_socket(TokioIo::new(connection), Role::Server, Some(config)).await).await;
        }
    });
    Ok((StatusCode::SWITCHING_PROTOCOLS, [(CONNECTION, "upgrade"), (UPGRADE, "websocket")], accepted)
        .into_response())
}
