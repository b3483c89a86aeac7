//! Keeps neighbours in the world near each other in memory.

use std::sync::Arc;

use super::pair::Candidates;
use crate::crew::Crew;
use crate::store::Bodies;

/// Fewer movers than this fit the cache in any order.
const WORTH_SORTING: usize = 1000;
/// Bodies drift about a cell between rebuilds of the grid.
const REBUILDS_BETWEEN_SORTS: usize = 32;

pub(super) fn tidy(crew: &Crew, bodies: &mut Bodies, candidates: &mut Candidates) {
    if let Some(statics) = Arc::get_mut(&mut bodies.statics) {
        statics.grid.tidy();
    }
    let movers = bodies.movers.len();
    let disordered = bodies.newcomers * 4 > movers || candidates.rebuilds >= REBUILDS_BETWEEN_SORTS;
    if movers >= WORTH_SORTING && disordered {
        bodies.sort_movers();
        candidates.rebuilds = 0;
        crew.count("sorted", movers);
    }
}
