//! The socket of a backend that owns one room's rules.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use jostle_protocol::Close;
use serde_json::json;
use tokio::sync::OwnedMutexGuard;
use tokio::sync::mpsc::Receiver;
use tokio::time::{Instant, sleep_until, timeout};

use super::socket::{Incoming, Socket};
use super::tenure::{Hello, Letter, Own, Tenure};
use crate::base::disconnect::Disconnect;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::clients::channel::Outgoing;
use crate::room::handle::RoomHandle;

/// The ticks that a backend may leave unread. The system's buffers hold many more, so it is asked how far it has read.
const MOST_BEHIND: u64 = 256;
const MARK_EVERY: u64 = 16;
/// For an answer that is on its way after a burst.
const LAST_CHANCE: Duration = Duration::from_millis(250);
/// For a backend whose socket has just gone to let go of the room.
const HANDOVER: Duration = Duration::from_millis(250);

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Disconnect> {
    let Hello::Own(own) = socket.hello().await?;
    if own.pool.is_some() {
        return Err(Disconnect::malformed("a `pool` is owned at /v1/backend"));
    }
    let room = lobby.room_or_forward(room)?;
    let (tenure, outbox) = Tenure::new(&room, acquire(socket, &room, &own).await?, &own);
    if room.shared.settings.needs_backend {
        socket.hurry();
    }
    let work = async { tenure.begin(&own).await.map(|()| run(socket, &tenure, outbox))?.await };
    let disconnect = work.await.map_err(|ended| room.blame(ended));
    tenure.end().await;
    disconnect
}

async fn acquire(
    socket: &mut Socket,
    room: &RoomHandle,
    own: &Own,
) -> Result<OwnedMutexGuard<()>, Disconnect> {
    let mut turn = pin!(room.ownership.clone().lock_owned());
    if let Ok(ownership) = timeout(HANDOVER, &mut turn).await {
        return Ok(ownership);
    } else if !own.is_standby() {
        return Err(Disconnect::new(Close::Replaced, "the room already has a backend"));
    }
    socket.send_json(&json!({"type": "standby"})).await?;
    loop {
        tokio::select! {
            biased;
            disconnect = room.closed() => return Err(disconnect),
            ownership = &mut turn => return Ok(ownership),
            incoming = socket.recv() => match incoming? {
                Incoming::Text(text) => {
                    let refusal = Refusal::unavailable("another backend owns the room");
                    socket.send_json(&Letter::open(&text)?.refuse(refusal)).await?;
                }
                Incoming::Binary(_) => return Err(only_text()),
                Incoming::Reached(_) => {}
                Incoming::PingDue => socket.ping().await?,
            },
        }
    }
}

pub(super) fn only_text() -> Disconnect {
    Disconnect::malformed("a backend sends only text")
}

async fn run(
    socket: &mut Socket,
    tenure: &Tenure<'_>,
    mut outbox: Receiver<Outgoing>,
) -> Result<Infallible, Disconnect> {
    let Tenure { room, ref channel, stepping, .. } = *tenure;
    let (mut sent, mut read, mut last_sent) = (0, 0, Instant::now());
    loop {
        // One that steps the room cannot fall behind unawares.
        let is_behind = !stepping && sent > MOST_BEHIND + MARK_EVERY + read;
        // Its word of how far it has read may be waiting behind its own batches, so ticks go on while any does.
        let backlog = is_behind.then(|| socket.recv().now_or_never()).flatten();
        let (due, incoming) = match backlog {
            Some(incoming) => {
                (Vec::from_iter(std::iter::from_fn(|| outbox.try_recv().ok())), Some(incoming?))
            }
            None => tokio::select! {
                biased;
                disconnect = room.closed() => return Err(disconnect),
                disconnect = channel.ended() => return Err(disconnect),
                Some(outgoing) = outbox.recv(), if !is_behind => (vec![outgoing], None),
                incoming = socket.recv() => (Vec::new(), Some(incoming?)),
                () = sleep_until(last_sent + LAST_CHANCE), if is_behind => {
                    return Err(Disconnect::new(Close::Stalled, format_args!("{MOST_BEHIND} ticks are unread")));
                }
            },
        };
        if channel.is_over() {
            return Err(channel.ended().await);
        }
        for outgoing in due {
            socket.deliver(outgoing).await?;
            (sent, last_sent) = (sent + 1, Instant::now());
            if !stepping && sent % MARK_EVERY == 0 {
                socket.mark(sent).await?;
            }
        }
        match incoming {
            Some(Incoming::Text(text)) => {
                let (reply, step) = tenure.answer(Letter::open(&text)?).await;
                socket.send_json(&reply).await?;
                if step {
                    room.step(1).await?;
                }
            }
            Some(Incoming::Binary(_)) => return Err(only_text()),
            Some(Incoming::Reached(mark)) => read = mark.clamp(read, sent),
            Some(Incoming::PingDue) => socket.ping().await?,
            None => {}
        }
    }
}
