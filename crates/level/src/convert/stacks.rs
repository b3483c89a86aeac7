//! LDtk piles tiles up in one cell. The pile still counts once for each role, and once as a spawn point.

use std::collections::HashMap;

use super::plan::Plans;
use crate::map::{Layer, Map};
use crate::output::level::Role;
use crate::select::decision::Form;

/// Which of a layer's cells stands for its pile, where `None` is the role of a spawn point.
pub(super) struct Stacks(HashMap<([i32; 2], Option<Role>), usize>);

impl Stacks {
    pub(super) fn new(map: &Map, layer: &Layer, plans: &Plans) -> Self {
        // The one that says most about the cell wins, and of equals the one on top.
        let rank = |index: usize| {
            let cell = &layer.cells[index];
            let (take, tile) = (plans.of(cell).first_take, map.tile(cell));
            let asked = take.map(|take| (matches!(take.form, Form::Ramp(_)), !take.merged));
            (asked, tile.value.is_some(), !tile.meta.properties.is_empty(), index)
        };
        let mut chosen = HashMap::new();
        for (index, cell) in layer.cells.iter().enumerate().filter(|_| layer.stacked > 0) {
            let plan = plans.of(cell);
            for role in plan.spawns.then_some(None).into_iter().chain(plan.first_take.map(|it| Some(it.role)))
            {
                let best = chosen.entry((cell.at, role)).or_insert(index);
                *best = std::cmp::max_by_key(*best, index, |&it| rank(it));
            }
        }
        Self(chosen)
    }

    /// Whether the cell of this index is the one that counts at its place.
    pub(super) fn counts(&self, index: usize, at: [i32; 2], role: Option<Role>) -> bool {
        self.0.get(&(at, role)).is_none_or(|&chosen| chosen == index)
    }
}
