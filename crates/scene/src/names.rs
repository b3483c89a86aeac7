//! The names of bodies.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jostle::{BodyId, Tick, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::CommandError;
use crate::json::{Form, Reference};

/// Which body has which name.
///
/// No two bodies in the world share a name. That of a removed body is free at once, but the body answers to it
/// for as long as events or the history can tell of it.
#[derive(Clone, Debug, Default)]
pub struct Names {
    by_id: BTreeMap<BodyId, Arc<str>>,
    by_name: HashMap<Arc<str>, BodyId>,
    /// Found to be gone by a sweep, and to be forgotten by a later one.
    departed: Vec<BodyId>,
    /// The last tick that can show any of the departed.
    last_seen: Tick,
}

impl Names {
    /// The body that last took this name. It may have been removed since.
    pub fn id(&self, name: &str) -> Option<BodyId> {
        self.by_name.get(name).copied()
    }

    /// The name of a body, if it has one.
    pub fn name(&self, id: BodyId) -> Option<&str> {
        self.by_id.get(&id).map(|name| &**name)
    }

    /// A body's name or, failing that, its id.
    pub fn refer(&self, id: BodyId) -> Reference {
        self.name(id).map_or(Reference::Id(id), Reference::from)
    }

    /// The body that is meant, if it is in the world.
    pub fn find(&self, world: &World, body: &Reference) -> Option<BodyId> {
        let id = match body {
            Reference::Name(name) => self.id(name)?,
            Reference::Id(id) => *id,
        };
        world.contains(id).then_some(id)
    }

    /// The body that is meant, if it was in the world at `tick`. Its name may have passed to another since.
    pub(crate) fn recall(&self, world: &World, body: &Reference, tick: Tick) -> Option<BodyId> {
        let existed = |id: &BodyId| world.past_aabb(*id, tick).is_ok();
        match body {
            Reference::Id(id) => Some(*id).filter(existed),
            Reference::Name(name) => self.id(name).filter(existed).or_else(|| {
                self.by_id.iter().filter(|(_, held)| ***held == **name).map(|(&id, _)| id).rfind(existed)
            }),
        }
    }

    /// Refuses a name that a body other than `owner` has.
    pub(crate) fn check_free(
        &self,
        world: &World,
        name: &str,
        owner: Option<BodyId>,
    ) -> Result<(), CommandError> {
        match self.id(name) {
            Some(id) if Some(id) != owner && world.contains(id) => {
                Err(CommandError::NameTaken(name.to_owned()))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn insert(&mut self, id: BodyId, name: &str) {
        self.remove(id);
        let name = Arc::<str>::from(name);
        self.by_name.insert(name.clone(), id);
        self.by_id.insert(id, name);
    }

    pub(crate) fn remove(&mut self, id: BodyId) {
        if let Some(name) = self.by_id.remove(&id)
            && self.id(&name) == Some(id)
        {
            self.by_name.remove(&name);
        }
    }

    /// Called once a tick, this keeps the names of removed bodies from piling up.
    pub(crate) fn sweep(&mut self, world: &World) {
        if !self.departed.is_empty() && world.past_ticks().is_some_and(|kept| kept.contains(&self.last_seen))
        {
            return;
        }
        for id in std::mem::take(&mut self.departed) {
            self.remove(id);
        }
        if self.by_id.len() > 2 * world.len() + 1024 {
            self.departed = self.by_id.keys().copied().filter(|&id| !world.contains(id)).collect();
            self.last_seen = world.tick();
        }
    }
}

/// A list of `[id, name]` in which, of the bodies that have had a name, its present holder comes last.
impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pairs: Vec<_> = self.by_id.iter().map(|(&id, name)| (Form(id), &**name)).collect();
        pairs.sort_by_key(|&(Form(id), name)| self.id(name) == Some(id));
        pairs.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Self::default();
        for (Form(id), name) in Vec::<(Form<BodyId>, String)>::deserialize(deserializer)? {
            names.insert(id, &name);
        }
        Ok(names)
    }
}
