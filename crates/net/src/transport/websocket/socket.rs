//! A WebSocket that holds its client to the limits.

use std::io::ErrorKind;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket};
use jostle_protocol::Close;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, sleep, timeout};

use super::limiter::MessageLimiter;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::metrics::Metrics;
use crate::room::clients::channel::Outgoing;
use crate::transport::connection::permit::ConnectionPermit;

/// How long a client has to read the close frame.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// How many pings fit in the server's patience.
const PINGS: u32 = 4;

#[derive(Debug)]
pub(super) struct Socket {
    socket: WebSocket,
    patience: Duration,
    limiter: Option<MessageLimiter>,
    pings: Interval,
    /// Pings since the client was last heard. Silence is not timed, as the server itself may be slow.
    unanswered: u32,
    _permit: ConnectionPermit,
}

/// What a socket has to be attended to for.
#[derive(Debug)]
pub(super) enum Incoming {
    Text(Utf8Bytes),
    Binary(Bytes),
    /// Call [`Socket::ping`].
    PingDue,
}

impl Socket {
    pub(super) fn new(
        socket: WebSocket,
        permit: ConnectionPermit,
        patience: Duration,
        limiter: Option<MessageLimiter>,
    ) -> Self {
        let period = (patience / PINGS).max(Duration::from_millis(1));
        let mut pings = interval_at(Instant::now() + period, period);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { socket, patience, limiter, pings, unanswered: 0, _permit: permit }
    }

    /// The first message.
    pub(super) async fn hello<T: DeserializeOwned>(&mut self) -> Result<T, Disconnect> {
        let patience = self.patience;
        let first = async {
            loop {
                match self.recv().await? {
                    Incoming::Text(text) => {
                        return serde_json::from_str(&text).map_err(Disconnect::malformed);
                    }
                    Incoming::Binary(_) => {
                        return Err(Disconnect::malformed("the first message must be text"));
                    }
                    Incoming::PingDue => {}
                }
            }
        };
        timeout(patience, first).await.map_err(|_| stalled("no first message came"))?
    }

    /// It can be cancelled without loss.
    pub(super) async fn recv(&mut self) -> Result<Incoming, Disconnect> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.socket.recv() => message.ok_or_else(hung_up)?.map_err(broken)?,
                _ = self.pings.tick() => return Ok(Incoming::PingDue),
            };
            self.unanswered = 0;
            if self.limiter.as_mut().is_some_and(|limiter| !limiter.allows_message()) {
                return Err(Disconnect::new(Close::Flood, "too many messages"));
            }
            match message {
                Message::Text(text) => return Ok(Incoming::Text(text)),
                Message::Binary(bytes) => return Ok(Incoming::Binary(bytes)),
                Message::Close(_) => return Err(hung_up()),
                Message::Ping(_) | Message::Pong(_) => {}
            }
        }
    }

    pub(super) async fn ping(&mut self) -> Result<(), Disconnect> {
        self.unanswered += 1;
        if self.unanswered > PINGS {
            return Err(stalled("pings go unanswered"));
        }
        self.send(Message::Ping(Bytes::new())).await
    }

    pub(super) async fn send(&mut self, message: Message) -> Result<(), Disconnect> {
        let sent = timeout(self.patience, self.socket.send(message)).await;
        sent.map_err(|_| not_reading())?.map_err(broken)
    }

    pub(super) async fn send_json(&mut self, value: &impl Serialize) -> Result<(), Disconnect> {
        self.send(Message::text(to_json(value))).await
    }

    pub(super) async fn deliver(&mut self, outgoing: Outgoing) -> Result<(), Disconnect> {
        match outgoing {
            Outgoing::Texts(texts) => {
                for text in texts {
                    self.send(Message::Text(text)).await?;
                }
                Ok(())
            }
            Outgoing::Report(report) => self.send_json(&report).await,
        }
    }

    pub(super) async fn close(mut self, Disconnect { close, reason }: Disconnect, metrics: &Metrics) {
        metrics.closed(close);
        tracing::debug!(code = close.code(), reason, "closing a socket");
        self.limiter = None;
        let handshake = async {
            let frame = CloseFrame { code: close.code(), reason: reason.into() };
            self.socket.send(Message::Close(Some(frame))).await.ok();
            // Closing on unread bytes would reset the connection, and could lose the reason. The rest of a
            // message that is too large cannot be read, only waited out.
            while let Some(Ok(_)) = self.socket.recv().await {}
            if close == Close::TooLarge {
                sleep(CLOSE_TIMEOUT).await;
            }
        };
        timeout(CLOSE_TIMEOUT, handshake).await.ok();
    }
}

fn stalled(reason: &str) -> Disconnect {
    Disconnect::new(Close::Stalled, reason)
}

fn not_reading() -> Disconnect {
    stalled("the client is not reading")
}

fn hung_up() -> Disconnect {
    Disconnect::new(Close::Left, "the client hung up")
}

fn broken(error: axum::Error) -> Disconnect {
    use tungstenite::error::{Error, ProtocolError};
    match error.into_inner().downcast_ref() {
        Some(Error::Capacity(error)) => Disconnect::new(Close::TooLarge, error),
        Some(Error::Io(error)) if error.kind() == ErrorKind::QuotaExceeded => {
            Disconnect::new(Close::TooLarge, "a message has too many fragments")
        }
        Some(Error::Io(error)) if error.kind() == ErrorKind::TimedOut => not_reading(),
        Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => hung_up(),
        Some(error @ (Error::Protocol(_) | Error::Utf8(_))) => Disconnect::malformed(error),
        _ => hung_up(),
    }
}
