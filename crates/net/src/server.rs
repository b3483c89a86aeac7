//! Starting, accepting connections, and stopping.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use axum::Router;
use futures_util::TryFutureExt;
use futures_util::future::join_all;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use jostle_protocol::Close;
use jostle_scene::Scene;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use crate::agones::Sidecar;
use crate::allowance::Allowance;
use crate::error::Goodbye;
use crate::lobby::Lobby;
use crate::{Config, Error, Rules, http, upkeep};

/// Small, so that a slow client is soon sent fewer updates, rather than old ones from the kernel's queue.
const SEND_BUFFER: u32 = 128 << 10;
/// For sockets to say goodbye.
const GRACE: Duration = Duration::from_secs(1);

/// A connection's share of the limit, which a WebSocket takes over from its request.
#[derive(Clone, Debug)]
pub(crate) struct Slot(#[expect(dead_code, reason = "held until dropped")] Arc<OwnedSemaphorePermit>);

/// Rooms, and the socket on which they are served. The [crate's page](crate) has an example.
pub struct Server {
    config: Config,
    listener: TcpListener,
    lobby: Arc<Lobby>,
}

impl Server {
    /// Binds the address and opens the rooms: those that were saved, or else new ones from `scene`. `new_rules`
    /// makes the rules of each room from its name. Clients wait until [`run_until`](Self::run_until).
    ///
    /// # Errors
    /// If the address or the data folder cannot be used, a saved room cannot be read, or a setting is wrong.
    pub async fn start<R: Rules>(
        mut config: Config,
        scene: Scene,
        new_rules: impl Fn(&str) -> R + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        config.check()?;
        let lobby = Lobby::new(&config, scene, Box::new(move |room| Box::new(new_rules(room))))?;
        let unusable = |error| Error::new(format_args!("cannot listen on {}: {error}", config.bind));
        let (listener, address) = listen(config.bind).map_err(unusable)?;
        config.bind = address;
        lobby.populate(&config.rooms).await?;
        Ok(Self { config, listener, lobby: Arc::new(lobby) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.config.bind
    }

    /// Serves until `stop` completes or an admin asks, and then closes the sockets and saves the rooms.
    ///
    /// # Errors
    /// If a room could not be saved at the end.
    pub async fn run_until(self, stop: impl Future<Output = ()>) -> Result<(), Error> {
        let Self { config, listener, lobby } = self;
        let connections = config.limits.connections.min(Semaphore::MAX_PERMITS).min(u32::MAX as usize);
        let slots = Arc::new(Semaphore::new(connections));
        let sidecar = config.agones_port.map(|port| Sidecar { port });
        let report = async {
            match sidecar {
                Some(sidecar) => sidecar.report(&lobby).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = stop => {}
            () = lobby.stopping() => {}
            () = accept(listener, &lobby, &slots) => {}
            () = upkeep::watch(&lobby) => {}
            () = upkeep::save_every(lobby.clone(), config.save_interval) => {}
            () = report => {}
        }

        tracing::info!("stopping");
        lobby.stop();
        let rooms = lobby.rooms();
        // The rules may have asked for the stop from a tick that has yet to post its messages.
        timeout(GRACE, join_all(rooms.iter().map(|room| room.ask(|_, _| ())))).await.ok();
        for room in rooms {
            room.close(Goodbye::new(Close::Stopping, "the server is stopping"));
        }
        timeout(GRACE, slots.acquire_many(connections as u32)).await.ok();
        let saved = upkeep::save_all(&lobby).await;
        lobby.dissolve().await;
        if let Some(sidecar) = sidecar {
            sidecar.shut_down().await;
        }
        saved.map_err(Error::new)
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("config", &self.config).finish_non_exhaustive()
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(4096)?, address))
}

/// It never returns.
async fn accept(listener: TcpListener, lobby: &Arc<Lobby>, slots: &Arc<Semaphore>) {
    let routes = http::routes(lobby.clone());
    loop {
        match (listener.accept().await, slots.clone().try_acquire_owned()) {
            (Ok((stream, _)), Ok(permit)) => {
                tokio::spawn(serve(stream, routes.clone(), Slot(Arc::new(permit)), lobby.clone()));
            }
            (Ok((stream, _)), Err(_)) => {
                lobby.metrics.refused_connections.inc();
                tokio::spawn(timeout(GRACE, turn_away(stream)));
            }
            (Err(error), _) => {
                // Most likely the process is out of files, which only time can mend.
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, routes: Router, slot: Slot, lobby: Arc<Lobby>) {
    stream.set_nodelay(true).ok();
    let (allowance, (reader, writer)) = (Allowance::default(), stream.into_split());
    // Hyper has no deadline for writes, so a client that never reads would keep its slot.
    let mut writer = TimeoutWriter::new(writer);
    writer.set_timeout(Some(lobby.limits.patience));
    let stream = tokio::io::join(allowance.meter(reader), Box::pin(writer));
    let routes = TowerToHyperService::new(routes);
    let service = hyper::service::service_fn(|mut request| {
        request.extensions_mut().insert(slot.clone());
        request.extensions_mut().insert(allowance.clone());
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

async fn turn_away(mut stream: TcpStream) -> io::Result<u64> {
    const FULL: &str = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
        connection: close\r\n\r\n{\"error\":\"the server has too many connections\"}";
    stream.write_all(FULL.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing on an unread request would reset the connection, and could lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
