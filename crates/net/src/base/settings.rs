//! What can be set for each room.

use jostle_protocol::{Area, Movement};
use jostle_scene::json;
use serde::{Deserialize, Deserializer, Serialize};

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
}

/// Tells a key that is `null` from one that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Movement>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl Settings {
    /// These, with what they leave out taken from `base`.
    #[must_use]
    pub fn or(self, base: &Self) -> Self {
        macro_rules! either {
            ($($key:ident)*) => { Self { $($key: self.$key.or(base.$key.to_owned())),* } };
        }
        either!(open player spawns extent view update_rate quantum movement linger history)
    }
}
