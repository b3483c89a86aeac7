//! A project's definitions: its tiles, its IntGrid values and its entities.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;

use super::document::{Definitions, EntityDefinition, LayerDefinition, TilesetDefinition};
use crate::base::selector::Selector;
use crate::map::metadata::{Metadata, Properties};
use crate::map::tile::Tile;

pub(super) struct Catalog<'a> {
    pub(super) tiles: Vec<Tile>,
    /// Every selector that some level of the project could answer to.
    pub(super) selectors: Vec<Selector>,
    /// By tileset and tile id. No id stands for the tiles that the tileset says nothing about.
    pictures: HashMap<(i64, Option<u32>), u32>,
    /// By layer name and value.
    values: HashMap<String, BTreeMap<u32, u32>>,
    entities: HashMap<&'a str, &'a EntityDefinition>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(definitions: &'a Definitions) -> Self {
        let mut catalog = Self {
            tiles: vec![Tile::default()],
            selectors: Vec::new(),
            pictures: HashMap::new(),
            values: HashMap::new(),
            entities: HashMap::new(),
        };
        definitions.entities.iter().for_each(|entity| catalog.define_entity(entity));
        definitions.tilesets.iter().for_each(|tileset| catalog.define_tileset(tileset));
        definitions.layers.iter().for_each(|layer| catalog.define_layer(layer));
        catalog
    }

    /// The index of a tileset's tile.
    pub(super) fn picture(&self, tileset: Option<i64>, id: u32) -> u32 {
        let find = |id| self.pictures.get(&(tileset?, id)).copied();
        find(Some(id)).or_else(|| find(None)).unwrap_or(0)
    }

    /// The index of an IntGrid value, which need not have been defined.
    pub(super) fn value(&mut self, layer: &str, value: u32) -> u32 {
        let known = self.values.get(layer).and_then(|values| values.get(&value)).copied();
        known.unwrap_or_else(|| self.define_value(layer, value, Metadata::default()))
    }

    pub(super) fn entity(&self, identifier: &str) -> Option<&'a EntityDefinition> {
        self.entities.get(identifier).copied()
    }

    fn define_entity(&mut self, entity: &'a EntityDefinition) {
        self.selectors.extend([Selector::class(&entity.identifier), Selector::name(&entity.identifier)]);
        let fields = entity.field_defs.iter().map(|field| &field.identifier);
        self.selectors.extend(fields.chain(&entity.tags).map(Selector::has));
        self.entities.insert(&entity.identifier, entity);
    }

    fn define_tileset(&mut self, tileset: &TilesetDefinition) {
        let mut by_id = BTreeMap::from([(None, Properties::new())]);
        for tag in &tileset.enum_tags {
            self.selectors.extend(flag(&tag.enum_value_id));
            for id in &tag.tile_ids {
                by_id.entry(Some(id.0)).or_default().insert(tag.enum_value_id.clone(), Value::Bool(true));
            }
        }
        for custom in &tileset.custom_data {
            let properties = by_id.entry(Some(custom.tile_id.0)).or_default();
            properties.insert("customData".to_owned(), custom.data.as_str().into());
        }
        let name: Arc<str> = tileset.identifier.as_str().into();
        for (id, properties) in by_id {
            let index = self
                .add(Metadata { tileset: Some(Arc::clone(&name)), properties, ..Metadata::default() }, None);
            self.pictures.insert((tileset.uid.0, id), index);
        }
    }

    fn define_layer(&mut self, layer: &LayerDefinition) {
        self.selectors.push(Selector::layer(&layer.identifier));
        let groups: HashMap<_, _> = layer.int_grid_values_groups.iter().map(|it| (it.uid.0, it)).collect();
        for (nth, definition) in (1..).zip(&layer.int_grid_values) {
            let value = definition.value.map_or(nth, |value| value.0);
            let group = definition.group_uid.and_then(|uid| groups.get(&uid.0)?.identifier.clone());
            self.selectors.push(Selector::layer_value(&layer.identifier, value));
            self.selectors.extend(definition.identifier.iter().map(Selector::class));
            self.selectors.extend(group.iter().flat_map(|name| flag(name)));
            let class = definition.identifier.clone().unwrap_or_default();
            let properties = group.into_iter().map(|group| (group, Value::Bool(true))).collect();
            self.define_value(
                &layer.identifier,
                value,
                Metadata { class, properties, ..Metadata::default() },
            );
        }
    }

    fn define_value(&mut self, layer: &str, value: u32, meta: Metadata) -> u32 {
        let index = self.add(meta, Some(value));
        self.values.entry(layer.to_owned()).or_default().insert(value, index);
        index
    }

    fn add(&mut self, meta: Metadata, value: Option<u32>) -> u32 {
        self.tiles.push(Tile { meta: Arc::new(meta), value, ..Tile::default() });
        self.tiles.len() as u32 - 1
    }
}

fn flag(name: &str) -> [Selector; 2] {
    [Selector::property(name), Selector::has(name)]
}
