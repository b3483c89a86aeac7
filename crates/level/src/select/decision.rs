//! What becomes of one tile or object, whichever selectors select it.

use super::matching;
use super::selection::{Claim, Selection};
use crate::base::selector::Selector;
use crate::map::tile::Tile;
use crate::map::{Layer, Map, Object};
use crate::output::level::Role;

pub(crate) struct Decision {
    pub(crate) spawns: bool,
    pub(crate) takes: Vec<Take>,
    /// It is a tile object among plain solids, and so most likely decoration.
    pub(crate) is_scenery: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Take {
    pub(crate) form: Form,
    pub(crate) role: Role,
    pub(crate) merged: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// A tile's cell, or an object's own outline.
    Whole,
    /// As much of that as lies under a line between two heights.
    Ramp([f64; 2]),
    /// One of its tile's collision shapes, which may have been selected by its own class or property.
    Shape { index: usize, singled_out: bool },
}

impl Claim {
    fn take(self, form: Form) -> Take {
        Take { form, role: self.role, merged: self.merged }
    }
}

impl Selection {
    pub(crate) fn decide_tile(&self, layer: &Layer, tile: &Tile, id: u32) -> Decision {
        let mut answers = matching::of_tile(layer, tile);
        answers.extend(matching::of_id(tile, id));
        self.decide(&answers, self.claim(&answers), Some(tile))
    }

    pub(crate) fn decide_object(&self, map: &Map, layer: &Layer, object: &Object) -> Decision {
        let tile = map.tile_shown_by(object);
        let mut answers = matching::of_object(map, layer, object);
        answers.extend(tile.zip(object.shown).and_then(|(tile, shown)| matching::of_id(tile, shown.id)));
        let (Some(tile), Some(mut claim)) = (tile, self.claim(&answers)) else {
            return self.decide(&answers, self.claim(&answers), tile);
        };
        // Singled out by another flag, a tile object is a coin, a lift or a crate.
        let is_plain_solid = claim.whole && claim.role == Role::Solid && claim.merged;
        if !self.extras.tile_objects {
            claim.whole &= !is_plain_solid;
        } else if claim.role != Role::Sensor && tile.has_outlines() {
            (claim.whole, claim.shapes) = (false, true);
        }
        let decision = self.decide(&answers, Some(claim), Some(tile));
        Decision { is_scenery: is_plain_solid && decision.takes.is_empty(), ..decision }
    }

    fn decide(&self, answers: &[Selector], claim: Option<Claim>, tile: Option<&Tile>) -> Decision {
        let spawns = self.spawns(answers);
        let takes = match (self.slope(answers), tile) {
            (Some(heights), Some(_)) => {
                let solid = Claim { role: Role::Solid, merged: true, whole: true, shapes: false };
                Vec::from_iter(claim.or((!spawns).then_some(solid)).map(|it| it.take(Form::Ramp(heights))))
            }
            (None, Some(tile)) if !tile.shapes.is_empty() => self.cell_or_shapes(answers, claim, tile),
            _ => Vec::from_iter(claim.filter(|it| it.whole).map(|it| it.take(Form::Whole))),
        };
        Decision { spawns, takes, is_scenery: false }
    }

    fn cell_or_shapes(&self, answers: &[Selector], mut claim: Option<Claim>, tile: &Tile) -> Vec<Take> {
        let own_claims: Vec<_> =
            tile.shapes.iter().map(|it| self.claim(&matching::of_shape(tile, it))).collect();
        if let Some(claim) = claim.as_mut().filter(|claim| claim.whole) {
            let buries_ledge =
                claim.role == Role::Solid && own_claims.iter().flatten().any(|own| own.role == Role::OneWay);
            let is_shaped_ground = claim.role == Role::OneWay
                && self.solid.iter().any(|selector| selector.is_shapes() && selector.selects(answers));
            if buries_ledge || self.extras.polygons && (tile.is_slanted() || is_shaped_ground) {
                (claim.whole, claim.shapes) = (false, true);
            }
        }
        let whole = claim.filter(|claim| claim.whole).map(|claim| claim.take(Form::Whole));
        let shapes = own_claims.into_iter().enumerate().filter_map(|(index, own)| {
            let of_tile = claim.filter(|claim| claim.shapes);
            let own = own.filter(|own| of_tile.is_none_or(|of_tile| own.role >= of_tile.role));
            Some(own.or(of_tile)?.take(Form::Shape { index, singled_out: own.is_some() }))
        });
        whole.into_iter().chain(shapes).collect()
    }
}
