//! The names of bodies.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jostle::{BodyId, GridId, Tick, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::CommandError;
use crate::json::{Cell, Form, GridReference, Reference};

/// Which body and which grid has which name.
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
    /// That of a removed grid stays until its id or its name is taken, so that events can tell of its cells.
    grids: BTreeMap<GridId, Arc<str>>,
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

    /// A body's name or, failing that, its id. A cell is called by its grid and its place, as in `ground[40,-3]`.
    pub fn refer(&self, id: BodyId) -> Reference {
        let of_cell = || Cell::of(id, self).as_ref().map(Cell::to_reference);
        self.name(id).map(Reference::from).or_else(of_cell).unwrap_or(Reference::Id(id))
    }

    /// The name of a grid, if it has one.
    pub fn grid_name(&self, id: GridId) -> Option<&str> {
        self.grids.get(&id).map(|name| &**name)
    }

    /// A grid's name or, failing that, its id.
    pub fn refer_to_grid(&self, id: GridId) -> GridReference {
        self.grid_name(id).map_or(GridReference::Id(id), GridReference::from)
    }

    /// The grid that is meant, if it is in the world.
    pub fn find_grid(&self, world: &World, grid: &GridReference) -> Option<GridId> {
        let id = match grid {
            GridReference::Name(name) => self.grid_id(name)?,
            GridReference::Id(id) => *id,
        };
        world.grid(id).is_ok().then_some(id)
    }

    fn grid_id(&self, name: &str) -> Option<GridId> {
        self.grids.iter().find(|(_, held)| ***held == *name).map(|(&id, _)| id)
    }

    fn cell_id(&self, name: &str) -> Option<BodyId> {
        let (grid, at) = Cell::split(name)?;
        jostle::Cell { grid: self.grid_id(grid).or_else(|| GridId::new(grid.parse().ok()?))?, at }.id()
    }

    pub(crate) fn name_grid(&mut self, id: GridId, name: Option<&str>) {
        self.grids.retain(|&other, held| other != id && Some(&**held) != name);
        self.grids.extend(name.map(|name| (id, name.into())));
    }

    /// The body that is meant, if it is in the world.
    pub fn find(&self, world: &World, body: &Reference) -> Option<BodyId> {
        let id = match body {
            Reference::Name(name) => self.id(name).or_else(|| self.cell_id(name))?,
            Reference::Id(id) => *id,
        };
        world.contains(id).then_some(id)
    }

    /// The body that is meant, if it was in the world at `tick`. Its name may have passed to another since.
    pub(crate) fn recall(&self, world: &World, body: &Reference, tick: Tick) -> Option<BodyId> {
        let existed = |id: &BodyId| world.past_aabb(*id, tick).is_ok();
        match body {
            Reference::Id(id) => Some(*id).filter(existed),
            Reference::Name(name) => {
                self.id(name).or_else(|| self.cell_id(name)).filter(existed).or_else(|| {
                    self.by_id.iter().filter(|(_, held)| ***held == **name).map(|(&id, _)| id).rfind(existed)
                })
            }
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

/// What has a name.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "the id of a body or of a grid")]
enum Named {
    Body(Form<BodyId>),
    Grid { grid: Form<GridId> },
}

/// A list of `[id, name]` in which, of the bodies that have had a name, its present holder comes last. Any grids follow, each
/// with `{"grid": id}`.
impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bodies = Vec::from_iter(&self.by_id);
        bodies.sort_by_key(|&(&id, name)| self.id(name) == Some(id));
        let bodies = bodies.into_iter().map(|(&id, name)| (Named::Body(Form(id)), &**name));
        let grids = self.grids.iter().map(|(&id, name)| (Named::Grid { grid: Form(id) }, &**name));
        serializer.collect_seq(bodies.chain(grids))
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Self::default();
        for (named, name) in Vec::<(Named, String)>::deserialize(deserializer)? {
            match named {
                Named::Body(Form(id)) => names.insert(id, &name),
                Named::Grid { grid: Form(id) } => names.name_grid(id, Some(&name)),
            }
        }
        Ok(names)
    }
}
