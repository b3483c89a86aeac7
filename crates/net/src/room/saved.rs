//! A room as bytes: a snapshot of its world, with the rest attached as JSON under the same checksum.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use jostle::{Checkpoint, World};
use jostle_scene::{Director, Scene};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clients::board::Board;
use super::clients::seat::Occupant;
use super::shared::Shared;
use crate::base::json::to_json;
use crate::base::settings::Settings;
use crate::base::source::Source;

/// The version of the attachment. Format 1 lacks what has a default here.
const FORMAT: u32 = 2;

/// All of a room that is not in its world.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Saved {
    room_format: u32,
    pub(crate) settings: Settings,
    pub(crate) director: Director,
    pub(crate) paused: bool,
    pub(crate) seats: Vec<Occupant>,
    pub(crate) last_player: u64,
    /// A backend's.
    pub(crate) state: Value,
    /// That of the [`Rules`](crate::Rules), in base64.
    game: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Source>,
    #[serde(default)]
    pub(crate) board: Board,
    #[serde(default)]
    pub(crate) pool: Option<String>,
}

/// A room between two ticks, for another thread to turn into bytes.
#[derive(Debug)]
pub(crate) struct RoomCopy {
    /// Counts the room's copies, so that an old one is never saved over a newer.
    pub(crate) number: u64,
    pub(crate) world: Checkpoint,
    pub(super) saved: Saved,
    pub(super) shared: Arc<Shared>,
}

impl RoomCopy {
    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.saved.sources.clone_from(&self.shared.sources.all);
        self.world.snapshot_with(to_json(&self.saved).as_bytes())
    }
}

impl Saved {
    /// A room that nobody has joined.
    pub(crate) fn new(director: Director, settings: Settings) -> Self {
        Self { room_format: FORMAT, director, settings, ..Self::default() }
    }

    pub(crate) fn set_rules_state(&mut self, state: &[u8]) {
        self.game = BASE64.encode(state);
    }

    pub(crate) fn rules_state(&self) -> Result<Vec<u8>, base64::DecodeError> {
        BASE64.decode(&self.game)
    }

    /// A snapshot with nothing attached is a room with the default settings.
    pub(crate) fn read(bytes: &[u8]) -> Result<(World, Self), Box<dyn std::error::Error>> {
        #[derive(Deserialize)]
        struct Version {
            room_format: u32,
        }

        let (world, attachment) = World::builder().load_with(bytes)?;
        if attachment.is_empty() {
            let Scene { world, director, .. } = world.into();
            return Ok((world, Self::new(director, Settings::default())));
        }
        let Version { room_format } =
            serde_json::from_slice(attachment).or(Err("this is a snapshot, but not of a room"))?;
        if !(1..=FORMAT).contains(&room_format) {
            return Err(
                format!("the room has format {room_format}, and this build reads 1 to {FORMAT}").into()
            );
        }
        let saved: Self = serde_json::from_slice(attachment)?;
        let ids = saved.seats.iter().map(|seat| seat.player.id.0);
        if !ids.chain([saved.last_player.saturating_add(1), 1 << 53]).is_sorted_by(|a, b| a < b) {
            return Err("the room's seats are out of order".into());
        }
        Ok((world, saved))
    }
}
