//! The socket of a player or a spectator.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jostle::Tick;
use jostle_protocol::{Close, DecodeError, Notice, Ping, Request, TimedInput, Welcome};
use tokio::sync::mpsc::Receiver;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep};

use super::admission::admit;
use super::socket::{Incoming, Socket, not_reading};
use super::viewport::{Shown, Viewport, Wants, out_of_memory};
use crate::base::disconnect::Disconnect;
use crate::base::json::{MOST_DEPTH, check_depth};
use crate::base::sync::{lock, off_thread};
use crate::lobby::Lobby;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::frame::Frame;
use crate::room::handle::RoomHandle;

const MAX_TICKS_AHEAD: u8 = 64;
const STATUS_PERIOD: Duration = Duration::from_millis(500);
/// When memory is short, a client whose write has waited for so long gives up its share.
const SLOW_WRITE: Duration = Duration::from_secs(1);
const MEMORY_RETRY: Duration = Duration::from_millis(50);

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Disconnect> {
    let hello = socket.hello().await?;
    let wants_status = Wants::of(&hello).status;
    let (room, (channel, outbox)) = (lobby.room_or_forward(room)?, Channel::open());
    let (welcome, viewport) =
        admit(lobby, &room, channel.clone(), hello).await.map_err(|refused| room.blame(refused))?;

    let client = Client {
        socket,
        lobby,
        room: &room,
        channel: &channel,
        is_spectator: viewport.is_spectator(),
        viewport: Arc::new(Mutex::new(viewport)),
        wants_status,
        sequence: 0,
        short_since: None,
    };
    let disconnect = client.run(welcome, outbox).await;
    if room.shared.is_paused() {
        room.refresh().await.ok();
    }
    disconnect
}

struct Client<'a> {
    socket: &'a mut Socket,
    lobby: &'a Lobby,
    room: &'a RoomHandle,
    channel: &'a Channel,
    is_spectator: bool,
    /// Another thread makes its large updates.
    viewport: Arc<Mutex<Viewport>>,
    wants_status: bool,
    /// That of the last input.
    sequence: u64,
    /// Since when there has been no memory for its updates.
    short_since: Option<Instant>,
}

