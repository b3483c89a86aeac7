//! The rules that find a map's main solids. The plainest evidence wins.

use std::collections::BTreeSet;

use super::keywords::{Meaning, is_solid_flag};
use super::summary::LayerSummary;
use crate::base::selector::Selector;

/// The selectors for what the author plainly meant as solid, or none.
pub(super) fn solids(layers: &[LayerSummary]) -> Picks {
    let by_evidence = [marked, terrain, any_shapes, floors, only_int_grid];
    by_evidence.into_iter().map(|rule| rule(layers)).find(|picked| !picked.is_empty()).unwrap_or_default()
}

pub(super) type Picks = BTreeSet<Selector>;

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
            picks.extend(summary.solid_classes().map(Selector::class));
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
