//! Telling an Agones sidecar how the server is, through its REST API.

use std::net::Ipv4Addr;
use std::time::Duration;

use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{Method, Request};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::lobby::Lobby;

const HEARTBEAT: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(2);

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sidecar {
    pub(crate) port: u16,
}

impl Sidecar {
    /// Says `ready`, and from then on reports health and the player count. It never returns.
    pub(crate) async fn report(self, lobby: &Lobby) {
        // The sidecar may start after the server.
        while let Err(error) = self.call(Method::POST, "/ready", "{}".into()).await {
            tracing::info!(%error, "waiting for the Agones sidecar");
            sleep(HEARTBEAT).await;
        }
        let (mut reported, mut warned) = (None, false);
        loop {
            // Agones ends a server that is silent, which one bad room must not bring on the rest.
            if !lobby.health().is_hopeless
                && let Err(error) = self.call(Method::POST, "/health", "{}".into()).await
            {
                tracing::warn!(%error, "cannot tell Agones that the server is healthy");
            }
            let players = lobby.metrics.players.get();
            if reported != Some(players) {
                let count = format!(r#"{{"count":"{players}"}}"#);
                match self.call(Method::PATCH, "/v1beta1/counters/players", count).await {
                    Ok(()) => (reported, warned) = (Some(players), false),
                    Err(_) if std::mem::replace(&mut warned, true) => {}
                    Err(error) => tracing::warn!(%error, "cannot set the Agones counter `players`"),
                }
            }
            sleep(HEARTBEAT).await;
        }
    }

    pub(crate) async fn shut_down(self) {
        if let Err(error) = self.call(Method::POST, "/shutdown", "{}".into()).await {
            tracing::warn!(%error, "cannot tell Agones that the server has stopped");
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
