//! The socket of a backend, which owns a room's rules.

use std::convert::Infallible;

use jostle::World;
use jostle_protocol::Close;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::Receiver;

use super::socket::{Heard, Socket};
use crate::base::disconnect::Goodbye;
use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::clients::channel::{Line, Mail};
use crate::room::handle::Room;
use crate::room::tick::batch::{Batch, Outcome};
use crate::room::tick::state::{Backend, Engine};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Hello {
    Own { stepping: Option<bool>, movement: Option<bool>, moved: Option<bool> },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
enum Reply {
    Done { id: Value, #[serde(flatten)] outcome: Outcome },
    Refused { id: Value, #[serde(flatten)] refusal: Refusal },
}

pub(super) async fn serve(socket: &mut Socket, lobby: &Lobby, room: &str) -> Result<Infallible, Goodbye> {
    let Hello::Own { stepping, movement, moved } = socket.hello().await?;
    let (room, (line, mut mail)) = (lobby.room(room)?, Line::open());
    let (stepping, movement, moved) = (stepping == Some(true), movement != Some(false), moved != Some(false));
    take_over(&room, Backend { line: line.clone(), stepping, movement, moved, welcomed: false }).await?;

    let goodbye = converse(socket, &room, &line, &mut mail, stepping).await;
    if stepping {
        room.set_paused(false).await.ok();
    }
    // The next backend is let in only now, so that this one's resuming cannot undo that one's pausing.
    drop(mail);
    room.edit(|_, engine| _ = engine.backend.take_if(|backend| backend.line.is_deserted())).await.ok();
    goodbye
}

async fn take_over(room: &Room, backend: Backend) -> Result<(), Goodbye> {
    let stepping = backend.stepping;
    let claim = room.edit(|_, engine| {
        let vacant = engine.backend.as_ref().is_none_or(|owner| owner.line.is_deserted());
        vacant.then(|| engine.backend = Some(backend))
    });
    claim.await?.ok_or_else(|| Goodbye::new(Close::Replaced, "the room already has a backend"))?;
    if stepping {
        room.set_paused(true).await?;
    }
    Ok(room.ask(welcome).await?)
}

/// Between two ticks, so that the welcome and the reports after it leave nothing out and say nothing twice.
fn welcome(world: &mut World, engine: &mut Engine) {
    let unheard = &engine.audience.news.joins;
    let players = engine.audience.players().filter(|player| unheard.iter().all(|new| new.id != player.id));
    let welcome = json!({
        "type": "welcome",
        "protocol": jostle_protocol::VERSION,
        "tick": world.tick().0,
        "tick_rate": world.tick_rate(),
        "players": players.collect::<Vec<_>>(),
        "state": engine.state,
    });
    if let Some(backend) = &mut engine.backend {
        backend.line.post(Mail::Texts(vec![to_json(&welcome).into()]));
        backend.welcomed = true;
    }
}

async fn converse(
    socket: &mut Socket,
    room: &Room,
    line: &Line,
    mail: &mut Receiver<Mail>,
    stepping: bool,
) -> Result<Infallible, Goodbye> {
    loop {
        tokio::select! {
            biased;
            goodbye = room.closed() => return Err(goodbye),
            goodbye = line.ended() => return Err(goodbye),
            Some(mail) = mail.recv() => socket.deliver(mail).await?,
            heard = socket.hear() => match heard? {
                Heard::Text(text) => answer(socket, room, &text, stepping).await?,
                Heard::Binary(_) => return Err(Goodbye::malformed("a backend sends only text")),
                Heard::PingDue => socket.ping().await?,
            },
        }
    }
}

async fn answer(socket: &mut Socket, room: &Room, text: &str, stepping: bool) -> Result<(), Goodbye> {
    let mut keys: Map<_, _> = serde_json::from_str(text).map_err(Goodbye::malformed)?;
    if keys.remove("type").is_none_or(|kind| kind != "batch") {
        return Err(Goodbye::malformed("after `own`, the `type` must be `batch`"));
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
    room: &Room,
    mut keys: Map<String, Value>,
    stepping: bool,
) -> Result<(Outcome, bool), Refusal> {
    let step = keys.remove("step").map_or(Ok(false), bool::deserialize).map_err(Refusal::malformed)?;
    if step && !stepping {
        return Err(Refusal::impossible("only a backend that is `stepping` can step"));
    }
    let batch = Batch::deserialize(Value::Object(keys)).map_err(Refusal::malformed)?;
    let apply = |world: &mut World, engine: &mut Engine| engine.apply(world, batch);
    // A step will show the edits by itself.
    let outcome = if step { room.ask(apply).await } else { room.edit(apply).await };
    Ok((outcome??, step))
}
