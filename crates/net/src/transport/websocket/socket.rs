//! A WebSocket that holds its client to the limits.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use jostle_protocol::{Close, Notice};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use super::limiter::MessageLimiter;
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::metrics::Metrics;
use crate::room::clients::channel::Outgoing;
use crate::transport::connection::permit::ConnectionPermit;

/// How long a client has to read the close frame.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// How many pings fit in the server's patience.
pub(super) const PINGS: u32 = 4;
/// The code that stands for a connection that was lost without a close frame.
const DROPPED: u16 = 1006;
/// A longer message is written from where it is, as a copy for each client would soon fill the memory.
const MOST_COPIED: usize = 16 << 10;

pub(super) type Stream = WebSocketStream<TokioIo<Upgraded>>;

#[derive(Debug)]
pub(super) struct Socket {
    socket: Stream,
    /// Short messages that wait to go out in one write.
    queued: Vec<u8>,
    /// What is left of a message whose write was given up.
    unsent: VecDeque<Bytes>,
    has_dropped: bool,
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
    /// The client has read as far as a [mark](Socket::mark).
    Reached(u64),
    /// Call [`Socket::ping`].
    PingDue,
}

impl Socket {
    pub(super) fn new(
        socket: Stream,
        permit: ConnectionPermit,
        patience: Duration,
        limiter: Option<MessageLimiter>,
    ) -> Self {
        Self {
            socket,
            queued: Vec::new(),
            unsent: VecDeque::new(),
            has_dropped: false,
            patience,
            limiter,
            pings: pings(patience),
            unanswered: 0,
            _permit: permit,
        }
    }

    /// For a backend that others wait for: it has a quarter of the usual time to answer and to read.
    pub(super) fn hurry(&mut self) {
        self.patience /= 4;
        self.pings = pings(self.patience);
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
                    Incoming::Reached(_) | Incoming::PingDue => {}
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
                message = self.socket.next() => {
                    message.unwrap_or(Err(Error::ConnectionClosed)).map_err(|error| self.broken(error))?
                }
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
                Message::Pong(mark) if mark.len() == 8 => {
                    return Ok(Incoming::Reached(
                        mark.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
                    ));
                }
                _ => {}
            }
        }
    }

    pub(super) async fn ping(&mut self) -> Result<(), Disconnect> {
        self.unanswered += 1;
        if self.unanswered > PINGS {
            return Err(stalled("pings go unanswered"));
        }
        self.control(Message::Ping(Bytes::new())).await
    }

    /// Sends a ping, whose answer tells that the client has read all before it.
    pub(super) async fn mark(&mut self, number: u64) -> Result<(), Disconnect> {
        self.control(Message::Ping(number.to_be_bytes().to_vec().into())).await
    }

    /// Adds the parts, as one binary message, to what the next [`flush`](Self::flush) writes.
    pub(super) fn queue_binary(&mut self, parts: &[Bytes]) {
        self.queue(Data::Binary, parts);
    }

    pub(super) fn queue_json(&mut self, value: &impl Serialize) {
        self.queue(Data::Text, &[to_json(value).into()]);
    }

    /// If this is cancelled, the socket can only be closed.
    pub(super) async fn flush(&mut self) -> Result<(), Disconnect> {
        self.unsent.push_back(std::mem::take(&mut self.queued).into());
        let sent = timeout(self.patience, self.write_unsent()).await;
        sent.map_err(|_| not_reading())?.map_err(|error| self.broken(error))
    }

    pub(super) async fn send_text(&mut self, text: impl Into<Bytes>) -> Result<(), Disconnect> {
        self.queue(Data::Text, &[text.into()]);
        self.flush().await
    }

    pub(super) async fn send_json(&mut self, value: &impl Serialize) -> Result<(), Disconnect> {
        self.send_text(to_json(value)).await
    }

    pub(super) async fn deliver(&mut self, outgoing: Outgoing) -> Result<(), Disconnect> {
        match outgoing {
            Outgoing::Texts(texts) => {
                for text in texts {
                    self.send_text(text).await?;
                }
                Ok(())
            }
            Outgoing::Report(report) => self.send_json(&report).await,
        }
    }

    pub(super) async fn close(
        mut self,
        Disconnect { close, reason, moved_to }: Disconnect,
        metrics: &Metrics,
    ) {
        let code = if self.has_dropped { DROPPED } else { close.code() };
        metrics.closed(code);
        tracing::debug!(code, reason, "closing a socket");
        self.limiter = None;
        let handshake = async {
            self.write_unsent().await.ok();
            if let Some(url) = moved_to {
                self.send_json(&Notice::moved(url)).await.ok();
            }
            let frame = CloseFrame { code: close.code().into(), reason: reason.into() };
            self.socket.send(Message::Close(Some(frame))).await.ok();
            // Closing on unread bytes would reset the connection, and could lose the reason. The rest of a
            // message that is too large cannot be read, only waited out.
            while let Some(Ok(_)) = self.socket.next().await {}
            if close == Close::TooLarge {
                sleep(CLOSE_TIMEOUT).await;
            }
        };
        timeout(CLOSE_TIMEOUT, handshake).await.ok();
    }

    async fn control(&mut self, message: Message) -> Result<(), Disconnect> {
        let sent = timeout(self.patience, self.socket.send(message)).await;
        sent.map_err(|_| not_reading())?.map_err(|error| self.broken(error))
    }

    fn queue(&mut self, kind: Data, parts: &[Bytes]) {
        let length: usize = parts.iter().map(Bytes::len).sum();
        self.queued.reserve(10 + length.min(MOST_COPIED));
        let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
        header.format(length as u64, &mut self.queued).expect("a vector takes any bytes");
        if length <= MOST_COPIED {
            parts.iter().for_each(|part| self.queued.extend_from_slice(part));
        } else {
            self.unsent.push_back(std::mem::take(&mut self.queued).into());
            self.unsent.extend(parts.iter().cloned());
        }
    }

    async fn write_unsent(&mut self) -> Result<(), Error> {
        // The library may be partway through a pong.
        self.socket.flush().await?;
        while let Some(part) = self.unsent.front_mut() {
            self.socket.get_mut().write_all_buf(part).await?;
            self.unsent.pop_front();
        }
        Ok(())
    }

    fn broken(&mut self, error: Error) -> Disconnect {
        match error {
            Error::Capacity(error) => Disconnect::new(Close::TooLarge, error),
            Error::Io(error) if error.kind() == ErrorKind::QuotaExceeded => {
                Disconnect::new(Close::TooLarge, "a message has too many fragments")
            }
            Error::Io(error) if error.kind() == ErrorKind::TimedOut => not_reading(),
            Error::Protocol(ref cause) if *cause != ProtocolError::ResetWithoutClosingHandshake => {
                Disconnect::malformed(error)
            }
            Error::Utf8(_) => Disconnect::malformed(error),
            _ => {
                self.has_dropped = true;
                hung_up()
            }
        }
    }
}

fn pings(patience: Duration) -> Interval {
    let period = (patience / PINGS).max(Duration::from_millis(1));
    let mut pings = interval_at(Instant::now() + period, period);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    pings
}

pub(super) fn stalled(reason: &str) -> Disconnect {
    Disconnect::new(Close::Stalled, reason)
}

pub(super) fn not_reading() -> Disconnect {
    stalled("the client is not reading")
}

fn hung_up() -> Disconnect {
    Disconnect::new(Close::Left, "the client hung up")
}
