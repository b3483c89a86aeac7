//! Picking what the user did not select, and telling what that leaves out.

use std::collections::{BTreeMap, BTreeSet};

use super::clues::{Clue, clues};
use super::keywords::Meaning;
use super::matching;
use super::needs::needs;
use super::rules::{self, Picks};
use super::selection::Selection;
use super::summary::LayerSummary;
use crate::base::selector::Selector;
use crate::map::Map;
use crate::output::hint::Hint;
use crate::output::level::Role;

#[derive(Default)]
pub(crate) struct Picked {
    pub(crate) solid: Vec<Selector>,
    pub(crate) one_way: Vec<Selector>,
    pub(crate) hints: Vec<Hint>,
}

/// Adds solids to a selection that has none and, if it asks for that, ledges to one that has none.
pub(crate) fn pick(map: &Map, selection: &mut Selection) -> Picked {
    let picks_solids = selection.solid.is_empty();
    let picks_ledges = selection.extras.clues && selection.one_way.is_empty();
    let mut picked = Picked::default();
    if !picks_solids && !picks_ledges {
        return picked;
    }
    let layers: Vec<_> = map.layers.iter().map(|it| LayerSummary::new(map, it, selection.extras)).collect();
    let mut clues = clues(map, &layers);
    if picks_ledges {
        picked.one_way = of_kind(&clues, Clue::Ledge).filter(|it| !selection.solid.contains(it)).collect();
        selection.one_way.clone_from(&picked.one_way);
    }
    if picks_solids {
        let mut solids = rules::solids(&layers);
        if selection.extras.clues {
            spare_passable_shapes(&mut solids, &layers);
            selection.solid = solids.iter().cloned().collect();
            let Outcome { left, .. } = Outcome::of(map, selection);
            solids.extend(of_kind(&clues, Clue::Solid).filter(|selector| left.contains(selector)));
        }
        picked.solid = solids.into_iter().collect();
        selection.solid.clone_from(&picked.solid);

        clues.retain(|_, &mut clue| clue != Clue::Slope || selection.slopes.is_empty());
        picked.hints.extend(unnamed_values(map, &layers, selection));
        picked.hints.extend(left_out(map, selection, clues));
    }
    picked
}

fn of_kind(clues: &BTreeMap<Selector, Clue>, kind: Clue) -> impl Iterator<Item = Selector> {
    clues.iter().filter(move |&(_, &clue)| clue == kind).map(|(selector, _)| selector.clone())
}

/// Coins and ladders have collision shapes too, and a bare `shapes` would make them solid.
fn spare_passable_shapes(solids: &mut Picks, layers: &[LayerSummary]) {
    let shaped = layers.iter().filter(|summary| summary.shaped_cells() > 0);
    let (passable, others): (Vec<_>, Vec<_>) =
        shaped.partition(|summary| summary.meaning == Meaning::Passable);
    if passable.iter().any(|summary| !summary.is_ledge()) && solids.remove(&Selector::shapes()) {
        solids.extend(others.iter().map(|summary| Selector::shapes_of(summary.name())));
    }
}

/// The selectors of a map, by the roles that a selection gives the things that answer to them.
#[derive(Default)]
struct Outcome {
    /// Some of it is taken, in any role.
    taken: BTreeSet<Selector>,
    /// Some of it is taken as something other than a solid.
    set_apart: BTreeSet<Selector>,
    /// Some of it is not taken.
    left: BTreeSet<Selector>,
}

impl Outcome {
    fn of(map: &Map, selection: &Selection) -> Self {
        let mut outcome = Self::default();
        for answers in matching::of_each(map) {
            let role = selection.claim(&answers).map(|claim| claim.role);
            if selection.spawns(&answers) || role.is_some_and(|role| role != Role::Solid) {
                outcome.set_apart.extend(answers.iter().cloned());
                outcome.taken.extend(answers);
            } else if role.is_some() {
                outcome.taken.extend(answers);
            } else {
                outcome.left.extend(answers);
            }
        }
        outcome
    }
}

fn left_out(map: &Map, selection: &Selection, clues: BTreeMap<Selector, Clue>) -> Vec<Hint> {
    let (outcome, needs) = (Outcome::of(map, selection), needs(map, selection, &clues));
    let hint = |(selector, clue)| match clue {
        Clue::Ledge => {
            let &needs = needs.get(&selector)?;
            (!outcome.set_apart.contains(&selector)).then_some(Hint::Ledge(selector, needs))
        }
        Clue::Slope => Some(Hint::Slope(selector)),
        Clue::Solid | Clue::MaybeSolid => {
            let &needs = needs.get(&selector)?;
            (!outcome.taken.contains(&selector)).then_some(Hint::Solid(selector, needs))
        }
    };
    clues.into_iter().filter_map(hint).collect()
}

fn unnamed_values(map: &Map, layers: &[LayerSummary], selection: &Selection) -> Option<Hint> {
    let mut values = layers.iter().filter(|summary| summary.layer.is_int_grid).flat_map(LayerSummary::whole);
    (map.lacks_definitions && values.any(|value| selection.solid.contains(&value)))
        .then_some(Hint::UnnamedValues)
}
