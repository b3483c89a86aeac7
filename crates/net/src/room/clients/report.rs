//! What a backend hears after each step.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use jostle::{BodyRef, Tick, World};
use jostle_protocol::{Input, Player, PlayerId, Spectator};
use jostle_scene::{Names, json};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::news::News;

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "tick")]
pub(crate) struct TickReport {
    tick: u64,
    joins: Vec<Player>,
    respawns: Vec<Player>,
    leaves: Vec<PlayerId>,
    drops: Vec<PlayerId>,
    resumes: Vec<PlayerId>,
    spectator_joins: Vec<Spectator>,
    spectator_leaves: Vec<u64>,
    inputs: Vec<PlayerInput>,
    messages: Vec<PlayerMessage>,
    events: Vec<json::Event>,
    moved: Vec<MovedBody>,
}

impl TickReport {
    pub(crate) fn new(world: &World, names: &Names, news: News, tracker: Option<&mut MoveTracker>) -> Self {
        Self {
            tick: world.tick().0,
            joins: news.joins,
            respawns: news.respawns,
            leaves: news.leaves,
            drops: news.drops,
            resumes: news.resumes,
            spectator_joins: news.spectator_joins,
            spectator_leaves: news.spectator_leaves,
            inputs: news.inputs.into_iter().zip(news.seen).map(PlayerInput::new).collect(),
            messages: news
                .messages
                .into_iter()
                .map(|(player, data)| PlayerMessage { player, data })
                .collect(),
            events: world.events().map(|event| json::Event::new(&event, names)).collect(),
            moved: tracker.map_or(Vec::new(), |tracker| tracker.follow(world)),
        }
    }
}

#[derive(Debug, Serialize)]
struct PlayerMessage {
    player: PlayerId,
    data: Value,
}

#[derive(Debug, Serialize)]
struct PlayerInput {
    player: PlayerId,
    sequence: u64,
    tick: u64,
    seen: u64,
    direction: [f64; 2],
    buttons: u8,
    #[serde(serialize_with = "base64")]
    payload: Vec<u8>,
}

impl PlayerInput {
    fn new(((player, input), seen): ((PlayerId, Input), Tick)) -> Self {
        let direction = input.heading().into();
        let Input { sequence, tick, buttons, payload, .. } = input;
        Self { player, sequence, tick: tick.0, seen: seen.0, direction, buttons, payload }
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64.encode(bytes))
}

/// Finds the bodies whose place or velocity is not as after the last step, whatever changed it.
#[derive(Debug, Default)]
pub(crate) struct MoveTracker {
    /// Every body, in order of id.
    known: Vec<MovedBody>,
    spare: Vec<MovedBody>,
}

impl MoveTracker {
    pub(crate) fn start(&mut self, world: &World) {
        self.known.clear();
        self.known.extend(world.bodies().map(MovedBody::new));
    }

    fn follow(&mut self, world: &World) -> Vec<MovedBody> {
        std::mem::swap(&mut self.known, &mut self.spare);
        self.start(world);
        let mut before = self.spare.iter().peekable();
        let mut stepped = world.moved().map(|body| body.id().get()).peekable();
        let has_moved = |now: &&MovedBody| {
            while before.next_if(|old| old.body < now.body).is_some() {}
            let has_changed = before.peek().is_some_and(|old| old.body == now.body && old != now);
            stepped.next_if_eq(&now.body).is_some() || has_changed
        };
        self.known.iter().filter(has_moved).copied().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct MovedBody {
    body: u64,
    min: [f64; 2],
    velocity: [f64; 2],
}

impl MovedBody {
    fn new(body: BodyRef<'_>) -> Self {
        Self { body: body.id().get(), min: body.min().into(), velocity: body.velocity().into() }
    }
}
