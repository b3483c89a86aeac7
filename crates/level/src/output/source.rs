//! Where in the file a piece came from.

use std::sync::Arc;

use serde_json::Value;

use crate::map::metadata::{Metadata, merged};
use crate::map::{Cell, Layer, Map};

/// The tile or object behind a [`Piece`](crate::Piece) or a [`SpawnPoint`](crate::SpawnPoint).
///
/// A merged piece gives its top left tile. Its other tiles have the same class and properties.
///
/// ```
/// use jostle_level::{Import, Role, Selector};
///
/// let level = Import::new().sensor(Selector::class("exit")).read("tests/fixtures/cave.tmx")?;
/// let exit = level.pieces().iter().find(|piece| piece.role == Role::Sensor).unwrap();
/// assert_eq!(exit.source.layer(), "Things");
/// assert_eq!(exit.source.property("leads_to").unwrap(), "forest");
/// # Ok::<(), jostle_level::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub(crate) level: Option<Arc<str>>,
    pub(crate) layer: Arc<Metadata>,
    pub(crate) meta: Arc<Metadata>,
    pub(crate) cell: Option<[i32; 2]>,
    pub(crate) tile_id: Option<u32>,
    pub(crate) object_id: Option<u32>,
}

impl Source {
    pub(crate) fn of_tile(map: &Map, layer: &Layer, cell: &Cell) -> Self {
        Self {
            level: layer.level.clone(),
            layer: Arc::clone(&layer.meta),
            meta: Arc::clone(&map.tile(cell).meta),
            cell: Some(cell.at),
            tile_id: Some(cell.id),
            object_id: None,
        }
    }

    /// The name of the LDtk level, or of the map in a Tiled world.
    pub fn level(&self) -> Option<&str> {
        self.level.as_deref()
    }

    /// The name of the layer.
    pub fn layer(&self) -> &str {
        &self.layer.name
    }

    /// The column and row of a tile in its layer.
    pub fn cell(&self) -> Option<[i32; 2]> {
        self.cell
    }

    /// The id of the tile within its tileset, or the value of an IntGrid cell.
    pub fn tile_id(&self) -> Option<u32> {
        self.tile_id
    }

    /// The name of the tile's tileset.
    pub fn tileset(&self) -> Option<&str> {
        self.meta.tileset.as_deref()
    }

    /// The id of a Tiled object, by which properties refer to it.
    pub fn object_id(&self) -> Option<u32> {
        self.object_id
    }

    /// The name of an object, or the identifier of an LDtk entity.
    pub fn name(&self) -> Option<&str> {
        Some(self.meta.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The class of an object, a tile or a singled-out collision shape, or the identifier of an LDtk entity or IntGrid value.
    pub fn class(&self) -> Option<&str> {
        Some(self.meta.class.as_str()).filter(|class| !class.is_empty())
    }

    /// A custom property: the object's own, or else its template's, its tile's, its layer's or a group's.
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.metadata().find_map(|meta| meta.properties.get(name))
    }

    /// Everything that [`property`](Self::property) finds, in order of name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        merged(self.metadata()).into_iter()
    }

    fn metadata(&self) -> impl Iterator<Item = &Metadata> {
        self.meta.lineage().chain(self.layer.lineage())
    }
}
