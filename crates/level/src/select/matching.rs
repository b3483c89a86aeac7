//! Which selectors each tile and object answers to.

use std::collections::BTreeSet;

use crate::base::selector::Selector;
use crate::map::{Layer, Map, Object, Tile};

pub(crate) fn of_tile(layer: &Layer, tile: &Tile) -> Vec<Selector> {
    let mut selectors: Vec<_> = tile.meta.flags().map(Selector::property).collect();
    if tile.value.is_some() || !layer.is_int_grid {
        selectors.extend(of_layer(layer));
    }
    selectors.extend(tile.value.map(|value| Selector::layer_value(&layer.meta.name, value)));
    selectors.extend(written(&tile.meta.class).map(Selector::class));
    selectors.extend((!tile.shapes.is_empty()).then(Selector::shapes));
    selectors
}

pub(crate) fn of_object(layer: &Layer, object: &Object) -> Vec<Selector> {
    of_layer(layer)
        .chain(written(&object.meta.class).map(Selector::class))
        .chain(written(&object.meta.name).map(Selector::name))
        .collect()
}

fn of_layer(layer: &Layer) -> impl Iterator<Item = Selector> {
    layer.aliases.iter().map(|alias| &**alias).chain([layer.meta.name.as_str()]).map(Selector::layer)
}

fn written(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

/// Every selector that selects something.
pub(crate) fn of_map(map: &Map) -> BTreeSet<Selector> {
    let mut selectors = BTreeSet::new();
    for layer in &map.layers {
        selectors.extend(map.tiles_of(layer).into_iter().flat_map(|(tile, _)| of_tile(layer, tile)));
        selectors.extend(layer.objects.iter().flat_map(|object| of_object(layer, object)));
    }
    selectors
}
