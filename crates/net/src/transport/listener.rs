//! Accepting connections, and serving HTTP on each.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, StatusCode};
use futures_util::TryFutureExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::connection::permit::{ConnectionPermit, Permits};
use super::connection::read_budget::ReadBudget;
use super::http::routes::routes;
use crate::lobby::Lobby;

/// Small, so that a slow client is soon sent fewer updates, rather than old ones from the kernel's queue.
const SEND_BUFFER: u32 = 128 << 10;
/// For sockets to close.
pub(crate) const GRACE: Duration = Duration::from_secs(1);

pub(crate) fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(4096)?, address))
}

/// It never returns.
pub(crate) async fn accept(listener: TcpListener, lobby: &Arc<Lobby>, permits: &Permits) {
    let routes = routes(lobby.clone());
    // Those in the reserve that have yet to send a request, the oldest first.
    let mut silent = VecDeque::<(Arc<AtomicBool>, AbortHandle)>::new();
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                // Most likely the system is out of files, which only time can mend.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let mut permit = permits.try_take();
        if permit.is_none() {
            // Those just accepted get to read their requests before one is taken for silent.
            tokio::task::yield_now().await;
            permit = permits.try_take();
        }
        silent.retain(|(has_asked, task)| !has_asked.load(Ordering::Relaxed) && !task.is_finished());
        if permit.is_none() {
            if let Some((_, oldest)) = silent.pop_front() {
                lobby.metrics.refused_connections.inc();
                oldest.abort();
            }
            permit = timeout(GRACE, permits.take_reserved()).await.ok().flatten();
        }
        let Some(permit) = permit else {
            lobby.metrics.refused_connections.inc();
            continue;
        };
        let has_asked = permit.has_asked();
        let task = tokio::spawn(serve(stream, routes.clone(), permit, lobby.clone()));
        silent.extend(has_asked.map(|has_asked| (has_asked, task.abort_handle())));
    }
}

async fn serve(stream: TcpStream, routes: Router, permit: ConnectionPermit, lobby: Arc<Lobby>) {
    stream.set_nodelay(true).ok();
    let (budget, (reader, writer)) = (ReadBudget::default(), stream.into_split());
    // Hyper has no deadline for writes, so a client that never reads would keep its permit.
    let mut writer = TimeoutWriter::new(writer);
    writer.set_timeout(Some(lobby.limits.patience));
    let stream = tokio::io::join(budget.limit(reader), Box::pin(writer));
    let routes = TowerToHyperService::new(routes);
    let service = hyper::service::service_fn(|mut request| {
        permit.note_request();
        let is_reserved = permit.is_reserved();
        request.extensions_mut().insert(permit.clone());
        request.extensions_mut().insert(budget.clone());
        // As a task, so that a client who hangs up cannot stop a change to the disk halfway.
        tokio::spawn(hyper::service::Service::call(&routes, request)).map_ok(
            move |Ok::<_, std::convert::Infallible>(mut response)| {
                if is_reserved && response.status() != StatusCode::SWITCHING_PROTOCOLS {
                    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
                }
                response
            },
        )
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(lobby.limits.patience)
        .max_buf_size(64 << 10)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    tokio::select! {
        _ = &mut connection => {}
        () = lobby.stopping() => {
            connection.as_mut().graceful_shutdown();
            timeout(GRACE, connection).await.ok();
        }
    }
}
