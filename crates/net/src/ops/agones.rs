//! Telling an Agones sidecar how the server is, through its REST API.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{Method, Request};
use hyper_util::rt::TokioIo;
use jostle_protocol::RoomStatus;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::lobby::Lobby;

const HEARTBEAT: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(2);
/// An allocation adds to `seats` for a player who may never come, so the counts are set again even if they are the same.
const RECOUNT: Duration = Duration::from_secs(30);

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sidecar {
    pub(crate) port: u16,
}

#[derive(Debug, Default)]
struct Counter {
    /// What the sidecar last took, and when.
    reported: Option<(i64, Instant)>,
    /// A fleet need not have every counter, so that is said only once.
    has_warned: bool,
}

impl Sidecar {
    /// Says `ready`, and from then on reports health and the counters. It never returns.
    pub(crate) async fn report(self, lobby: &Lobby) {
        // The sidecar may start after the server.
        while let Err(error) = self.call(Method::POST, "/ready", "{}".into()).await {
            tracing::info!(%error, "waiting for the Agones sidecar");
            sleep(HEARTBEAT).await;
        }
        let mut counters = <[Counter; 3]>::default();
        loop {
            // Agones ends a server that is silent, which one bad room must not bring on the rest.
            if !lobby.health().is_hopeless
                && let Err(error) = self.call(Method::POST, "/health", "{}".into()).await
            {
                tracing::warn!(%error, "cannot tell Agones that the server is healthy");
            }
            let (metrics, seats) =
                (&lobby.metrics, lobby.rooms().iter().map(|room| seats(&room.status())).sum());
            let counts =
                [("players", metrics.players.get()), ("rooms", metrics.rooms.get()), ("seats", seats)];
            for ((name, count), counter) in counts.into_iter().zip(&mut counters) {
                self.set_counter(name, count, counter).await;
            }
            sleep(HEARTBEAT).await;
        }
    }

    pub(crate) async fn shut_down(self) {
        if let Err(error) = self.call(Method::POST, "/shutdown", "{}".into()).await {
            tracing::warn!(%error, "cannot tell Agones that the server has stopped");
        }
    }

    async fn set_counter(self, name: &str, count: i64, counter: &mut Counter) {
        if counter.reported.is_some_and(|(reported, at)| reported == count && at.elapsed() < RECOUNT) {
            return;
        }
        let path = format!("/v1beta1/counters/{name}");
        match self.call(Method::PATCH, &path, format!(r#"{{"count":"{count}"}}"#)).await {
            Ok(()) => *counter = Counter { reported: Some((count, Instant::now())), has_warned: false },
            Err(_) if std::mem::replace(&mut counter.has_warned, true) => {}
            Err(error) => tracing::warn!(%error, "cannot set the Agones counter `{name}`"),
        }
    }

    async fn call(self, method: Method, path: &str, body: String) -> Result<(), Failure> {
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(HOST, format!("localhost:{}", self.port))
            .header(CONTENT_TYPE, "application/json")
            .body(body)?;
        let exchange = async {
            let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).await?;
            let (mut sender, connection) =
                hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
            // It ends when `sender` is dropped.
            tokio::spawn(connection);
            match sender.send_request(request).await?.status() {
                status if status.is_success() => Ok(()),
                status => Err(format!("it answered {status}").into()),
            }
        };
        timeout(TIMEOUT, exchange).await?
    }
}

/// Those that no newcomer can have, which in a room that is locked or has failed is all of them.
fn seats(room: &RoomStatus) -> i64 {
    let closed = room.max_players.filter(|_| room.locked || room.failure.is_some());
    (room.players + room.lingering + room.reserved).max(closed.unwrap_or(0)) as i64
}
