//! What can be set for each room.

use jostle_protocol::{Area, Movement};
use jostle_scene::json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::json::present;

/// How a room treats its players. What is `None` is chosen to fit the room's world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Whether players and spectators need no token; by default, as [`Config::open`](crate::Config::open).
    pub open: Option<bool>,
    /// The keys of a player's body, without a place.
    pub player: Option<json::Body>,
    /// Points, taken in turn, near which players' centres start; by default, anywhere that is free.
    pub spawns: Option<Vec<[f64; 2]>>,
    /// What a spectator sees at first.
    pub extent: Option<Area>,
    /// The size of what a player sees.
    pub view: Option<[f64; 2]>,
    /// Updates a second; by default, 20.
    pub update_rate: Option<f64>,
    /// The unit of the places and sizes in updates.
    pub quantum: Option<f64>,
    /// The built-in rules; `Some(None)` turns them off.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub movement: Option<Option<Movement>>,
    /// The seconds of play for which a dropped player's body is kept; by default, 30.
    pub linger: Option<f64>,
    /// The ticks into the past that queries can reach; by default, none.
    pub history: Option<usize>,
    /// The seats, counting those of dropped players and those that are reserved; by default, the server's limit.
    pub max_players: Option<usize>,
    /// Whether it takes no new players.
    pub locked: Option<bool>,
    /// The game's own, such as a mode or a map. All who may list the room can read it.
    pub metadata: Option<Map<String, Value>>,
    /// The seconds after which a room with no seat taken or reserved is deleted; by default, never.
    pub end_when_empty: Option<f64>,
    /// Whether it pauses, and admits nobody, while no backend owns it.
    pub needs_backend: Option<bool>,
    /// The [sight](crate::Stage::set_sight) of spectators who are not admins; by default, 1.
    pub spectator_sight: Option<u32>,
}

impl Settings {
    /// These, with what they leave out taken from `base`.
    #[must_use]
    pub fn or(self, base: &Self) -> Self {
        macro_rules! either {
            ($($key:ident)*) => { Self { $($key: self.$key.or(base.$key.to_owned())),* } };
        }
        either! {
            open player spawns extent view update_rate quantum movement linger history
            max_players locked metadata end_when_empty needs_backend spectator_sight
        }
    }
}
