//! What a backend hears after each step.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use jostle::{BodyRef, World};
use jostle_protocol::{Input, Player, PlayerId};
use jostle_scene::{Names, json};
use serde::{Serialize, Serializer};

use super::news::News;

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "tick")]
pub(crate) struct TickReport {
    tick: u64,
    joins: Vec<Player>,
    respawns: Vec<Player>,
    leaves: Vec<PlayerId>,
    inputs: Vec<PlayerInput>,
    events: Vec<json::Event>,
    moved: Vec<MovedBody>,
}

impl TickReport {
    pub(crate) fn new(world: &World, names: &Names, news: News, with_moved: bool) -> Self {
        Self {
            tick: world.tick().0,
            joins: news.joins,
            respawns: news.respawns,
            leaves: news.leaves,
            inputs: news.inputs.into_iter().map(PlayerInput::new).collect(),
            events: world.events().map(|event| json::Event::new(&event, names)).collect(),
            moved: if with_moved { world.moved().map(MovedBody::new).collect() } else { Vec::new() },
        }
    }
}

#[derive(Debug, Serialize)]
struct PlayerInput {
    player: PlayerId,
    sequence: u64,
    tick: u64,
    direction: [f64; 2],
    buttons: u8,
    #[serde(serialize_with = "base64")]
    payload: Vec<u8>,
}

impl PlayerInput {
    fn new((player, input): (PlayerId, Input)) -> Self {
        let direction = input.heading().into();
        let Input { sequence, tick, buttons, payload, .. } = input;
        Self { player, sequence, tick: tick.0, direction, buttons, payload }
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64.encode(bytes))
}

#[derive(Debug, Serialize)]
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
