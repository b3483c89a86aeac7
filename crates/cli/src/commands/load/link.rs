//! A bot's socket, which can hold messages back as a long way would.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use futures_util::{SinkExt, StreamExt};
use jostle_net::protocol::Request;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const WRITE_TIME: Duration = Duration::from_secs(30);

/// Each way, a message takes `delay`, give or take up to `jitter`. As in TCP, none overtakes another.
#[derive(Clone, Copy, Default)]
pub(super) struct Lag {
    pub(super) delay: Duration,
    pub(super) jitter: Duration,
}

pub(super) struct Link {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    lag: Lag,
    dice: Rng,
    /// Each with when it arrives.
    outgoing: VecDeque<(Instant, Message)>,
    incoming: VecDeque<(Instant, Message)>,
}

impl Link {
    pub(super) async fn connect(url: &str, lag: Lag, dice: Rng) -> Result<Self> {
        // Each read first clears the buffer, which is 128 KiB by default.
        let config = WebSocketConfig::default().read_buffer_size(4 << 10);
        let (socket, _) = connect_async_with_config(url, Some(config), true).await?;
        Ok(Self { socket, lag, dice, outgoing: VecDeque::new(), incoming: VecDeque::new() })
    }

    /// At once.
    pub(super) async fn say(&mut self, request: &Request) -> Result<()> {
        self.write(Message::text(serde_json::to_string(request)?)).await
    }

    /// If it has to wait, it goes out during a later [`next`](Self::next).
    pub(super) async fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        let Some(arrival) = self.arrival() else { return self.write(Message::binary(bytes)).await };
        self.outgoing.push_back((arrival, Message::binary(bytes)));
        Ok(())
    }

    /// The next message that is text or binary.
    pub(super) async fn next(&mut self) -> Result<Message> {
        loop {
            tokio::select! {
                message = take_due(&mut self.outgoing) => self.write(message).await?,
                message = take_due(&mut self.incoming) => return Ok(message),
                message = self.socket.next() => match message.transpose()? {
                    Some(message @ (Message::Text(_) | Message::Binary(_))) => match self.arrival() {
                        Some(arrival) => self.incoming.push_back((arrival, message)),
                        None => return Ok(message),
                    },
                    Some(Message::Close(Some(frame))) => bail!("closed with {}: {}", frame.code, frame.reason),
                    Some(Message::Close(None)) | None => bail!("the server hung up"),
                    Some(_) => {}
                },
            }
        }
    }

    async fn write(&mut self, message: Message) -> Result<()> {
        Ok(timeout(WRITE_TIME, self.socket.send(message)).await.context("the server is not reading")??)
    }

    /// When a message that starts now arrives; `None` if there is no lag.
    fn arrival(&mut self) -> Option<Instant> {
        let Lag { delay, jitter } = self.lag;
        let time = || (delay + jitter.mul_f64(2.0 * self.dice.f64())).saturating_sub(jitter);
        (!(delay + jitter).is_zero()).then(time).map(|time| Instant::now() + time)
    }
}

async fn take_due(queue: &mut VecDeque<(Instant, Message)>) -> Message {
    let Some(&(arrival, _)) = queue.front() else { return std::future::pending().await };
    if arrival > Instant::now() {
        sleep_until(arrival).await;
    }
    queue.pop_front().expect("it had a front").1
}
