//! The game's own data on a room, its players and its bodies.

use std::collections::BTreeMap;
use std::ops::Not;

use jostle::BodyId;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{PlayerId, forms};

/// What some data is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Subject {
    /// The room.
    Room,
    /// A player, for as long as they have a seat.
    Player(PlayerId),
    /// A body, for as long as it exists. A client is told while it is in view.
    Body(#[serde(with = "forms::body")] BodyId),
}

/// What has changed for one subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataChange {
    /// Which.
    pub of: Subject,
    /// New values by key, with `null` for a key that is gone or hidden.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub set: Map<String, Value>,
    /// Who steers it, if it is a player's body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// Whether all that was known of it is to be forgotten.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gone: bool,
}

impl DataChange {
    /// One that changes nothing yet.
    pub fn new(of: Subject) -> Self {
        Self { of, set: Map::new(), player: None, gone: false }
    }
}

/// A client's copy of the data that it may see. Each socket needs a new one, and its first notice has the whole.
///
/// ```
/// use jostle_protocol::{GameData, Notice, Subject};
///
/// let text = r#"{"type": "data", "changes": [{"of": "room", "set": {"score": [2, 1]}}]}"#;
/// let mut data = GameData::default();
/// if let Notice::Data { changes, .. } = serde_json::from_str(text)? {
///     data.apply(changes);
/// }
/// assert_eq!(data.get(Subject::Room, "score").unwrap()[0], 2);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameData(BTreeMap<Subject, (Map<String, Value>, Option<PlayerId>)>);

impl GameData {
    /// Takes in the changes of a [`Notice::Data`](crate::Notice::Data).
    pub fn apply(&mut self, changes: Vec<DataChange>) {
        for DataChange { of, set, player, gone } in changes {
            if gone {
                self.0.remove(&of);
                continue;
            }
            let (values, steerer) = self.0.entry(of).or_default();
            values.extend(set);
            values.retain(|_, value| !value.is_null());
            *steerer = player;
        }
    }

    /// One value.
    pub fn get(&self, of: Subject, key: &str) -> Option<&Value> {
        self.0.get(&of)?.0.get(key)
    }

    /// Each subject, in order, with its values.
    pub fn iter(&self) -> impl Iterator<Item = (Subject, &Map<String, Value>)> {
        self.0.iter().map(|(&of, (values, _))| (of, values))
    }

    /// Who steers a body that is in view.
    pub fn player_of(&self, body: BodyId) -> Option<PlayerId> {
        self.0.get(&Subject::Body(body))?.1
    }
}
