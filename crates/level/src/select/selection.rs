//! What becomes of something that several selectors select.

use crate::base::selector::Selector;
use crate::output::level::Role;

/// The selectors of an import, by what they ask for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) solid: Vec<Selector>,
    pub(crate) one_way: Vec<Selector>,
    pub(crate) sensor: Vec<Selector>,
    pub(crate) spawn: Vec<Selector>,
    pub(crate) unmerged: Vec<Selector>,
}

/// What to make of one tile or object.
#[derive(Clone, Copy)]
pub(crate) struct Decision {
    pub(crate) spawns: bool,
    pub(crate) boxes: Option<Boxes>,
}

#[derive(Clone, Copy)]
pub(crate) struct Boxes {
    pub(crate) role: Role,
    pub(crate) merged: bool,
    /// Whether a tile gives its whole cell.
    pub(crate) cell: bool,
    /// Whether a tile gives its collision shapes.
    pub(crate) shapes: bool,
}

impl Selection {
    pub(crate) fn selectors_mut(&mut self) -> impl Iterator<Item = &mut Selector> {
        let Self { solid, one_way, sensor, spawn, unmerged } = self;
        [solid, one_way, sensor, spawn, unmerged].into_iter().flatten()
    }

    /// Decides by the selectors that something answers to.
    pub(crate) fn decide(&self, answers_to: &[Selector]) -> Decision {
        let selects = |list: &[Selector]| list.iter().any(|selector| answers_to.contains(selector));
        let spawns = selects(&self.spawn);
        // A spawn point on a solid layer would otherwise wall in whatever is spawned there.
        let solid = if spawns { &[] } else { self.solid.as_slice() };
        let by_precedence = [
            (Role::Sensor, self.sensor.as_slice()),
            (Role::OneWay, &self.one_way),
            (Role::Solid, solid),
            (Role::Solid, &self.unmerged),
        ];
        let boxes = by_precedence.into_iter().find(|(_, list)| selects(list)).map(|(role, list)| {
            let mut hits = list.iter().filter(|selector| answers_to.contains(selector));
            Boxes {
                role,
                merged: !selects(&self.unmerged),
                cell: hits.clone().any(|selector| !selector.is_shapes()),
                shapes: hits.any(Selector::is_shapes),
            }
        });
        Decision { spawns, boxes }
    }
}
