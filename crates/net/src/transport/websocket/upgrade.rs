//! The two WebSocket routes. Each connection is one task, which ends with a reason.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::Response;

use super::limiter::Ration;
use super::socket::Socket;
use super::{backend, client};
use crate::lobby::Lobby;
use crate::transport::connection::permit::Slot;
use crate::transport::connection::read_budget::Allowance;

pub(crate) async fn play(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(slot): Extension<Slot>,
    Extension(allowance): Extension<Allowance>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade, lobby.limits.message_bytes).on_upgrade(async move |socket| {
        let ration = Ration::new(&lobby.limits, allowance);
        let mut socket = Socket::new(socket, slot, lobby.limits.patience, Some(ration));
        let Err(goodbye) = client::serve(&mut socket, &lobby, &room).await;
        socket.close(goodbye, &lobby.metrics).await;
    })
}

/// Only admins may get this far, since a socket reserves all the memory that a frame's header asks for.
pub(crate) async fn backend(
    State(lobby): State<Arc<Lobby>>,
    Path(room): Path<String>,
    Extension(slot): Extension<Slot>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade, lobby.limits.upload_bytes).on_upgrade(async move |socket| {
        let mut socket = Socket::new(socket, slot, lobby.limits.patience, None);
        let Err(goodbye) = backend::serve(&mut socket, &lobby, &room).await;
        socket.close(goodbye, &lobby.metrics).await;
    })
}

/// The default buffers are 128 KiB each, for every socket.
fn limited(upgrade: WebSocketUpgrade, bytes: usize) -> WebSocketUpgrade {
    upgrade.max_message_size(bytes).max_frame_size(bytes).read_buffer_size(4 << 10).write_buffer_size(0)
}
