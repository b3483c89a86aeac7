//! The socket of a backend that owns every room of a pool, or of the server. Each room has a task, so none waits for another.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use tokio::sync::OwnedMutexGuard;
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::backend::only_text;
use super::socket::{Incoming, PINGS, Socket, stalled};
use super::tenure::{Hello, Letter, Own, Tenure};
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::lobby::pools::check_pool_name;
use crate::room::clients::channel::Outgoing;
use crate::room::handle::RoomHandle;

/// The batches that may wait for one room, and the messages for the socket.
const MOST_WAITING: usize = 256;
/// For how long a standby leaves a room to another backend.
const DEFERENCE: Duration = Duration::from_millis(250);

/// From the rooms' tasks to the socket: a message, or why it has to close.
type Post = Sender<Result<String, Disconnect>>;

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby) -> Result<Infallible, Disconnect> {
    let Hello::Own(own) = socket.hello().await?;
    own.pool.as_deref().map_or(Ok(()), check_pool_name).map_err(Disconnect::malformed)?;
    let _gate = own.admits().then(|| lobby.gatekeepers.add(own.pool.clone()));
    socket.hurry();
    socket.send_json(&json!({"type": "ready", "protocol": jostle_protocol::VERSION})).await?;

    let ((post, mut posted), mut openings) = (channel(MOST_WAITING), lobby.openings.subscribe());
    let mut desks = Desks { by_room: HashMap::new(), own, post };
    let (mut stopping, mut marks, mut read) = (pin!(lobby.stopping()), 0, 0);
    openings.mark_changed();
    loop {
        tokio::select! {
            () = &mut stopping => return Err(Disconnect::stopping()),
            Ok(()) = openings.changed() => desks.open_new(lobby),
            Some(text) = posted.recv() => socket.send_text(text?).await?,
            incoming = socket.recv() => match incoming? {
                Incoming::Text(text) => {
                    if let Some(refusal) = desks.pass_on(Letter::open(&text)?)? {
                        socket.send_text(refusal).await?;
                    }
                }
                Incoming::Binary(_) => return Err(only_text()),
                Incoming::Reached(mark) => read = mark.clamp(read, marks),
                // The system's buffers hide how far behind it is, so it is asked how far it has read.
                Incoming::PingDue if marks - read >= PINGS.into() => return Err(stalled("it has fallen behind")),
                Incoming::PingDue => {
                    marks += 1;
                    socket.mark(marks).await?;
                }
            },
        }
    }
}

/// The rooms' tasks, which end when the socket no longer takes their post.
struct Desks {
    /// Each with the room's epoch.
    by_room: HashMap<String, (String, Sender<Letter>)>,
    own: Own,
    post: Post,
}

impl Desks {
    fn open_new(&mut self, lobby: &Lobby) {
        self.by_room.retain(|_, (_, letters)| !letters.is_closed());
        for room in self.own.pool.as_ref().map_or_else(|| lobby.rooms(), |pool| lobby.rooms_of(pool)) {
            let (name, epoch) = (&room.shared.name, &room.shared.epoch);
            if !room.is_closed() && self.by_room.get(name).is_none_or(|(known, _)| known != epoch) {
                let (sender, letters) = channel(MOST_WAITING);
                let before = self.by_room.insert(name.clone(), (epoch.clone(), sender)).map(|(_, it)| it);
                tokio::spawn(Desk { room, letters, post: self.post.clone() }.run(self.own.clone(), before));
            }
        }
    }

    /// Gives the answer, if no room will.
    fn pass_on(&self, mut letter: Letter) -> Result<Option<String>, Disconnect> {
        let Some(serde_json::Value::String(room)) = letter.keys.remove("room") else {
            return Err(Disconnect::malformed("a batch needs the name of its `room`"));
        };
        let (letter, refusal) = match self.by_room.get(&room).filter(|(_, letters)| !letters.is_closed()) {
            None => (letter, not_owned()),
            Some((_, letters)) => match letters.try_send(letter) {
                Ok(()) => return Ok(None),
                Err(full) => (full.into_inner(), Refusal::unavailable("the room is busy")),
            },
        };
        Ok(Some(addressed(&room, &to_json(&letter.refuse(refusal)))))
    }
}

struct Desk {
    room: Arc<RoomHandle>,
    letters: Receiver<Letter>,
    post: Post,
}

impl Desk {
    /// `before` is the desk of a room that this one has replaced, which has the first word.
    async fn run(mut self, own: Own, before: Option<Sender<Letter>>) {
        if let Some(before) = before {
            before.closed().await;
        }
        let room = self.room.clone();
        let Some(ownership) = self.stand_by(&own).await else { return };
        let (tenure, outbox) = Tenure::new(&room, ownership, &own);
        let work = async { tenure.begin(&own).await.map(|()| self.serve(&tenure, outbox))?.await };
        let Err(ended) = work.await;
        tenure.end().await;
        if room.is_closed() || room.stats().failure.is_some() {
            let Disconnect { close, reason, moved_to } = room.blame(ended);
            while let Ok(letter) = self.letters.try_recv() {
                self.send(&letter.refuse(not_owned())).await;
            }
            self.send(&json!({"type": "closed", "code": close.code(), "reason": reason, "url": moved_to}))
                .await;
        } else {
            // It has missed ticks of a room that goes on, and must not do so unawares.
            self.post.send(Err(ended)).await.ok();
        }
    }

    async fn stand_by(&mut self, own: &Own) -> Option<OwnedMutexGuard<()>> {
        let (ownership, wait) = (self.room.ownership.clone(), DEFERENCE * own.is_standby().into());
        let mut turn = pin!(async {
            tokio::time::sleep(wait).await;
            ownership.lock_owned().await
        });
        loop {
            tokio::select! {
                biased;
                () = self.post.closed() => return None,
                _ = self.room.closed() => return None,
                ownership = &mut turn => return Some(ownership),
                Some(letter) = self.letters.recv() => self.send(&letter.refuse(not_owned())).await,
            }
        }
    }

    async fn serve(
        &mut self,
        tenure: &Tenure<'_>,
        mut outbox: Receiver<Outgoing>,
    ) -> Result<Infallible, Disconnect> {
        let post = self.post.clone();
        let mut ended = pin!(async {
            tokio::select! {
                disconnect = tenure.room.closed() => disconnect,
                disconnect = tenure.channel.ended() => disconnect,
                () = post.closed() => stalled("the socket has gone"),
            }
        });
        loop {
            tokio::select! {
                biased;
                disconnect = &mut ended => return Err(disconnect),
                Some(outgoing) = outbox.recv() => match outgoing {
                    Outgoing::Report(report) => self.send(&report).await,
                    Outgoing::Texts(texts) => {
                        for text in texts {
                            self.send_text(&text).await;
                        }
                    }
                },
                Some(letter) = self.letters.recv() => {
                    let (reply, step) = tenure.answer(letter).await;
                    self.send(&reply).await;
                    if step {
                        tenure.room.step(1).await?;
                    }
                }
            }
        }
    }

    async fn send(&self, message: &impl Serialize) {
        self.send_text(&to_json(message)).await;
    }

    async fn send_text(&self, object: &str) {
        self.post.send(Ok(addressed(&self.room.shared.name, object))).await.ok();
    }
}

/// Adds `room` to a JSON object that has other keys.
fn addressed(room: &str, object: &str) -> String {
    format!(r#"{{"room":{},{}"#, to_json(&room), &object[1..])
}

fn not_owned() -> Refusal {
    Refusal::missing("this backend does not own the room")
}
