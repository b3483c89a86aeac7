//! Which selectors each tile, object and collision shape answers to.

use std::collections::BTreeSet;

use crate::base::selector::Selector;
use crate::map::metadata::{Metadata, flags_of};
use crate::map::tile::{Shape, Tile};
use crate::map::{Layer, Map, Object};

/// All but the selector of its id, as plain tiles share one [`Tile`].
pub(super) fn of_tile(layer: &Layer, tile: &Tile) -> Vec<Selector> {
    let mut selectors = Vec::from_iter(tile.meta.flags().map(Selector::property));
    selectors.extend(of_flags(layer, &tile.meta));
    if tile.value.is_some() || !layer.is_int_grid {
        selectors.extend(names(layer).map(Selector::layer));
    }
    selectors.extend(tile.value.map(|value| Selector::layer_value(&layer.meta.name, value)));
    selectors.extend(written(&tile.meta.class).map(Selector::class));
    if !tile.shapes.is_empty() {
        selectors.extend(names(layer).map(Selector::shapes_of).chain([Selector::shapes()]));
    }
    selectors
}

/// An IntGrid value has none: it answers to its layer and value.
pub(super) fn of_id(tile: &Tile, id: u32) -> Option<Selector> {
    tile.value.is_none().then(|| Selector::tiles_of(tileset_name(tile), id..=id))
}

pub(super) fn tileset_name(tile: &Tile) -> &str {
    tile.meta.tileset.as_deref().unwrap_or_default()
}

/// All but the selector of its tile's id.
pub(super) fn of_object(map: &Map, layer: &Layer, object: &Object) -> Vec<Selector> {
    let has_shapes = map.tile_shown_by(object).is_some_and(|tile| !tile.shapes.is_empty());
    (names(layer).map(Selector::layer))
        .chain(names(layer).filter_map(written).filter(|_| has_shapes).map(Selector::shapes_of))
        .chain(written(&object.meta.class).map(Selector::class))
        .chain(written(&object.meta.name).map(Selector::name))
        .chain(of_flags(layer, &object.meta))
        .collect()
}

/// Only those that tell it from its tile.
pub(super) fn of_shape(tile: &Tile, shape: &Shape) -> Vec<Selector> {
    let class = written(&shape.meta.class).filter(|&class| class != tile.meta.class);
    let flags = flags_of(shape.meta.lineage()).filter(|&flag| !tile.meta.has_flag(flag));
    flags
        .flat_map(|flag| [Selector::property(flag), Selector::has(flag)])
        .chain(class.map(Selector::class))
        .collect()
}

fn of_flags<'a>(layer: &'a Layer, own: &'a Metadata) -> impl Iterator<Item = Selector> {
    flags_of(own.lineage().chain(layer.meta.lineage())).flat_map(|flag| {
        let is_on_group = layer.meta.inherits.iter().any(|group| group.has_flag(flag));
        is_on_group.then(|| Selector::property(flag)).into_iter().chain([Selector::has(flag)])
    })
}

fn names(layer: &Layer) -> impl Iterator<Item = &str> {
    layer.aliases.iter().map(|alias| &**alias).chain([layer.meta.name.as_str()])
}

fn written(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

/// What each tile in use, each object and each of their collision shapes answers to, with its parent's answers.
pub(super) fn of_each(map: &Map) -> impl Iterator<Item = Vec<Selector>> {
    map.layers.iter().flat_map(|layer| {
        let tiles = map.tiles_of(layer).into_iter().map(|(tile, _)| (of_tile(layer, tile), Some(tile)));
        let objects = layer.objects.iter().map(|it| (of_object(map, layer, it), map.tile_shown_by(it)));
        tiles.chain(objects).flat_map(|(answers, tile)| {
            let shapes = tile.iter().flat_map(|tile| tile.shapes.iter().map(|shape| of_shape(tile, shape)));
            let marked = shapes.filter(|own| !own.is_empty()).map(|own| [own, answers.clone()].concat());
            Vec::from_iter(marked).into_iter().chain([answers])
        })
    })
}

/// Every selector that selects a tile or a tile object as a whole, but for those of ids.
pub(super) fn of_tiles(map: &Map) -> BTreeSet<Selector> {
    let mut selectors = BTreeSet::new();
    for layer in &map.layers {
        selectors.extend(map.tiles_of(layer).into_iter().flat_map(|(tile, _)| of_tile(layer, tile)));
        let tile_objects = layer.objects.iter().filter(|object| object.shown.is_some());
        selectors.extend(tile_objects.flat_map(|object| of_object(map, layer, object)));
    }
    selectors
}

/// Every selector that selects something, but for those of ids.
pub(super) fn of_map(map: &Map) -> BTreeSet<Selector> {
    let mut selectors = BTreeSet::new();
    selectors.extend(of_each(map).flatten());
    selectors
}
