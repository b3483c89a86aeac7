//! From selectors as the user typed them to those that a map's tiles and objects answer to.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::matching;
use super::selection::Selection;
use crate::base::selector::{Selector, SelectorKind};
use crate::base::spelling;
use crate::base::tile_slope::TileSlope;
use crate::map::{Elsewhere, Map};

/// The ids in use, by tileset or by IntGrid layer.
type IdsInUse<'a> = BTreeMap<&'a str, BTreeSet<u32>>;

/// A selector that selects nothing or, if it is a slope's, no tile.
pub(crate) struct Idle {
    pub(crate) selector: Selector,
    pub(crate) is_slope: bool,
}

pub(crate) struct Resolver<'a> {
    map: &'a Map,
    known: BTreeSet<Selector>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(map: &'a Map) -> Self {
        let mut known = matching::of_map(map);
        if let Elsewhere::Defined(defined) = &map.elsewhere {
            known.extend(defined.iter().cloned());
        }
        Self { map, known }
    }

    /// The selection as the map spells it, and those of its selectors that select nothing. They stay in it.
    pub(crate) fn selection(&self, typed: &Selection) -> (Selection, Vec<Idle>) {
        let ids = if typed.reads_ids() { self.ids_in_use() } else { Default::default() };
        let of_tiles = if typed.slopes.is_empty() { BTreeSet::new() } else { matching::of_tiles(self.map) };
        let (mut selection, mut idle) = (typed.clone(), Vec::new());
        let mut resolve = |selector: Selector, is_slope: bool| {
            let known = if is_slope { &of_tiles } else { &self.known };
            let found = if selector.is_tile() { by_id(&selector, &ids) } else { by_name(&selector, known) };
            if found.is_empty() {
                idle.push(Idle { selector: selector.clone(), is_slope });
                return vec![selector];
            }
            found
        };
        for list in selection.lists_mut() {
            *list = mem::take(list).into_iter().flat_map(|selector| resolve(selector, false)).collect();
        }
        for TileSlope { selector, heights } in mem::take(&mut selection.slopes) {
            let found = resolve(selector, true);
            selection.slopes.extend(found.into_iter().map(|selector| TileSlope { selector, heights }));
        }
        (selection, idle)
    }

    /// Whether a selector that selects nothing here may be meant for a level that was not read.
    pub(crate) fn may_serve_elsewhere(&self, Idle { selector, .. }: &Idle) -> bool {
        match self.map.elsewhere {
            Elsewhere::Nothing => false,
            Elsewhere::Defined(_) => selector.is_tile() || !by_name(selector, &self.known).is_empty(),
            Elsewhere::Unknown => true,
        }
    }

    /// What to offer in place of `wrong`, or of no selector at all.
    pub(crate) fn choices(&self, wrong: Option<&Idle>) -> Vec<Selector> {
        let ids = || {
            let in_use = self.ids_in_use().into_iter().flatten();
            in_use.map(|(name, ids)| Selector::tiles_among(name, (&ids).into()))
        };
        match wrong {
            Some(wrong) if wrong.selector.is_tile() => ids().collect(),
            Some(wrong) if wrong.is_slope => {
                ids().chain(without_twins(&matching::of_tiles(self.map))).collect()
            }
            _ => without_twins(&matching::of_map(self.map)).collect(),
        }
    }

    /// Those of tilesets, and then those of IntGrid layers.
    fn ids_in_use(&self) -> [IdsInUse<'a>; 2] {
        let [mut pictures, mut values] = [IdsInUse::new(), IdsInUse::new()];
        for layer in &self.map.layers {
            let cells = layer.cells.iter().map(|cell| (cell.tile, cell.id));
            let shown = layer.objects.iter().filter_map(|object| object.shown).map(|it| (it.tile, it.id));
            for (tile, id) in cells.chain(shown) {
                let tile = &self.map.tiles[tile as usize];
                let ids = match tile.value {
                    Some(_) => values.entry(&layer.meta.name),
                    None => pictures.entry(matching::tileset_name(tile)),
                };
                ids.or_default().insert(id);
            }
        }
        [pictures, values]
    }
}

fn without_twins(all: &BTreeSet<Selector>) -> impl Iterator<Item = Selector> {
    let is_twin =
        |it: &Selector| it.kind() == SelectorKind::Has && all.contains(&Selector::property(it.subject()));
    all.iter().filter(move |it| !is_twin(it)).cloned()
}

fn by_name(selector: &Selector, known: &BTreeSet<Selector>) -> Vec<Selector> {
    // A property that no tile has can only mean that of layers or objects.
    let wider = (selector.kind() == SelectorKind::Property).then(|| Selector::has(selector.subject()));
    let mut spellings = [selector].into_iter().chain(&wider);
    spellings.find_map(|it| spelling::find(known, it)).cloned().into_iter().collect()
}

/// Ids count in a tileset where there is one that fits, and else among the values of an IntGrid layer.
fn by_id(selector: &Selector, [pictures, values]: &[IdsInUse; 2]) -> Vec<Selector> {
    let (name, wanted) = (selector.subject(), selector.ids());
    let tilesets = named(pictures, name);
    if !tilesets.is_empty() {
        let hit = tilesets.into_iter().filter(|tileset| wanted.meets(&pictures[tileset]));
        return hit.map(|tileset| Selector::tiles_among(tileset, wanted.clone())).collect();
    }
    let used =
        named(values, name).into_iter().flat_map(|layer| values[layer].iter().map(move |&it| (layer, it)));
    let hit = used.filter(|&(_, value)| wanted.covers(&(value..=value).into()));
    hit.map(|(layer, value)| Selector::layer_value(layer, value)).collect()
}

/// The one that is called `name`, or all if that is empty.
fn named<'a>(in_use: &IdsInUse<'a>, name: &str) -> Vec<&'a str> {
    let names: BTreeSet<_> = in_use.keys().copied().collect();
    let found = spelling::find(&names, &name).map(|found| found.to_string());
    names.into_iter().filter(|it| name.is_empty() || found.as_deref() == Some(it)).collect()
}
