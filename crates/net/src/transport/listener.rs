//! Accepting connections, and serving HTTP on each.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures_util::TryFutureExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::connection::permit::ConnectionPermit;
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
pub(crate) async fn accept(listener: TcpListener, lobby: &Arc<Lobby>, permits: &Arc<Semaphore>) {
    let routes = routes(lobby.clone());
    loop {
        match (listener.accept().await, permits.clone().try_acquire_owned()) {
            (Ok((stream, _)), Ok(permit)) => {
                tokio::spawn(serve(stream, routes.clone(), ConnectionPermit::new(permit), lobby.clone()));
            }
            (Ok((stream, _)), Err(_)) => {
                lobby.metrics.refused_connections.inc();
                tokio::spawn(timeout(GRACE, reject(stream)));
            }
            (Err(error), _) => {
                // Most likely the process is out of files, which only time can mend.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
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
        request.extensions_mut().insert(permit.clone());
        request.extensions_mut().insert(budget.clone());
        // As a task, so that a client who hangs up cannot stop a change to the disk halfway.
        tokio::spawn(hyper::service::Service::call(&routes, request))
            .map_ok(|Ok::<_, std::convert::Infallible>(response)| response)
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

async fn reject(mut stream: TcpStream) -> io::Result<u64> {
    const FULL: &str = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
        connection: close\r\n\r\n{\"error\":\"the server has too many connections\"}";
    stream.write_all(FULL.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing on an unread request would reset the connection, and could lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
