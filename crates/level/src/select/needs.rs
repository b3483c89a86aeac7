//! What it would take for the selector of a clue to get what an import left out.

use std::collections::{BTreeMap, BTreeSet};

use super::clues::Clue;
use super::matching;
use super::selection::Selection;
use crate::base::selector::Selector;
use crate::map::tile::{Shape, Tile};
use crate::map::{Map, Object};
use crate::output::hint::Needs;
use crate::output::level::Role;

/// The needs of each clue's selector. One that would add nothing to the selection has no entry.
pub(super) fn needs(
    map: &Map,
    selection: &Selection,
    clues: &BTreeMap<Selector, Clue>,
) -> BTreeMap<Selector, Needs> {
    let mut tally = Tally { selection, clues, found: BTreeMap::new() };
    let reads_ids = selection.reads_ids();
    for layer in &map.layers {
        let mut seen = BTreeSet::new();
        for cell in layer.cells.iter().filter(|cell| seen.insert((cell.tile, reads_ids.then_some(cell.id)))) {
            let tile = map.tile(cell);
            let mut answers = matching::of_tile(layer, tile);
            answers.extend(matching::of_id(tile, cell.id));
            tally.tile(&answers, tile, None);
        }
        for object in &layer.objects {
            let mut answers = matching::of_object(map, layer, object);
            if let Some((tile, shown)) = map.tile_shown_by(object).zip(object.shown) {
                answers.extend(matching::of_id(tile, shown.id));
                tally.tile(&answers, tile, Some(object));
            } else {
                let polygons = object.geometry.has_outline() && object.geometry.skip_reason().is_some();
                tally.add(&answers, &answers, false, |_, _| Needs { polygons, tile_objects: false });
            }
        }
    }
    tally.found
}

struct Tally<'a> {
    selection: &'a Selection,
    clues: &'a BTreeMap<Selector, Clue>,
    found: BTreeMap<Selector, Needs>,
}

impl Tally<'_> {
    /// A tile in a cell, or the one that `object` shows.
    fn tile(&mut self, answers: &[Selector], tile: &Tile, object: Option<&Object>) {
        let is_ramp = self.selection.slope(answers).is_some();
        let is_turned = object.is_some_and(Object::is_turned);
        let (has_non_box, is_slanted) = (tile.shapes.iter().any(Shape::needs_polygons), tile.is_slanted());
        self.add(answers, answers, is_ramp, |selector, role| {
            let tile_objects = object.is_some() && role == Role::Solid && !selector.is_shapes();
            let gives_shapes = tile_objects || selector.is_shapes();
            let polygons = !is_ramp && (is_turned || if gives_shapes { has_non_box } else { is_slanted });
            Needs { polygons, tile_objects }
        });
        for shape in tile.shapes.iter().filter(|_| !is_ramp) {
            let own = matching::of_shape(tile, shape);
            if !own.is_empty() {
                let needs = Needs { polygons: is_turned || shape.needs_polygons(), tile_objects: false };
                self.add(&own, &[&own, answers].concat(), false, |_, _| needs);
            }
        }
    }

    /// Counts a thing for each of its `own` selectors that could still give it the role of its clue.
    fn add(
        &mut self,
        own: &[Selector],
        answers: &[Selector],
        is_ramp: bool,
        needs: impl Fn(&Selector, Role) -> Needs,
    ) {
        let is_taken = is_ramp || self.selection.spawns(answers);
        let has = self.selection.claim(answers).map(|claim| claim.role).or(is_taken.then_some(Role::Solid));
        for selector in own {
            let Some(&clue) = self.clues.get(selector) else { continue };
            let role = if clue == Clue::Ledge { Role::OneWay } else { Role::Solid };
            if has < Some(role) {
                let (all, more) = (self.found.entry(selector.clone()).or_default(), needs(selector, role));
                all.polygons |= more.polygons;
                all.tile_objects |= more.tile_objects;
            }
        }
    }
}
