//! What a level's editor says of its bodies.

use std::collections::HashMap;

use jostle::{BodyId, World};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The layer, class and custom properties of some tiles or objects of a level, for its [`Rules`](crate::Rules).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Source {
    /// The ids of the bodies that were made from them.
    pub bodies: Vec<u64>,
    /// The kinds of cell that were: the id of each one's grid, and its index there.
    pub cell_kinds: Vec<(u64, u16)>,
    /// The name of the layer.
    pub layer: String,
    /// The class in Tiled, or the identifier in LDtk.
    pub class: Option<String>,
    /// The custom properties, or LDtk's fields.
    pub properties: Map<String, Value>,
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) all: Vec<Source>,
    by_body: HashMap<u64, usize>,
    by_cell_kind: HashMap<(u64, u16), usize>,
}

impl Sources {
    pub(crate) fn new(all: Vec<Source>) -> Self {
        let (mut by_body, mut by_cell_kind) = (HashMap::new(), HashMap::new());
        for (index, source) in all.iter().enumerate() {
            by_body.extend(source.bodies.iter().map(|&body| (body, index)));
            by_cell_kind.extend(source.cell_kinds.iter().map(|&kind| (kind, index)));
        }
        Self { all, by_body, by_cell_kind }
    }

    pub(crate) fn of(&self, world: &World, body: BodyId) -> Option<&Source> {
        let index = match body.cell() {
            Some(cell) => {
                self.by_cell_kind.get(&(cell.grid.get(), world.grid(cell.grid).ok()?.get(cell.at)?))
            }
            None => self.by_body.get(&body.get()),
        };
        index.map(|&index| &self.all[index])
    }
}
