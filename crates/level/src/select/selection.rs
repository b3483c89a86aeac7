//! What an import asks for.

use crate::base::selector::Selector;
use crate::base::tile_slope::TileSlope;
use crate::output::level::Role;

/// The selectors of an import, by what they ask for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) solid: Vec<Selector>,
    pub(crate) one_way: Vec<Selector>,
    pub(crate) sensor: Vec<Selector>,
    pub(crate) spawn: Vec<Selector>,
    pub(crate) unmerged: Vec<Selector>,
    pub(crate) slopes: Vec<TileSlope>,
    pub(crate) extras: Extras,
}

/// What an import takes only when asked to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    pub(crate) polygons: bool,
    pub(crate) tile_objects: bool,
    pub(crate) grid: bool,
    /// The pick also follows the sure clues.
    pub(crate) clues: bool,
}

/// What the selectors of one role ask of a tile, an object or a collision shape.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) role: Role,
    pub(super) merged: bool,
    /// Whether they ask for its whole cell or outline.
    pub(super) whole: bool,
    /// Whether they ask for its collision shapes.
    pub(super) shapes: bool,
}

fn any_selects(selectors: &[Selector], answers: &[Selector]) -> bool {
    selectors.iter().any(|selector| selector.selects(answers))
}

impl Selection {
    pub(crate) fn lists_mut(&mut self) -> [&mut Vec<Selector>; 5] {
        [&mut self.solid, &mut self.one_way, &mut self.sensor, &mut self.spawn, &mut self.unmerged]
    }

    fn lists(&self) -> [&Vec<Selector>; 5] {
        [&self.solid, &self.one_way, &self.sensor, &self.spawn, &self.unmerged]
    }

    pub(crate) fn has_roles(&self) -> bool {
        self.lists().iter().any(|list| !list.is_empty())
    }

    /// Adds the selectors of `later`, whose slopes then win.
    pub(crate) fn extend(&mut self, mut later: Self) {
        self.lists_mut().into_iter().zip(later.lists_mut()).for_each(|(own, more)| own.append(more));
        self.slopes.append(&mut later.slopes);
    }

    /// Whether a tile's id can decide what becomes of it.
    pub(crate) fn reads_ids(&self) -> bool {
        self.lists()
            .into_iter()
            .flatten()
            .chain(self.slopes.iter().map(|it| &it.selector))
            .any(Selector::is_tile)
    }

    pub(crate) fn asks_for_ground(&self) -> bool {
        !(self.solid.is_empty()
            && self.one_way.is_empty()
            && self.unmerged.is_empty()
            && self.slopes.is_empty())
    }

    pub(super) fn spawns(&self, answers: &[Selector]) -> bool {
        any_selects(&self.spawn, answers)
    }

    /// The heights of the last slope that selects something.
    pub(super) fn slope(&self, answers: &[Selector]) -> Option<[f64; 2]> {
        self.slopes.iter().rfind(|slope| slope.selector.selects(answers)).map(|slope| slope.heights)
    }

    /// The strongest claim on something that answers to these selectors.
    pub(super) fn claim(&self, answers: &[Selector]) -> Option<Claim> {
        // A spawn point on a solid layer would otherwise wall in whatever is spawned there.
        let solid = if self.spawns(answers) { &[] } else { self.solid.as_slice() };
        let by_precedence = [
            (Role::Sensor, self.sensor.as_slice()),
            (Role::OneWay, &self.one_way),
            (Role::Solid, solid),
            (Role::Solid, &self.unmerged),
        ];
        let (role, list) = by_precedence.into_iter().find(|(_, list)| any_selects(list, answers))?;
        let mut hits = list.iter().filter(|selector| selector.selects(answers));
        Some(Claim {
            role,
            merged: !any_selects(&self.unmerged, answers),
            whole: hits.clone().any(|selector| !selector.is_shapes()),
            shapes: hits.any(Selector::is_shapes),
        })
    }
}
