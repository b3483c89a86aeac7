//! The socket of a backend, which owns a room's rules.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::FutureExt;
use jostle::World;
use jostle_protocol::Close;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::Receiver;
use tokio::time::{Instant, sleep_until};

use super::socket::{Incoming, Socket};
use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::report::MoveTracker;
use crate::room::handle::RoomHandle;
use crate::room::tick::batch::{Batch, BatchAnswer};
use crate::room::tick::state::{Backend, RoomState};

/// The ticks that a backend may leave unread. The system's buffers hold many more, so it is asked how far it has read.
const MOST_BEHIND: u64 = 256;
const MARK_EVERY: u64 = 16;
/// For an answer that is on its way after a burst.
const LAST_CHANCE: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Hello {
    Own { stepping: Option<bool>, movement: Option<bool>, moved: Option<bool> },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
enum Reply {
    Done { id: Value, #[serde(flatten)] outcome: BatchAnswer },
    Refused { id: Value, #[serde(flatten)] refusal: Refusal },
}

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Disconnect> {
    let Hello::Own { stepping, movement, moved } = socket.hello().await?;
    let (room, (channel, mut outbox)) = (lobby.room(room)?, Channel::open());
    let (stepping, movement) = (stepping == Some(true), movement != Some(false));
    let moved = (moved != Some(false)).then(MoveTracker::default);
    take_over(&room, Backend { channel: channel.clone(), stepping, movement, moved, welcomed: false })
        .await
        .map_err(|refused| room.blame(refused))?;

    let disconnect =
        run(socket, &room, &channel, &mut outbox, stepping).await.map_err(|ended| room.blame(ended));
    if stepping {
        room.set_paused(false).await.ok();
    }
    // The next backend is let in only now, so that this one's resuming cannot undo that one's pausing.
    drop(outbox);
    room.edit(|_, state| _ = state.backend.take_if(|backend| backend.channel.is_abandoned())).await.ok();
    disconnect
}

async fn take_over(room: &RoomHandle, backend: Backend) -> Result<(), Disconnect> {
    let stepping = backend.stepping;
    let claim = room.edit(|_, state| {
        let vacant = state.backend.as_ref().is_none_or(|owner| owner.channel.is_abandoned());
        vacant.then(|| state.backend = Some(backend))
    });
    claim.await?.ok_or_else(|| Disconnect::new(Close::Replaced, "the room already has a backend"))?;
    if stepping {
        room.set_paused(true).await?;
    }
    Ok(room.ask(welcome).await?)
}

/// Between two ticks, so that the welcome and the reports after it leave nothing out and say nothing twice.
fn welcome(world: &mut World, state: &mut RoomState) {
    let unheard = &state.roster.news.joins;
    let players = state.roster.players().filter(|player| unheard.iter().all(|new| new.id != player.id));
    let mut welcome = json!({
        "type": "welcome",
        "protocol": jostle_protocol::VERSION,
        "tick": world.tick().0,
        "tick_rate": world.tick_rate(),
        "players": players.collect::<Vec<_>>(),
        "state": state.backend_state,
        "epoch": state.shared.epoch,
    });
    if !state.shared.sources.all.is_empty() {
        welcome["sources"] = json!(state.shared.sources.all);
    }
    if let Some(backend) = &mut state.backend {
        backend.moved.iter_mut().for_each(|tracker| tracker.start(world));
        backend.channel.post(Outgoing::Texts(vec![to_json(&welcome).into()]));
        backend.welcomed = true;
    }
}

async fn run(
    socket: &mut Socket,
    room: &RoomHandle,
    channel: &Channel,
    outbox: &mut Receiver<Outgoing>,
    stepping: bool,
) -> Result<Infallible, Disconnect> {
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
            Some(Incoming::Text(text)) => answer(socket, room, &text, stepping).await?,
            Some(Incoming::Binary(_)) => return Err(Disconnect::malformed("a backend sends only text")),
            Some(Incoming::Reached(mark)) => read = mark.clamp(read, sent),
            Some(Incoming::PingDue) => socket.ping().await?,
            None => {}
        }
    }
}

async fn answer(
    socket: &mut Socket,
    room: &RoomHandle,
    text: &str,
    stepping: bool,
) -> Result<(), Disconnect> {
    let mut keys: Map<_, _> = serde_json::from_str(text).map_err(Disconnect::malformed)?;
    if keys.remove("type").is_none_or(|kind| kind != "batch") {
        return Err(Disconnect::malformed("after `own`, the `type` must be `batch`"));
    }
    let id = keys.remove("id").unwrap_or_default();
    match carry_out(room, keys, stepping).await {
        Ok((outcome, step)) => {
            socket.send_json(&Reply::Done { id, outcome }).await?;
            if step {
                room.step(1).await?;
            }
            Ok(())
        }
        Err(refusal) => socket.send_json(&Reply::Refused { id, refusal }).await,
    }
}

/// Also tells whether a step is to follow.
async fn carry_out(
    room: &RoomHandle,
    mut keys: Map<String, Value>,
    stepping: bool,
) -> Result<(BatchAnswer, bool), Refusal> {
    let step = keys.remove("step").map_or(Ok(false), bool::deserialize).map_err(Refusal::malformed)?;
    if step && !stepping {
        return Err(Refusal::impossible("only a backend that is `stepping` can step"));
    }
    let batch = Batch::deserialize(Value::Object(keys)).map_err(Refusal::malformed)?;
    let apply = |world: &mut World, state: &mut RoomState| state.apply(world, batch);
    // A step will show the edits by itself.
    let outcome = if step { room.ask(apply).await } else { room.edit(apply).await };
    Ok((outcome??, step))
}
