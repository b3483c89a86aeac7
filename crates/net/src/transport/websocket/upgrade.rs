//! From a request to a socket, for each WebSocket route.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::response::{IntoResponse, Response};
use futures_util::future::{BoxFuture, FutureExt};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::limiter::MessageLimiter;
use super::socket::{Socket, Stream};
use super::{backend, backend_of_many, client, playback};
use crate::base::disconnect::Disconnect;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::transport::connection::permit::ConnectionPermit;
use crate::transport::connection::read_budget::ReadBudget;

/// Whose limits a socket is held to.
enum Caller {
    Client(ReadBudget),
    /// Only admins may get this far, since a socket reserves all the memory that a frame's header asks for.
    Backend,
}

pub(crate) async fn play(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    Extension(budget): Extension<ReadBudget>,
    request: Request,
) -> Result<Response, Refusal> {
    upgrade(lobby, permit, Caller::Client(budget), request, |socket, lobby| {
        async move { client::serve(socket, lobby, &room).await }.boxed()
    })
}

pub(crate) async fn backend(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    request: Request,
) -> Result<Response, Refusal> {
    upgrade(lobby, permit, Caller::Backend, request, |socket, lobby| {
        async move { backend::serve(socket, lobby, &room).await }.boxed()
    })
}

pub(crate) async fn backend_of_many(
    State(lobby): State<Arc<Lobby>>,
    Extension(permit): Extension<ConnectionPermit>,
    request: Request,
) -> Result<Response, Refusal> {
    upgrade(lobby, permit, Caller::Backend, request, |socket, lobby| {
        backend_of_many::serve(socket, lobby).boxed()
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
    let headers = request.headers().clone();
    upgrade(lobby, permit, Caller::Client(budget), request, |socket, lobby| {
        async move { playback::serve(socket, lobby, name, &headers).await }.boxed()
    })
}

/// Answers the handshake, serves the socket, and closes it with the reason that `serve` ends with.
///
/// Axum's own socket hides its stream, to which [`Socket`] writes bytes that many clients share.
fn upgrade<Serve>(
    lobby: Arc<Lobby>,
    permit: ConnectionPermit,
    caller: Caller,
    mut request: Request,
    serve: Serve,
) -> Result<Response, Refusal>
where
    Serve: for<'a> FnOnce(&'a mut Socket, &'a Lobby) -> BoxFuture<'a, Result<Infallible, Disconnect>>,
    Serve: Send + 'static,
{
    let most_bytes = match caller {
        Caller::Client(_) if permit.is_reserved() => {
            lobby.metrics.refused_connections.inc();
            return Err(Refusal::unavailable("the server has too many connections"));
        }
        Caller::Client(_) => lobby.limits.message_bytes,
        Caller::Backend => lobby.limits.upload_bytes,
    };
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
        let Ok(connection) = upgraded.await else { return };
        let stream = Stream::from_raw_socket(TokioIo::new(connection), Role::Server, Some(config)).await;
        let limiter = match caller {
            Caller::Client(budget) => Some(MessageLimiter::new(&lobby.limits, budget)),
            Caller::Backend => {
                permit.leave_reserve();
                None
            }
        };
        let mut socket = Socket::new(stream, permit, lobby.limits.patience, limiter);
        let Err(disconnect) = serve(&mut socket, &lobby).await;
        socket.close(disconnect, &lobby.metrics).await;
    });
    Ok((StatusCode::SWITCHING_PROTOCOLS, [(CONNECTION, "upgrade"), (UPGRADE, "websocket")], accepted)
        .into_response())
}