impl Client<'_> {
    async fn run(
        mut self,
        welcome: Welcome,
        mut outbox: Receiver<Outgoing>,
    ) -> Result<Infallible, Disconnect> {
        self.socket.send_json(&Notice::Welcome(welcome)).await?;
        let mut frames = self.room.shared.frames.subscribe();
        frames.mark_changed();
        let mut status = interval(STATUS_PERIOD);
        status.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut closed, mut ended) = (pin!(self.room.closed()), pin!(self.channel.ended()));
        loop {
            tokio::select! {
                disconnect = &mut closed => return self.drain_and_close(disconnect, outbox, frames).await,
                disconnect = &mut ended => return self.drain_and_close(disconnect, outbox, frames).await,
                incoming = self.socket.recv() => match incoming? {
                    Incoming::Binary(bytes) => self.take_binary(&bytes).await?,
                    Incoming::Text(text) => {
                        self.take_request(&text)?;
                        // No frame is coming to show a new view.
                        if self.is_spectator && self.room.shared.is_paused() {
                            frames.mark_changed();
                        }
                    }
                    Incoming::Reached(_) => {}
                    Incoming::PingDue => self.socket.ping().await?,
                },
                Some(outgoing) = outbox.recv() => self.socket.deliver(outgoing).await?,
                Ok(()) = frames.changed() => {
                    self.show(&mut frames).await?;
                    let is_behind = self.short_since.is_some() || lock(&self.viewport).is_behind();
                    if is_behind && self.room.shared.is_paused() {
                        frames.mark_changed();
                    }
                }
                _ = status.tick(), if self.wants_status => {
                    self.socket.send_json(&Notice::status(self.room.public_status())).await?;
                }
            }
        }
    }

    /// The rules may have had a last word, such as why they kick someone, or who has won.
    async fn drain_and_close(
        mut self,
        disconnect: Disconnect,
        mut outbox: Receiver<Outgoing>,
        mut frames: watch::Receiver<Arc<Frame>>,
    ) -> Result<Infallible, Disconnect> {
        if !matches!(disconnect.close, Close::Left | Close::Stalled | Close::Replaced) {
            outbox.close();
            while let Ok(outgoing) = outbox.try_recv() {
                self.socket.deliver(outgoing).await?;
            }
        }
        if disconnect.close == Close::NoRoom && frames.has_changed().unwrap_or(false) {
            self.show(&mut frames).await?;
        }
        Err(disconnect)
    }

    async fn show(&mut self, frames: &mut watch::Receiver<Arc<Frame>>) -> Result<(), Disconnect> {
        let messages = match self.encode(frames).await? {
            Shown::Nothing => return Ok(()),
            Shown::OutOfMemory { is_first } => return self.wait_for_memory(is_first).await,
            Shown::Update(messages) => messages,
        };
        self.short_since = None;
        self.lobby.metrics.updates.inc();
        self.lobby.metrics.update_bytes.inc_by(messages.update.iter().map(|part| part.len() as u64).sum());
        messages.excerpt.as_ref().map(|bytes| self.lobby.metrics.excerpt_bytes.inc_by(bytes.len() as u64));
        let views = &self.lobby.views;
        let is_in_the_way = async {
            sleep(SLOW_WRITE).await;
            views.shortage().await;
        };
        tokio::select! {
            biased;
            sent = messages.send(self.socket) => sent,
            () = is_in_the_way => Err(not_reading()),
        }
    }

    /// Makes the update for the newest frame. It holds none while it waits, as a frame has the whole room.
    async fn encode(&mut self, frames: &mut watch::Receiver<Arc<Frame>>) -> Result<Shown, Disconnect> {
        let mut newest = || frames.borrow_and_update().clone();
        let viewport = &self.viewport;
        let is_costly = |frame: &Frame| lock(viewport).is_costly(frame);
        let mut frame = newest();
        if is_costly(&frame) {
            drop(frame);
            let _encoder = self.lobby.encoders[usize::from(self.is_spectator)].acquire().await;
            frame = newest();
            if is_costly(&frame) {
                let (viewport, budget) = (self.viewport.clone(), self.lobby.views.clone());
                return Ok(off_thread(move || Ok(lock(&viewport).show(&frame, &budget))).await?);
            }
        }
        Ok(lock(&self.viewport).show(&frame, &self.lobby.views))
    }

    async fn wait_for_memory(&mut self, is_first: bool) -> Result<(), Disconnect> {
        let since = *self.short_since.get_or_insert_with(Instant::now);
        if is_first || since.elapsed() > self.lobby.limits.patience / 2 {
            return Err(out_of_memory());
        }
        sleep(MEMORY_RETRY).await;
        Ok(())
    }

    async fn take_binary(&mut self, bytes: &[u8]) -> Result<(), Disconnect> {
        if self.is_spectator {
            return Err(Disconnect::malformed("a spectator sends no inputs"));
        }
        match Ping::decode(bytes) {
            Ok(ping) => {
                self.channel.lead().inspect(|_| self.channel.set_lead(ping.lead.min(MAX_TICKS_AHEAD)));
                let answer = ping.answer(self.room.shared.clock(self.room.tick_rate));
                self.socket.queue_binary(&[answer.into()]);
                self.socket.flush().await
            }
            Err(DecodeError::UnknownType(_)) => {
                self.take_input(TimedInput::decode(bytes).map_err(Disconnect::malformed)?)
            }
            Err(error) => Err(Disconnect::malformed(error)),
        }
    }

    /// An input names no body: it can only reach the seat that holds this channel.
    fn take_input(&mut self, timed: TimedInput) -> Result<(), Disconnect> {
        if timed.input.sequence <= std::mem::replace(&mut self.sequence, timed.input.sequence) {
            return Err(Disconnect::malformed("the sequence of inputs must rise, from 1"));
        }
        let latest = Tick(self.room.shared.tick().saturating_add(MAX_TICKS_AHEAD.into()));
        self.channel.push_input(timed.input.tick.min(latest), timed);
        self.lobby.metrics.inputs.inc();
        Ok(())
    }

    fn take_request(&mut self, text: &str) -> Result<(), Disconnect> {
        match serde_json::from_str(text).map_err(Disconnect::malformed)? {
            Request::View(view) => lock(&self.viewport).move_camera(view),
            Request::Leave => {
                self.channel.end(Disconnect::new(Close::Left, "you have left"));
                Ok(())
            }
            Request::Message { .. } if self.is_spectator => {
                Err(Disconnect::malformed("a spectator sends no messages"))
            }
            Request::Message { data } => {
                // So that the rules can keep it as data, inside something of their own.
                check_depth("a message", [&data], MOST_DEPTH / 2).map_err(Disconnect::malformed)?;
                self.channel.push_message(data, text.len())
            }
            Request::Playback(_) => Err(Disconnect::malformed("this is a room, not a recording")),
            _ => Err(Disconnect::malformed("this socket has already joined")),
        }
    }
}
