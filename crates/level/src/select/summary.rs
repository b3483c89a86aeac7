//! What one layer holds, and what it is called.

use super::keywords::{Meaning, is_ledge, is_route, is_solid_flag, meaning};
use super::selection::Extras;
use crate::base::selector::Selector;
use crate::map::metadata::{flags_of, is_true};
use crate::map::tile::Tile;
use crate::map::{Layer, Map, Object};

pub(super) struct LayerSummary<'a> {
    pub(super) layer: &'a Layer,
    pub(super) meaning: Meaning,
    pub(super) tiles: Vec<(&'a Tile, usize)>,
    extras: Extras,
}

impl<'a> LayerSummary<'a> {
    pub(super) fn new(map: &'a Map, layer: &'a Layer, extras: Extras) -> Self {
        let mut properties = layer.meta.lineage().flat_map(|meta| &meta.properties);
        let named = match meaning(&layer.meta.name) {
            Meaning::Unknown => meaning(&layer.meta.class),
            known => known,
        };
        let meaning = match properties.find(|(name, _)| is_solid_flag(name)) {
            Some((_, value)) if is_true(value) => Meaning::Solid,
            Some((_, value)) if value == false || value == "false" => Meaning::Passable,
            _ if named == Meaning::Unknown => {
                layer.aliases.iter().map(|group| meaning(group)).max().unwrap_or(named)
            }
            _ => named,
        };
        let summary = Self { layer, meaning, tiles: map.tiles_of(layer), extras };
        // The lines of `Platform paths` are not ground, and `SemiSolid` marks no solids.
        let is_route = extras.polygons
            && meaning != Meaning::Solid
            && layer.cells.is_empty()
            && is_route(summary.name());
        if is_route || extras.clues && summary.is_ledge() {
            Self { meaning: Meaning::Passable, ..summary }
        } else {
            summary
        }
    }

    pub(super) fn name(&self) -> &'a str {
        &self.layer.meta.name
    }

    /// Its name with those of its groups, which tells it from its namesakes in other groups.
    pub(super) fn path(&self) -> String {
        let mut names: Vec<_> = self.layer.meta.lineage().map(|meta| meta.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    /// Whether it, or a group around it, is called or flagged one-way.
    pub(super) fn is_ledge(&self) -> bool {
        let lineage = self.layer.meta.lineage();
        let names = lineage.clone().flat_map(|meta| [meta.name.as_str(), &meta.class]);
        let is_decoration = meaning(self.name()) == Meaning::Passable && !is_ledge(self.name());
        !is_decoration && names.chain(flags_of(lineage)).any(is_ledge)
    }

    /// The selectors for all of the layer that may be solid. None if that would give no piece.
    pub(super) fn whole(&self) -> Vec<Selector> {
        if self.layer.is_int_grid {
            let has_walls = self.values().any(|(_, meaning)| meaning == Meaning::Wall);
            let is_open = |meaning| meaning == Meaning::Passable || meaning == Meaning::Floor && has_walls;
            let solid = self.values().filter(|&(_, meaning)| !is_open(meaning));
            solid.map(|(value, _)| Selector::layer_value(self.name(), value)).collect()
        } else if self.tiles.is_empty() && self.drawn().next().is_none() {
            Vec::new()
        } else {
            vec![Selector::layer(self.name())]
        }
    }

    /// The IntGrid values in use, each judged by its name or else by its group's.
    pub(super) fn values(&self) -> impl Iterator<Item = (u32, Meaning)> {
        self.tiles.iter().filter_map(|(tile, _)| {
            let names = [tile.meta.class.as_str()].into_iter().chain(tile.meta.flags());
            let known = names.map(|name| self.judge(name)).find(|&meaning| meaning != Meaning::Unknown);
            Some((tile.value?, known.unwrap_or(Meaning::Unknown)))
        })
    }

    /// The classes of its tiles and drawn objects that say "solid".
    pub(super) fn solid_classes(&self) -> impl Iterator<Item = &str> {
        let metadata = self.tiles.iter().map(|(tile, _)| &tile.meta).chain(self.drawn().map(|it| &it.meta));
        metadata.map(|meta| meta.class.as_str()).filter(|class| self.judge(class) == Meaning::Solid)
    }

    fn judge(&self, name: &str) -> Meaning {
        if self.extras.clues && is_ledge(name) { Meaning::Passable } else { meaning(name) }
    }

    /// Its objects that give pieces, other than tile objects.
    fn drawn(&self) -> impl Iterator<Item = &Object> {
        self.layer.objects.iter().filter(|Object { shown, geometry, .. }| {
            geometry.skip_reason().is_none()
                || self.extras.polygons && shown.is_none() && geometry.has_outline()
        })
    }

    fn cells_where(&self, test: impl Fn(&Tile) -> bool) -> usize {
        self.tiles.iter().filter(|(tile, _)| test(tile)).map(|(_, count)| count).sum()
    }

    /// How many of its cells have collision shapes that give pieces.
    pub(super) fn shaped_cells(&self) -> usize {
        self.cells_where(if self.extras.polygons { Tile::has_outlines } else { Tile::has_boxes })
    }

    /// Slanted tiles give their shapes either way, so they do not vote.
    pub(super) fn is_mostly_shaped(&self) -> bool {
        let slanted = if self.extras.polygons { self.cells_where(Tile::is_slanted) } else { 0 };
        2 * (self.shaped_cells() - slanted) > self.layer.cells.len() - slanted
    }

    pub(super) fn is_shaped_terrain(&self) -> bool {
        let is_all_shaped = !self.tiles.is_empty() && self.shaped_cells() == self.layer.cells.len();
        self.meaning >= Meaning::Terrain && (self.is_mostly_shaped() || is_all_shaped)
    }

    /// Ground that leaves no room to move is the floor of a game seen from above.
    pub(super) fn is_backdrop(&self) -> bool {
        !self.layer.is_int_grid && 10 * self.layer.filled() as u64 > self.layer.capacity.saturating_mul(9)
    }
}
