//! The time for which a backend owns one room, whichever sort of socket it has.

use std::sync::Arc;

use jostle::World;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::OwnedMutexGuard;
use tokio::sync::mpsc::Receiver;

use crate::base::disconnect::Disconnect;
use crate::base::json::to_json;
use crate::base::refusal::Refusal;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::report::MoveTracker;
use crate::room::handle::RoomHandle;
use crate::room::tick::batch::{Batch, BatchAnswer};
use crate::room::tick::state::{Backend, RoomState};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Hello {
    Own(Own),
}

/// On what terms a backend wants its rooms.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Own {
    stepping: Option<bool>,
    movement: Option<bool>,
    moved: Option<bool>,
    admit: Option<bool>,
    standby: Option<bool>,
    pub(super) pool: Option<String>,
}

impl Own {
    pub(super) fn admits(&self) -> bool {
        self.admit == Some(true)
    }

    pub(super) fn is_standby(&self) -> bool {
        self.standby == Some(true)
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
pub(super) enum Reply {
    Done { id: Value, #[serde(flatten)] outcome: BatchAnswer },
    Refused { id: Value, #[serde(flatten)] refusal: Refusal },
}

/// A message from a backend, after its first.
#[derive(Debug)]
pub(super) struct Letter {
    pub(super) id: Value,
    pub(super) keys: Map<String, Value>,
}

impl Letter {
    pub(super) fn open(text: &str) -> Result<Self, Disconnect> {
        let mut keys: Map<_, _> = serde_json::from_str(text).map_err(Disconnect::malformed)?;
        if keys.remove("type").is_none_or(|kind| kind != "batch") {
            return Err(Disconnect::malformed("after `own`, the `type` must be `batch`"));
        }
        Ok(Self { id: keys.remove("id").unwrap_or_default(), keys })
    }

    pub(super) fn refuse(self, refusal: Refusal) -> Reply {
        Reply::Refused { id: self.id, refusal }
    }
}

/// It has to be [ended](Self::end), even if it could not [begin](Self::begin).
#[derive(Debug)]
pub(super) struct Tenure<'a> {
    pub(super) room: &'a RoomHandle,
    pub(super) channel: Arc<Channel>,
    pub(super) stepping: bool,
    /// Let go only at the end, so that this backend's resuming cannot undo the next one's pausing.
    _ownership: OwnedMutexGuard<()>,
}

impl<'a> Tenure<'a> {
    pub(super) fn new(
        room: &'a RoomHandle,
        ownership: OwnedMutexGuard<()>,
        own: &Own,
    ) -> (Self, Receiver<Outgoing>) {
        let (channel, outbox) = Channel::open();
        (Self { room, channel, stepping: own.stepping == Some(true), _ownership: ownership }, outbox)
    }

    pub(super) async fn begin(&self, own: &Own) -> Result<(), Disconnect> {
        let backend = Backend {
            channel: self.channel.clone(),
            movement: own.movement != Some(false),
            moved: (own.moved != Some(false)).then(MoveTracker::default),
            stepping: self.stepping,
            admit: own.admits(),
            welcomed: false,
        };
        let take_over = |world: &mut World, state: &mut RoomState| {
            state.dismiss_backend(world);
            state.backend = Some(backend);
        };
        self.room.edit(take_over).await?;
        if self.stepping {
            self.room.set_paused(true).await?;
        }
        self.room.ask(welcome).await?;
        Ok(self.room.set_owned(true).await?)
    }

    pub(super) async fn end(self) {
        self.room.set_owned(false).await.ok();
        if self.stepping {
            self.room.set_paused(false).await.ok();
        }
        self.room.edit(|world, state| state.dismiss_backend(world)).await.ok();
    }

    /// Also tells whether a step is to follow.
    pub(super) async fn answer(&self, Letter { id, keys }: Letter) -> (Reply, bool) {
        match self.carry_out(keys).await {
            Ok((outcome, step)) => (Reply::Done { id, outcome }, step),
            Err(refusal) => (Reply::Refused { id, refusal }, false),
        }
    }

    async fn carry_out(&self, mut keys: Map<String, Value>) -> Result<(BatchAnswer, bool), Refusal> {
        let step = keys.remove("step").map_or(Ok(false), bool::deserialize).map_err(Refusal::malformed)?;
        if step && !self.stepping {
            return Err(Refusal::impossible("only a backend that is `stepping` can step"));
        }
        let batch = Batch::deserialize(Value::Object(keys)).map_err(Refusal::malformed)?;
        let apply = |world: &mut World, state: &mut RoomState| state.apply(world, batch);
        // A step will show the edits by itself.
        let outcome = if step { self.room.ask(apply).await } else { self.room.edit(apply).await };
        Ok((outcome??, step))
    }
}

/// Between two ticks, so that the welcome and the reports after it leave nothing out and say nothing twice.
fn welcome(world: &mut World, state: &mut RoomState) {
    let welcome = state.brief(world);
    if let Some(backend) = &mut state.backend {
        backend.moved.iter_mut().for_each(|tracker| tracker.start(world));
        backend.channel.post(Outgoing::Texts(vec![to_json(&welcome).into()]));
        backend.welcomed = true;
    }
}
