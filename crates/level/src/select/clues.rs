//! Signs of collision beside a map's main solids: ledges, objects, and layers that the rules passed over.

use std::collections::BTreeMap;

use super::keywords::{Meaning, is_ledge, is_loose, is_plainly_solid, is_slope, is_solid_flag, meaning};
use super::summary::LayerSummary;
use crate::base::selector::Selector;
use crate::map::geometry::ShapeKind;
use crate::map::metadata::{Metadata, flags_of};
use crate::map::tile::Tile;
use crate::map::{Map, Object};

/// What a selector's tiles and objects look like. Of two clues to one selector, the later kind counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    MaybeSolid,
    /// Called a slope, with no shape to say which.
    Slope,
    Solid,
    Ledge,
}

pub(super) fn clues(map: &Map, layers: &[LayerSummary]) -> BTreeMap<Selector, Clue> {
    let has_collision_layer = layers.iter().any(|summary| summary.meaning == Meaning::Solid);
    let mut finder = Finder { map, has_collision_layer, found: BTreeMap::new() };
    for summary in layers {
        if summary.is_ledge() {
            finder.ledge_layer(summary);
        } else if summary.meaning != Meaning::Passable {
            finder.layer(summary);
            summary.tiles.iter().for_each(|(tile, _)| finder.tile(tile));
            with_outlines(summary).for_each(|object| finder.object(object));
        }
    }
    finder.platform_lines(layers);
    finder.found
}

fn with_outlines<'a>(summary: &LayerSummary<'a>) -> impl Iterator<Item = &'a Object> + use<'a> {
    summary.layer.objects.iter().filter(|object| object.geometry.has_outline())
}

struct Finder<'a> {
    map: &'a Map,
    has_collision_layer: bool,
    found: BTreeMap<Selector, Clue>,
}

impl Finder<'_> {
    fn add(&mut self, selector: Selector, clue: Clue) {
        let known = self.found.entry(selector).or_insert(clue);
        *known = clue.max(*known);
    }

    fn ledge_layer(&mut self, summary: &LayerSummary) {
        if summary.is_mostly_shaped() {
            self.add(Selector::shapes_of(summary.path()), Clue::Ledge);
        } else if !summary.tiles.is_empty() || with_outlines(summary).next().is_some() {
            self.add(Selector::layer(summary.path()), Clue::Ledge);
        }
    }

    fn layer(&mut self, summary: &LayerSummary) {
        let name = summary.name();
        let is_named_solid = summary.meaning >= Meaning::Terrain || is_slope(name);
        let has_shaped_props = with_outlines(summary).any(|object| {
            self.map.tile_shown_by(object).is_some_and(Tile::has_outlines) && !is_loose_object(object)
        });
        if summary.layer.is_int_grid {
            summary.whole().into_iter().for_each(|selector| self.add(selector, Clue::MaybeSolid));
        } else if is_named_solid && with_outlines(summary).any(|object| !is_loose_object(object)) {
            // Where there is a collision layer, shapes that are drawn elsewhere may only be decoration.
            let is_sure =
                !self.has_collision_layer || summary.meaning == Meaning::Solid || is_plainly_solid(name);
            self.add(Selector::layer(name), if is_sure { Clue::Solid } else { Clue::MaybeSolid });
        } else if has_shaped_props && !is_loose(name) {
            let is_sure = !self.has_collision_layer && !with_outlines(summary).any(is_loose_object);
            self.add(Selector::shapes_of(name), if is_sure { Clue::Solid } else { Clue::MaybeSolid });
        } else if summary.tiles.iter().any(|(tile, _)| tile.has_outlines()) {
            self.add(Selector::shapes_of(name), if is_slope(name) { Clue::Solid } else { Clue::MaybeSolid });
        } else if is_slope(name) && !summary.tiles.is_empty() {
            self.add(Selector::layer(name), Clue::Slope);
        } else if summary.meaning >= Meaning::Floor {
            summary.whole().into_iter().for_each(|selector| self.add(selector, Clue::MaybeSolid));
        }
    }

    fn tile(&mut self, tile: &Tile) {
        self.ledge_marks(&tile.meta, Selector::property);
        tile.shapes.iter().for_each(|shape| self.ledge_marks(&shape.meta, Selector::property));
        for flag in tile.meta.flags().filter(|flag| is_slope(flag) && !tile.is_slanted()) {
            self.add(Selector::property(flag), Clue::Slope);
        }
        let class = &tile.meta.class;
        if is_slope(class) && !tile.is_slanted() {
            self.add(Selector::class(class), Clue::Slope);
        } else if meaning(class) >= Meaning::Terrain && tile.value.is_none() {
            self.add(Selector::class(class), Clue::MaybeSolid);
        }
    }

    fn object(&mut self, object: &Object) {
        let meta = &*object.meta;
        self.ledge_marks(meta, Selector::has);
        for shape in self.map.tile_shown_by(object).iter().flat_map(|tile| &tile.shapes) {
            self.ledge_marks(&shape.meta, Selector::has);
        }
        if is_loose_object(object) {
            return;
        }
        for flag in flags_of(meta.lineage()).filter(|flag| is_solid_flag(flag)) {
            self.add(Selector::has(flag), Clue::Solid);
        }
        let (word, selector) = match meta.class.as_str() {
            "" => (meta.name.as_str(), Selector::name(&meta.name)),
            class => (class, Selector::class(class)),
        };
        if is_plainly_solid(word) {
            self.add(selector, Clue::Solid);
        } else if meaning(word) >= Meaning::Terrain {
            self.add(selector, Clue::MaybeSolid);
        }
    }

    fn ledge_marks<'a>(&mut self, meta: &'a Metadata, of_flag: impl Fn(&'a str) -> Selector) {
        if is_ledge(&meta.class) {
            self.add(Selector::class(&meta.class), Clue::Ledge);
        } else if is_ledge(&meta.name) {
            self.add(Selector::name(&meta.name), Clue::Ledge);
        }
        for flag in flags_of(meta.lineage()).filter(|flag| is_ledge(flag)) {
            self.add(of_flag(flag), Clue::Ledge);
        }
    }

    /// A platform that is only a line is one to jump through.
    fn platform_lines(&mut self, layers: &[LayerSummary]) {
        let mut all_are_lines = BTreeMap::new();
        for summary in layers {
            let tiles = summary.tiles.iter().map(|(tile, _)| (&tile.meta.class, false));
            let is_line = |it: &Object| {
                it.geometry.kind == Some(ShapeKind::Polyline) && summary.meaning != Meaning::Passable
            };
            let objects = summary.layer.objects.iter().map(|it| (&it.meta.class, is_line(it)));
            for (class, is_line) in
                tiles.chain(objects).filter(|(class, _)| class.eq_ignore_ascii_case("platform"))
            {
                *all_are_lines.entry(class).or_insert(true) &= is_line;
            }
        }
        for (class, _) in all_are_lines.into_iter().filter(|&(_, all)| all) {
            self.add(Selector::class(class), Clue::Ledge);
        }
    }
}

fn is_loose_object(object: &Object) -> bool {
    is_loose(&object.meta.class) || is_loose(&object.meta.name)
}
