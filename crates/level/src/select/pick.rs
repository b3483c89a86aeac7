//! Picking the solids when none are selected. The plainest evidence wins.

use std::collections::BTreeSet;

use super::keywords::{Meaning, is_solid_flag, meaning};
use crate::base::selector::Selector;
use crate::map::metadata::is_true;
use crate::map::{Layer, Map, Tile};

/// The selectors for what the author plainly meant as solid, or none.
pub(crate) fn pick(map: &Map) -> Vec<Selector> {
    let layers: Vec<_> = map.layers.iter().map(|layer| LayerSummary::new(map, layer)).collect();
    let by_evidence = [marked, terrain, any_shapes, floors, only_int_grid];
    let mut picks = by_evidence.into_iter().map(|rule| rule(&layers));
    picks.find(|picked| !picked.is_empty()).unwrap_or_default().into_iter().collect()
}

type Picks = BTreeSet<Selector>;

/// What is called or flagged solid in so many words.
fn marked(layers: &[LayerSummary]) -> Picks {
    let mut picks = Picks::new();
    for summary in layers {
        let pictures = summary.tiles.iter().filter(|(tile, _)| tile.value.is_none());
        let flags = pictures.flat_map(|(tile, _)| tile.meta.flags());
        picks.extend(flags.filter(|flag| is_solid_flag(flag)).map(Selector::property));
        if summary.meaning == Meaning::Solid {
            picks.extend(summary.whole());
        } else if !summary.layer.is_int_grid {
            let classes = summary.classes().filter(|class| meaning(class) == Meaning::Solid);
            picks.extend(classes.map(Selector::class));
        }
    }
    // Rectangles drawn by hand often only add to tiles that carry their own shapes.
    let is_marked = |summary: &LayerSummary| summary.meaning == Meaning::Solid;
    let has_drawn = layers.iter().any(|summary| is_marked(summary) && summary.tiles.is_empty());
    let has_painted = layers.iter().any(|summary| is_marked(summary) && !summary.tiles.is_empty());
    if has_drawn && !has_painted && layers.iter().any(LayerSummary::is_shaped_terrain) {
        picks.insert(Selector::shapes());
    }
    picks
}

/// Layers named for walls, platforms or ground, by their tiles' shapes where most have some.
fn terrain(layers: &[LayerSummary]) -> Picks {
    let mut picks = Picks::new();
    for summary in layers {
        let has_solid_values = summary.values().any(|(_, meaning)| meaning >= Meaning::Terrain);
        if summary.is_shaped_terrain() {
            picks.insert(Selector::shapes());
        } else if summary.meaning >= Meaning::Terrain && !summary.is_backdrop()
            || summary.meaning != Meaning::Passable && has_solid_values
        {
            picks.extend(summary.whole());
        }
    }
    picks
}

fn any_shapes(layers: &[LayerSummary]) -> Picks {
    let mut candidates = layers.iter().filter(|summary| summary.meaning != Meaning::Passable);
    candidates.any(|summary| summary.shaped_cells() > 0).then(Selector::shapes).into_iter().collect()
}

fn floors(layers: &[LayerSummary]) -> Picks {
    let floors = layers.iter().filter(|summary| summary.meaning == Meaning::Floor && !summary.is_backdrop());
    floors.flat_map(LayerSummary::whole).collect()
}

/// An LDtk project with one IntGrid layer keeps its collisions there.
fn only_int_grid(layers: &[LayerSummary]) -> Picks {
    let grids =
        layers.iter().filter(|summary| summary.layer.is_int_grid && summary.meaning != Meaning::Passable);
    let names: BTreeSet<_> = grids.clone().map(|summary| &summary.layer.meta.name).collect();
    grids.filter(|_| names.len() == 1).flat_map(LayerSummary::whole).collect()
}

/// What one layer holds, and what it is called.
struct LayerSummary<'a> {
    layer: &'a Layer,
    meaning: Meaning,
    tiles: Vec<(&'a Tile, usize)>,
}

impl<'a> LayerSummary<'a> {
    fn new(map: &'a Map, layer: &'a Layer) -> Self {
        let flag = layer.meta.properties.iter().find(|(name, _)| is_solid_flag(name));
        let named = match meaning(&layer.meta.name) {
            Meaning::Unknown => meaning(&layer.meta.class),
            known => known,
        };
        let meaning = match flag {
            Some((_, value)) if is_true(value) => Meaning::Solid,
            Some((_, value)) if value == false || value == "false" => Meaning::Passable,
            _ if named == Meaning::Unknown => {
                layer.aliases.iter().map(|group| meaning(group)).max().unwrap_or(named)
            }
            _ => named,
        };
        Self { layer, meaning, tiles: map.tiles_of(layer) }
    }

    /// The selectors for all of the layer that may be solid. None if that would give no box.
    fn whole(&self) -> Vec<Selector> {
        let name = &self.layer.meta.name;
        if self.layer.is_int_grid {
            let has_walls = self.values().any(|(_, meaning)| meaning == Meaning::Wall);
            let is_open = |meaning| meaning == Meaning::Passable || meaning == Meaning::Floor && has_walls;
            let solid = self.values().filter(|&(_, meaning)| !is_open(meaning));
            solid.map(|(value, _)| Selector::layer_value(name, value)).collect()
        } else if self.tiles.is_empty()
            && self.layer.objects.iter().all(|it| it.geometry.skip_reason().is_some())
        {
            Vec::new()
        } else {
            vec![Selector::layer(name)]
        }
    }

    /// The IntGrid values in use, each judged by its name or else by its group's.
    fn values(&self) -> impl Iterator<Item = (u32, Meaning)> {
        self.tiles.iter().filter_map(|(tile, _)| {
            let names = [tile.meta.class.as_str()].into_iter().chain(tile.meta.flags());
            let known = names.map(meaning).find(|&meaning| meaning != Meaning::Unknown);
            Some((tile.value?, known.unwrap_or(Meaning::Unknown)))
        })
    }

    /// The classes of its tiles and its rectangles.
    fn classes(&self) -> impl Iterator<Item = &str> {
        let rectangles = self.layer.objects.iter().filter(|object| object.geometry.skip_reason().is_none());
        let metadata = self.tiles.iter().map(|(tile, _)| &tile.meta).chain(rectangles.map(|it| &it.meta));
        metadata.map(|meta| meta.class.as_str())
    }

    fn shaped_cells(&self) -> usize {
        self.tiles.iter().filter(|(tile, _)| tile.has_boxes()).map(|(_, count)| count).sum()
    }

    fn is_shaped_terrain(&self) -> bool {
        self.meaning >= Meaning::Terrain && 2 * self.shaped_cells() > self.layer.cells.len()
    }

    /// Ground that leaves no room to move is the floor of a game seen from above.
    fn is_backdrop(&self) -> bool {
        !self.layer.is_int_grid && 10 * self.layer.cells.len() as u64 > 9 * self.layer.capacity
    }
}
