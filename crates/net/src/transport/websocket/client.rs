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
use super::socket::{Heard, Socket};
use super::viewport::{Eye, Viewport};
use crate::base::disconnect::Goodbye;
use crate::lobby::Lobby;
use crate::room::clients::channel::{Line, Mail};
use crate::room::clients::frame::Frame;
use crate::room::handle::Room;

const MAX_TICKS_AHEAD: u64 = 64;
const STATUS_PERIOD: Duration = Duration::from_millis(500);

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Goodbye> {
    let hello = socket.hello().await?;
    let wants_status = matches!(
        hello,
        Request::Join(Join { status: true, .. }) | Request::Watch(Watch { status: true, .. })
    );
    let (room, (line, mail)) = (lobby.room(room)?, Line::open());
    let (welcome, viewport) = admit(lobby, &room, line.clone(), hello).await?;

    let client = Client { socket, lobby, room: &room, line: &line, viewport, wants_status, sequence: 0 };
    let goodbye = client.run(welcome, mail).await;
    if room.shared.is_paused() {
        room.refresh().await.ok();
    }
    goodbye
}

struct Client<'a> {
    socket: &'a mut Socket,
    lobby: &'a Lobby,
    room: &'a Room,
    line: &'a Line,
    viewport: Viewport,
    wants_status: bool,
    /// That of the last input.
    sequence: u64,
}

impl Client<'_> {
    async fn run(mut self, welcome: Welcome, mut mail: Receiver<Mail>) -> Result<Infallible, Goodbye> {
        self.socket.send_json(&Notice::Welcome(welcome)).await?;
        let mut frames = self.room.shared.frames.subscribe();
        frames.mark_changed();
        let mut status = interval(STATUS_PERIOD);
        status.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut closed, mut ended) = (pin!(self.room.closed()), pin!(self.line.ended()));
        loop {
            tokio::select! {
                goodbye = &mut closed => return self.part(goodbye, mail).await,
                goodbye = &mut ended => return self.part(goodbye, mail).await,
                heard = self.socket.hear() => match heard? {
                    Heard::Binary(bytes) => self.take_input(&bytes)?,
                    Heard::Text(text) => {
                        self.take_request(&text)?;
                        // No frame is coming to show a new view.
                        if self.room.shared.is_paused() {
                            frames.mark_changed();
                        }
                    }
                    Heard::PingDue => self.socket.ping().await?,
                },
                Some(mail) = mail.recv() => self.socket.deliver(mail).await?,
                Ok(()) = frames.changed() => {
                    let frame = frames.borrow_and_update().clone();
                    self.show(frame).await?;
                }
                _ = status.tick(), if self.wants_status => {
                    self.socket.send_json(&Notice::status(self.room.public_status())).await?;
                }
            }
        }
    }

    /// The rules may have had a last word, such as why they kick someone, or who has won.
    async fn part(self, goodbye: Goodbye, mut mail: Receiver<Mail>) -> Result<Infallible, Goodbye> {
        if !matches!(goodbye.close, Close::Left | Close::Stalled | Close::Replaced) {
            mail.close();
            while let Ok(mail) = mail.try_recv() {
                self.socket.deliver(mail).await?;
            }
        }
        Err(goodbye)
    }

    async fn show(&mut self, frame: Arc<Frame>) -> Result<(), Goodbye> {
        let Some(update) = self.viewport.update(&frame) else { return Ok(()) };
        // A write that stalls must not hold on to the whole room.
        drop(frame);
        self.lobby.metrics.updates.inc();
        self.lobby.metrics.update_bytes.inc_by(update.len() as u64);
        self.socket.send(Message::binary(update)).await
    }

    /// An input names no body: it can only reach the seat that holds this line.
    fn take_input(&mut self, bytes: &[u8]) -> Result<(), Goodbye> {
        if let Eye::Spectator(_) = self.viewport.eye {
            return Err(Goodbye::malformed("a spectator sends no inputs"));
        }
        let input = Input::decode(bytes).map_err(Goodbye::malformed)?;
        if input.sequence <= std::mem::replace(&mut self.sequence, input.sequence) {
            return Err(Goodbye::malformed("the sequence of inputs must rise, from 1"));
        }
        let latest = Tick(self.room.shared.tick().saturating_add(MAX_TICKS_AHEAD));
        self.line.push_input(input.tick.min(latest), input);
        self.lobby.metrics.inputs.inc();
        Ok(())
    }

    fn take_request(&mut self, text: &str) -> Result<(), Goodbye> {
        match (serde_json::from_str(text).map_err(Goodbye::malformed)?, self.viewport.eye) {
            (Request::View(view), Eye::Spectator(_)) => self.viewport.eye = Eye::spectator(view)?,
            (Request::View(_), _) => return Err(Goodbye::malformed("only a spectator moves the view")),
            (Request::Leave, _) => self.line.end(Goodbye::new(Close::Left, "you have left")),
            _ => return Err(Goodbye::malformed("this socket has already joined")),
        }
        Ok(())
    }
}
