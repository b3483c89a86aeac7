//! The game's data, and who may see it and each body. A copy takes constant time, so each frame has its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::{BodyId, World};
use jostle_protocol::{PlayerId, Subject};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::json::{MOST_DEPTH, check_depth, to_json};

/// As a mask, what every client sees. As a sight, one that sees everything.
pub const ALL: u32 = u32::MAX;

/// One client, as far as masks go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eyes {
    pub(crate) sight: u32,
    pub(crate) player: Option<PlayerId>,
    pub(crate) body: Option<BodyId>,
}

impl Eyes {
    pub(crate) fn of_spectator(sight: u32) -> Self {
        Self { sight, player: None, body: None }
    }

    /// A player sees all that is about themselves.
    pub(crate) fn sight_of(self, subject: Subject) -> u32 {
        let own = [self.player.map(Subject::Player), self.body.map(Subject::Body)];
        if own.contains(&Some(subject)) { ALL } else { self.sight }
    }
}

pub(crate) fn sees(sight: u32, seen_by: u32) -> bool {
    sight & seen_by != 0 || sight == ALL || seen_by == ALL
}

/// The values of one subject.
pub(crate) type Sheet = BTreeMap<String, Entry>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) value: Value,
    pub(crate) seen_by: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub(crate) struct Board {
    /// Of the bodies that not everyone sees.
    masks: Arc<BTreeMap<BodyId, u32>>,
    /// None is empty.
    sheets: Arc<BTreeMap<Subject, Arc<Sheet>>>,
    bytes: usize,
}

impl Board {
    pub(crate) fn seen_by(&self, body: BodyId) -> u32 {
        self.masks.get(&body).copied().unwrap_or(ALL)
    }

    #[inline]
    pub(crate) fn shows(&self, eyes: Eyes, body: BodyId) -> bool {
        self.masks.is_empty() || eyes.body == Some(body) || sees(eyes.sight, self.seen_by(body))
    }

    pub(crate) fn set_seen_by(&mut self, body: BodyId, mask: u32) -> Result<(), String> {
        refuse_cell(Subject::Body(body))?;
        if self.seen_by(body) != mask {
            let masks = Arc::make_mut(&mut self.masks);
            _ = if mask == ALL { masks.remove(&body) } else { masks.insert(body, mask) };
        }
        Ok(())
    }

    pub(crate) fn masks(&self) -> impl Iterator<Item = (BodyId, u32)> {
        self.masks.iter().map(|(&body, &mask)| (body, mask))
    }

    pub(crate) fn sheet(&self, of: Subject) -> Option<&Arc<Sheet>> {
        self.sheets.get(&of)
    }

    /// The room, and then the players and the bodies in order of id.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.sheets.keys().copied()
    }

    /// All of a subject's values, whoever may see them.
    pub(crate) fn values(&self, of: Subject) -> Map<String, Value> {
        let entries = self.sheet(of).into_iter().flat_map(|sheet| sheet.iter());
        entries.map(|(key, entry)| (key.clone(), entry.value.clone())).collect()
    }

    /// A value of `null` removes the key.
    pub(crate) fn set(
        &mut self,
        of: Subject,
        key: &str,
        entry: Entry,
        most_bytes: usize,
    ) -> Result<(), String> {
        refuse_cell(of)?;
        check_depth("a value", [&entry.value], MOST_DEPTH)?;
        let old = self.sheet(of).and_then(|sheet| sheet.get(key));
        let new = Some(entry).filter(|entry| !entry.value.is_null());
        if old == new.as_ref() {
            return Ok(());
        }
        let [freed, taken] = [old, new.as_ref()].map(|entry| entry.map_or(0, |entry| weight(key, entry)));
        if taken > freed && self.bytes - freed + taken > most_bytes {
            return Err(format!("a room holds at most {most_bytes} bytes of data"));
        }
        self.bytes = self.bytes - freed + taken;
        let sheets = Arc::make_mut(&mut self.sheets);
        let sheet = Arc::make_mut(sheets.entry(of).or_default());
        _ = match new {
            Some(entry) => sheet.insert(key.to_owned(), entry),
            None => sheet.remove(key),
        };
        if sheet.is_empty() {
            sheets.remove(&of);
        }
        Ok(())
    }

    /// Forgets the bodies and the players that are gone.
    pub(crate) fn sweep(&mut self, world: &World, is_there: impl Fn(PlayerId) -> bool) {
        if !self.masks.keys().all(|&body| world.contains(body)) {
            Arc::make_mut(&mut self.masks).retain(|&body, _| world.contains(body));
        }
        let is_gone = |of: &Subject| match *of {
            Subject::Player(player) => !is_there(player),
            Subject::Body(body) => !world.contains(body),
            _ => false,
        };
        for of in Vec::from_iter(self.subjects().filter(is_gone)) {
            self.bytes -= Arc::make_mut(&mut self.sheets).remove(&of).map_or(0, |sheet| sheet_weight(&sheet));
        }
    }
}

fn refuse_cell(of: Subject) -> Result<(), String> {
    let is_cell = matches!(of, Subject::Body(body) if body.cell().is_some());
    if is_cell { Err("a cell can neither be hidden nor have data".into()) } else { Ok(()) }
}

fn weight(key: &str, entry: &Entry) -> usize {
    key.len() + to_json(&entry.value).len()
}

fn sheet_weight(sheet: &Sheet) -> usize {
    sheet.iter().map(|(key, entry)| weight(key, entry)).sum()
}

#[derive(Serialize, Deserialize)]
struct Saved {
    masks: Vec<(u64, u32)>,
    sheets: Vec<(Subject, Sheet)>,
}

impl From<Board> for Saved {
    fn from(Board { masks, sheets, .. }: Board) -> Self {
        Self {
            masks: masks.iter().map(|(body, &mask)| (body.get(), mask)).collect(),
            sheets: sheets.iter().map(|(&of, sheet)| (of, Sheet::clone(sheet))).collect(),
        }
    }
}

impl From<Saved> for Board {
    fn from(Saved { masks, sheets }: Saved) -> Self {
        let masks = masks.into_iter().filter_map(|(body, mask)| Some((BodyId::new(body)?, mask)));
        let sheets = BTreeMap::from_iter(sheets.into_iter().map(|(of, sheet)| (of, Arc::new(sheet))));
        let bytes = sheets.values().map(|sheet| sheet_weight(sheet)).sum();
        Self { masks: Arc::new(masks.collect()), sheets: Arc::new(sheets), bytes }
    }
}
