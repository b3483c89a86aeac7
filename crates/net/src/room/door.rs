//! Who may still come into a room. Pools and the tick both go through its lock, so no seat is given twice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use jostle_protocol::{Close, PlayerId, RoomStatus};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::settings::within;
use crate::base::disconnect::Disconnect;
use crate::base::json::{MOST_DEPTH, check_depth, present, to_json};
use crate::base::settings::Settings;

/// It goes to every client that asks for the room's status, twice a second.
const MOST_METADATA_BYTES: usize = 16 << 10;
/// How long a room waits for its first player, however soon it ends when it is empty.
const FIRST_WAIT: Duration = Duration::from_secs(60);

/// The settings that can change while a room runs. What is `None` stays.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Terms {
    #[serde(deserialize_with = "present")]
    pub(crate) max_players: Option<Option<usize>>,
    pub(crate) locked: Option<bool>,
    pub(crate) metadata: Option<Map<String, Value>>,
}

impl Terms {
    pub(crate) fn of(settings: &Settings) -> Self {
        Self {
            max_players: Some(settings.max_players),
            locked: settings.locked,
            metadata: settings.metadata.clone(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        within("max_players", self.max_players.flatten().map(|most| most as f64).as_slice(), 1.0, 1e9)?;
        check_depth("`metadata`", self.metadata.iter().flat_map(Map::values), MOST_DEPTH)?;
        match self.metadata.as_ref().map_or(0, |metadata| to_json(metadata).len()) {
            ..=MOST_METADATA_BYTES => Ok(()),
            bytes => Err(format!("`metadata` has at most {MOST_METADATA_BYTES} bytes, not {bytes}")),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Door {
    /// The server's limit.
    most: usize,
    max_players: Option<usize>,
    locked: bool,
    pub(crate) metadata: Map<String, Value>,
    /// The seats, and those who wait for the backend's word, each with their `sub`.
    taken: BTreeMap<PlayerId, Option<String>>,
    /// The `sub`s of those.
    seated: HashSet<String>,
    /// By `sub`, until when. One counts only while its holder has no seat, and lasts until they have come in, so that it
    /// outlives a knock that goes unanswered, or the seat of one who has dropped.
    reserved: HashMap<String, Instant>,
    /// When it was opened or last seen in use, and whether it has been.
    last_use: (Instant, bool),
    /// Why it is to be deleted.
    ending: Option<String>,
}

impl Door {
    pub(crate) fn new(most: usize, taken: BTreeMap<PlayerId, Option<String>>) -> Self {
        let (max_players, locked, metadata, reserved, ending) = Default::default();
        Self {
            most,
            max_players,
            locked,
            metadata,
            seated: taken.values().flatten().cloned().collect(),
            taken,
            reserved,
            last_use: (Instant::now(), false),
            ending,
        }
    }

    /// They have been [checked](Terms::check).
    pub(crate) fn change(&mut self, terms: Terms) {
        self.max_players = terms.max_players.unwrap_or(self.max_players);
        self.locked = terms.locked.unwrap_or(self.locked);
        if let Some(metadata) = terms.metadata {
            self.metadata = metadata;
        }
    }

    pub(crate) fn save(&self, settings: &mut Settings) {
        (settings.max_players, settings.locked) = (self.max_players, Some(self.locked));
        settings.metadata = Some(self.metadata.clone());
    }

    pub(crate) fn report(&mut self, status: &mut RoomStatus) {
        status.reserved = self.occupancy() - self.taken.len();
        (status.max_players, status.locked) = (self.max_players, self.locked);
        status.metadata.clone_from(&self.metadata);
    }

    /// The seats that are taken or reserved.
    pub(crate) fn occupancy(&mut self) -> usize {
        self.drop_lapsed();
        self.taken.len() + self.reserved.keys().filter(|&sub| !self.seated.contains(sub)).count()
    }

    /// Whether a pool may send a newcomer who wants this metadata.
    pub(crate) fn welcomes(&mut self, wanted: &Map<String, Value>) -> bool {
        self.check(None).is_ok()
            && self.occupancy() < self.most
            && wanted.iter().all(|(key, value)| self.metadata.get(key) == Some(value))
    }

    /// Whether they have a seat or a reservation.
    pub(crate) fn expects(&mut self, sub: &str) -> bool {
        self.drop_lapsed();
        self.ending.is_none() && (self.reserved.contains_key(sub) || self.seated.contains(sub))
    }

    pub(crate) fn reserve(&mut self, sub: &str, time: Duration) {
        self.reserved.insert(sub.to_owned(), Instant::now() + time);
    }

    /// Their reservation has had its answer.
    pub(crate) fn settle(&mut self, sub: Option<&str>) {
        sub.map(|sub| self.reserved.remove(sub));
    }

    /// Whether a new player may come in. A reservation holds even if the room has since been locked or made smaller.
    pub(crate) fn check(&mut self, sub: Option<&str>) -> Result<(), Disconnect> {
        let is_full = self.occupancy() >= self.max_players.unwrap_or(usize::MAX);
        match &self.ending {
            Some(reason) => Err(Disconnect::new(Close::NoRoom, reason)),
            None if sub.is_some_and(|sub| self.reserved.contains_key(sub)) => Ok(()),
            None if self.locked => Err(Disconnect::new(Close::Full, "the room is locked")),
            None if is_full => Err(full()),
            None => Ok(()),
        }
    }

    pub(crate) fn take(&mut self, player: PlayerId, sub: Option<String>) -> Result<(), Disconnect> {
        self.check(sub.as_deref())?;
        let was_expected = sub.as_ref().is_some_and(|sub| self.reserved.contains_key(sub));
        if !was_expected && self.occupancy() >= self.most {
            return Err(full());
        }
        self.seated.extend(sub.clone());
        self.taken.insert(player, sub);
        Ok(())
    }

    pub(crate) fn release(&mut self, player: PlayerId) {
        self.taken.remove(&player).flatten().map(|sub| self.seated.remove(&sub));
        self.last_use = (Instant::now(), true);
    }

    /// The first reason stands.
    pub(crate) fn end(&mut self, reason: &str) {
        self.ending.get_or_insert_with(|| reason.to_owned());
    }

    /// Why the room is to be deleted, if it is. From then on nobody comes in.
    pub(crate) fn ending(&mut self, end_when_empty: Option<f64>) -> Option<String> {
        if let Some(wait) = end_when_empty.map(Duration::from_secs_f64) {
            let (since, was_used) = self.last_use;
            if self.occupancy() > 0 {
                self.last_use = (Instant::now(), true);
            } else if since.elapsed() >= if was_used { wait } else { wait.max(FIRST_WAIT) } {
                self.end("the room has ended, as it was empty");
            }
        }
        self.ending.clone()
    }

    fn drop_lapsed(&mut self) {
        if !self.reserved.is_empty() {
            let now = Instant::now();
            self.reserved.retain(|_, until| *until > now);
        }
    }
}

pub(crate) fn full() -> Disconnect {
    Disconnect::new(Close::Full, "the room is full")
}
