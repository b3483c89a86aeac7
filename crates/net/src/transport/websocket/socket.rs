//! A WebSocket that holds its client to the limits.

use std::io::ErrorKind;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket};
use jostle_protocol::Close;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, sleep, timeout};

use super::limiter::Ration;
use crate::base::disconnect::Goodbye;
use crate::base::json::to_json;
use crate::base::metrics::Metrics;
use crate::room::clients::channel::Mail;
use crate::transport::connection::permit::Slot;

/// How long a client has to take in a goodbye.
const FAREWELL: Duration = Duration::from_secs(2);
/// How many pings fit in the server's patience.
const PINGS: u32 = 4;

#[derive(Debug)]
pub(super) struct Socket {
    socket: WebSocket,
    patience: Duration,
    ration: Option<Ration>,
    pings: Interval,
    /// Pings since the client was last heard. Silence is not timed, as the server itself may be slow.
    unanswered: u32,
    _slot: Slot,
}

/// What a socket has to be attended to for.
#[derive(Debug)]
pub(super) enum Heard {
    Text(Utf8Bytes),
    Binary(Bytes),
    /// Call [`Socket::ping`].
    PingDue,
}

impl Socket {
    pub(super) fn new(socket: WebSocket, slot: Slot, patience: Duration, ration: Option<Ration>) -> Self {
        let period = (patience / PINGS).max(Duration::from_millis(1));
        let mut pings = interval_at(Instant::now() + period, period);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { socket, patience, ration, pings, unanswered: 0, _slot: slot }
    }

    /// The first message.
    pub(super) async fn hello<T: DeserializeOwned>(&mut self) -> Result<T, Goodbye> {
        let patience = self.patience;
        let first = async {
            loop {
                match self.hear().await? {
                    Heard::Text(text) => return serde_json::from_str(&text).map_err(Goodbye::malformed),
                    Heard::Binary(_) => return Err(Goodbye::malformed("the first message must be text")),
                    Heard::PingDue => {}
                }
            }
        };
        timeout(patience, first).await.map_err(|_| stalled("no first message came"))?
    }

    /// It can be cancelled without loss.
    pub(super) async fn hear(&mut self) -> Result<Heard, Goodbye> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.socket.recv() => message.ok_or_else(hung_up)?.map_err(broken)?,
                _ = self.pings.tick() => return Ok(Heard::PingDue),
            };
            self.unanswered = 0;
            if self.ration.as_mut().is_some_and(|ration| !ration.allows_message()) {
                return Err(Goodbye::new(Close::Flood, "too many messages"));
            }
            match message {
                Message::Text(text) => return Ok(Heard::Text(text)),
                Message::Binary(bytes) => return Ok(Heard::Binary(bytes)),
                Message::Close(_) => return Err(hung_up()),
                Message::Ping(_) | Message::Pong(_) => {}
            }
        }
    }

    pub(super) async fn ping(&mut self) -> Result<(), Goodbye> {
        self.unanswered += 1;
        if self.unanswered > PINGS {
            return Err(stalled("pings go unanswered"));
        }
        self.send(Message::Ping(Bytes::new())).await
    }

    pub(super) async fn send(&mut self, message: Message) -> Result<(), Goodbye> {
        let sent = timeout(self.patience, self.socket.send(message)).await;
        sent.map_err(|_| not_reading())?.map_err(broken)
    }

    pub(super) async fn send_json(&mut self, value: &impl Serialize) -> Result<(), Goodbye> {
        self.send(Message::text(to_json(value))).await
    }

    pub(super) async fn deliver(&mut self, mail: Mail) -> Result<(), Goodbye> {
        match mail {
            Mail::Texts(texts) => {
                for text in texts {
                    self.send(Message::Text(text)).await?;
                }
                Ok(())
            }
            Mail::Report(report) => self.send_json(&report).await,
        }
    }

    pub(super) async fn close(mut self, Goodbye { close, reason }: Goodbye, metrics: &Metrics) {
        metrics.closed(close);
        tracing::debug!(code = close.code(), reason, "closing a socket");
        self.ration = None;
        let farewell = async {
            let frame = CloseFrame { code: close.code(), reason: reason.into() };
            self.socket.send(Message::Close(Some(frame))).await.ok();
            // Closing on unread bytes would reset the connection, and could lose the reason. The rest of a
            // message that is too large cannot be read, only waited out.
            while let Some(Ok(_)) = self.socket.recv().await {}
            if close == Close::TooLarge {
                sleep(FAREWELL).await;
            }
        };
        timeout(FAREWELL, farewell).await.ok();
    }
}

fn stalled(reason: &str) -> Goodbye {
    Goodbye::new(Close::Stalled, reason)
}

fn not_reading() -> Goodbye {
    stalled("the client is not reading")
}

fn hung_up() -> Goodbye {
    Goodbye::new(Close::Left, "the client hung up")
}

fn broken(error: axum::Error) -> Goodbye {
    use tungstenite::error::{Error, ProtocolError};
    match error.into_inner().downcast_ref() {
        Some(Error::Capacity(error)) => Goodbye::new(Close::TooLarge, error),
        Some(Error::Io(error)) if error.kind() == ErrorKind::QuotaExceeded => {
            Goodbye::new(Close::TooLarge, "a message has too many fragments")
        }
        Some(Error::Io(error)) if error.kind() == ErrorKind::TimedOut => not_reading(),
        Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => hung_up(),
        Some(error @ (Error::Protocol(_) | Error::Utf8(_))) => Goodbye::malformed(error),
        _ => hung_up(),
    }
}
