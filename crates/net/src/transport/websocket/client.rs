//! The socket of a player or a spectator.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::Message;
use jostle::Tick;
use jostle_protocol::{Close, Input, Join, Notice, Request, Watch, Welcome};
use tokio::sync::mpsc::Receiver;
use tokio::time::{MissedTickBehavior, interval};

use super::admission::admit;
use super::socket::{Incoming, Socket};
use super::viewport::{Camera, Viewport};
use crate::base::disconnect::Disconnect;
use crate::lobby::Lobby;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::frame::Frame;
use crate::room::handle::RoomHandle;

const MAX_TICKS_AHEAD: u64 = 64;
const STATUS_PERIOD: Duration = Duration::from_millis(500);

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Disconnect> {
    let hello = socket.hello().await?;
    let wants_status = matches!(
        hello,
        Request::Join(Join { status: true, .. }) | Request::Watch(Watch { status: true, .. })
    );
    let (room, (channel, outbox)) = (lobby.room(room)?, Channel::open());
    let (welcome, viewport) = admit(lobby, &room, channel.clone(), hello).await?;

    let client =
        Client { socket, lobby, room: &room, channel: &channel, viewport, wants_status, sequence: 0 };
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
    viewport: Viewport,
    wants_status: bool,
    /// That of the last input.
    sequence: u64,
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
                disconnect = &mut closed => return self.drain_and_close(disconnect, outbox).await,
                disconnect = &mut ended => return self.drain_and_close(disconnect, outbox).await,
                incoming = self.socket.recv() => match incoming? {
                    Incoming::Binary(bytes) => self.take_input(&bytes)?,
                    Incoming::Text(text) => {
                        self.take_request(&text)?;
                        // No frame is coming to show a new view.
                        if self.room.shared.is_paused() {
                            frames.mark_changed();
                        }
                    }
                    Incoming::PingDue => self.socket.ping().await?,
                },
                Some(outgoing) = outbox.recv() => self.socket.deliver(outgoing).await?,
                Ok(()) = frames.changed() => {
                    let frame = frames.borrow_and_update().clone();
                    self.show(frame).await?;
                    if self.viewport.is_behind() && self.room.shared.is_paused() {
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
        self,
        disconnect: Disconnect,
        mut outbox: Receiver<Outgoing>,
    ) -> Result<Infallible, Disconnect> {
        if !matches!(disconnect.close, Close::Left | Close::Stalled | Close::Replaced) {
            outbox.close();
            while let Ok(outgoing) = outbox.try_recv() {
                self.socket.deliver(outgoing).await?;
            }
        }
        Err(disconnect)
    }

    async fn show(&mut self, frame: Arc<Frame>) -> Result<(), Disconnect> {
        let Some(update) = self.viewport.update(&frame) else { return Ok(()) };
        // A write that stalls must not hold on to the whole room.
        drop(frame);
        self.lobby.metrics.updates.inc();
        self.lobby.metrics.update_bytes.inc_by(update.len() as u64);
        self.socket.send(Message::binary(update)).await
    }

    /// An input names no body: it can only reach the seat that holds this channel.
    fn take_input(&mut self, bytes: &[u8]) -> Result<(), Disconnect> {
        if let Camera::Spectator(_) = self.viewport.camera {
            return Err(Disconnect::malformed("a spectator sends no inputs"));
        }
        let input = Input::decode(bytes).map_err(Disconnect::malformed)?;
        if input.sequence <= std::mem::replace(&mut self.sequence, input.sequence) {
            return Err(Disconnect::malformed("the sequence of inputs must rise, from 1"));
        }
        let latest = Tick(self.room.shared.tick().saturating_add(MAX_TICKS_AHEAD));
        self.channel.push_input(input.tick.min(latest), input);
        self.lobby.metrics.inputs.inc();
        Ok(())
    }

    fn take_request(&mut self, text: &str) -> Result<(), Disconnect> {
        match (serde_json::from_str(text).map_err(Disconnect::malformed)?, self.viewport.camera) {
            (Request::View(view), Camera::Spectator(_)) => self.viewport.camera = Camera::spectator(view)?,
            (Request::View(_), _) => return Err(Disconnect::malformed("only a spectator moves the view")),
            (Request::Leave, _) => self.channel.end(Disconnect::new(Close::Left, "you have left")),
            _ => return Err(Disconnect::malformed("this socket has already joined")),
        }
        Ok(())
    }
}
