//! What one client has been told of the game's data.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle_protocol::{DataChange, PlayerId, Subject};
use serde_json::Value;

use super::board::{Eyes, Sheet, sees};
use super::cast::Cast;
use super::picture::Picture;

#[derive(Debug, Default)]
pub(crate) struct Mirror(BTreeMap<Subject, Told>);

#[derive(Debug)]
struct Told {
    sheet: Option<Arc<Sheet>>,
    sight: u32,
    player: Option<PlayerId>,
}

impl Mirror {
    /// The changes that bring the client up to date, now that it has this picture.
    pub(crate) fn follow(&mut self, cast: &Cast, eyes: Eyes, picture: &Picture) -> Vec<DataChange> {
        let others = cast.board.subjects().take_while(|of| !matches!(of, Subject::Body(_)));
        let (mut before, mut changes) = (std::mem::take(&mut self.0), Vec::new());
        for of in others.chain(picture.ids().map(Subject::Body)) {
            let player =
                if let Subject::Body(body) = of { cast.actors.get(&body).map(|it| it.0) } else { None };
            let now = Told { sheet: cast.board.sheet(of).cloned(), sight: eyes.sight_of(of), player };
            // Not even that there is something hidden may show.
            if now.player.is_some() || now.values().next().is_some() {
                changes.extend(now.change_from(before.remove(&of).as_ref(), of));
                self.0.insert(of, now);
            }
        }
        changes.extend(before.into_keys().map(|of| {
            let mut change = DataChange::new(of);
            change.gone = true;
            change
        }));
        changes
    }
}

impl Told {
    fn values(&self) -> impl Iterator<Item = (&String, &Value)> {
        let entries = self.sheet.iter().flat_map(|sheet| sheet.iter());
        entries.filter(|(_, entry)| sees(self.sight, entry.seen_by)).map(|(key, entry)| (key, &entry.value))
    }

    fn get(&self, key: &str) -> Option<&Value> {
        self.sheet
            .as_ref()?
            .get(key)
            .filter(|entry| sees(self.sight, entry.seen_by))
            .map(|entry| &entry.value)
    }

    fn change_from(&self, old: Option<&Self>, of: Subject) -> Option<DataChange> {
        let identity = |told: &Self| (told.sheet.as_ref().map(Arc::as_ptr), told.sight, told.player);
        if old.map(identity) == Some(identity(self)) {
            return None;
        }
        let lost = old.into_iter().flat_map(Self::values).filter(|(key, _)| self.get(key).is_none());
        let new = self.values().filter(|&(key, value)| old.and_then(|old| old.get(key)) != Some(value));
        let mut change = DataChange::new(of);
        change.set.extend(lost.map(|(key, _)| (key.clone(), Value::Null)));
        change.set.extend(new.map(|(key, value)| (key.clone(), value.clone())));
        change.player = self.player;
        (!change.set.is_empty() || old.and_then(|old| old.player) != self.player).then_some(change)
    }
}
