//! The two WebSocket routes. Each connection is one task, which ends with a reason.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::Response;

use super::limiter::MessageLimiter;
use super::socket::Socket;
use super::{backend, client};
use crate::lobby::Lobby;
use crate::transport::connection::permit::ConnectionPermit;
use crate::transport::connection::read_budget::ReadBudget;

pub(crate) async fn play(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    Extension(budget): Extension<ReadBudget>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade, lobby.limits.message_bytes).on_upgrade(async move |socket| {
        let limiter = MessageLimiter::new(&lobby.limits, budget);
        let mut socket = Socket::new(socket, permit, lobby.limits.patience, Some(limiter));
        let Err(disconnect) = client::serve(&mut socket, &lobby, &room).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

/// Only admins may get this far, since a socket reserves all the memory that a frame's header asks for.
pub(crate) async fn backend(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(permit): Extension<ConnectionPermit>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade, lobby.limits.upload_bytes).on_upgrade(async move |socket| {
        let mut socket = Socket::new(socket, permit, lobby.limits.patience, None);
        let Err(disconnect) = backend::serve(&mut socket, &lobby, &room).await;
        socket.close(disconnect, &lobby.metrics).await;
    })
}

/// The default buffers are 128 KiB each, for every socket.
fn limited(upgrade: WebSocketUpgrade, bytes: usize) -> WebSocketUpgrade {
    upgrade.max_message_size(bytes).max_frame_size(bytes).read_buffer_size(4 << 10).write_buffer_size(0)
}
