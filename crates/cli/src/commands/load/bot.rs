//! One player, who wanders and decodes all that it is sent.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use futures_util::{SinkExt, StreamExt};
use jostle::Tick;
use jostle_net::protocol::{DecodeError, Input, Join, Notice, Replica, Request};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::report::Tally;

const JOIN_TIME: Duration = Duration::from_secs(30);
const LEAVE_TIME: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Joining,
    Measuring,
    Done,
}

pub(super) struct Bot {
    socket: Socket,
    dice: Rng,
    replica: Replica,
    input: Input,
    /// When each input that the server has yet to apply was sent.
    unapplied: VecDeque<(u64, Instant)>,
    ticks_between_updates: u64,
    last_tick: Option<Tick>,
    tally: Tally,
}

impl Bot {
    pub(super) async fn join(url: &str, join: Join, seed: u64) -> Result<Self> {
        let handshake = async {
            // Each read first clears the buffer, which is 128 KiB by default.
            let config = WebSocketConfig::default().read_buffer_size(4 << 10);
            let (mut socket, _) = connect_async_with_config(url, Some(config), true).await?;
            say(&mut socket, &Request::Join(join)).await?;
            match serde_json::from_str(next(&mut socket).await?.to_text()?)? {
                Notice::Welcome(welcome) => Ok((socket, welcome)),
                _ => bail!("the server sent no welcome"),
            }
        };
        let (socket, welcome) =
            timeout(JOIN_TIME, handshake).await.context("the server does not answer")??;
        Ok(Self {
            socket,
            dice: Rng::with_seed(seed),
            replica: Replica::default(),
            input: Input::default(),
            unapplied: VecDeque::new(),
            ticks_between_updates: (welcome.tick_rate / welcome.update_rate).round() as u64,
            last_tick: None,
            tally: Tally::default(),
        })
    }

    pub(super) async fn play(mut self, phase: watch::Receiver<Phase>, input_period: Duration) -> Tally {
        self.tally.failure = self.wander(phase, input_period).await.err();
        let leave = async {
            say(&mut self.socket, &Request::Leave).await.ok();
            while next(&mut self.socket).await.is_ok() {}
        };
        timeout(LEAVE_TIME, leave).await.ok();
        self.tally
    }

    async fn wander(&mut self, mut phase: watch::Receiver<Phase>, period: Duration) -> Result<()> {
        let mut inputs = interval_at(Instant::now() + period.mul_f64(self.dice.f64()), period);
        inputs.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            tokio::select! {
                message = next(&mut self.socket) => match message? {
                    Message::Binary(update) => self.take_update(&update)?,
                    text => if let Notice::Status { room, .. } = serde_json::from_str(text.to_text()?)? {
                        self.tally.note_status(room);
                    },
                },
                _ = inputs.tick() => self.send_input().await?,
                _ = phase.changed() => match *phase.borrow_and_update() {
                    Phase::Done => return Ok(()),
                    _ => self.tally = Tally::default(),
                },
            }
        }
    }

    async fn send_input(&mut self) -> Result<()> {
        if self.dice.u8(..10) == 0 {
            self.input.direction = [(); 2].map(|()| 127 * self.dice.i8(-1..=1));
        }
        self.input.buttons = if self.dice.u8(..20) == 0 { Input::JUMP } else { 0 };
        self.input.sequence += 1;
        self.unapplied.push_back((self.input.sequence, Instant::now()));
        let sent = timeout(JOIN_TIME, self.socket.send(Message::binary(self.input.encode()))).await;
        Ok(sent.context("the server is not reading")??)
    }

    fn take_update(&mut self, bytes: &[u8]) -> Result<()> {
        let (update, tally) = match self.replica.apply(bytes) {
            Err(DecodeError::UnknownType(_)) => return Ok(()),
            update => (update?, &mut self.tally),
        };
        tally.updates += 1;
        tally.bytes += bytes.len() as u64;
        tally.visible += self.replica.bodies().len() as u64;
        tally.moving += update.moved + update.shown;
        tally.body_bytes += update.body_bytes as u64;
        if let Some(last) = self.last_tick.replace(update.tick) {
            let periods = update.tick.0.saturating_sub(last.0) / self.ticks_between_updates.max(1);
            tally.missed_updates += periods.saturating_sub(1);
        }
        let applied = update.own.map_or(0, |own| own.sequence);
        while let Some((_, sent)) = self.unapplied.pop_front_if(|(sequence, _)| *sequence <= applied) {
            tally.latencies_ms.push(sent.elapsed().as_secs_f32() * 1e3);
        }
        Ok(())
    }
}

async fn say(socket: &mut Socket, request: &Request) -> Result<()> {
    Ok(socket.send(Message::text(serde_json::to_string(request)?)).await?)
}

/// The next message that is text or binary.
async fn next(socket: &mut Socket) -> Result<Message> {
    loop {
        match socket.next().await.transpose()? {
            Some(message @ (Message::Text(_) | Message::Binary(_))) => return Ok(message),
            Some(Message::Close(Some(frame))) => bail!("closed with {}: {}", frame.code, frame.reason),
            Some(Message::Close(None)) | None => bail!("the server hung up"),
            Some(_) => {}
        }
    }
}
