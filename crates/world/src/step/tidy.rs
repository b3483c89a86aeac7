//! Keeps neighbours in the world near each other in memory.

use super::pair::Candidates;
use crate::store::SpaceMut;
use crate::util::tasks::Tasks;

/// Fewer movers than this fit the cache in any order.
const WORTH_SORTING: usize = 1000;
/// A body drifts about a cell each time that it strays.
const STRAYINGS_BETWEEN_SORTS: usize = 16;

pub(super) fn tidy(tasks: &Tasks, space: &mut SpaceMut, candidates: &mut Candidates) {
    let SpaceMut { bodies, index } = space;
    bodies.statics.tidy(&bodies.properties, |area| index.fat_boxes.mark_stale_in(area));
    let movers = space.movers.len();
    let disordered = space.newcomers * 4 > movers || candidates.strays >= STRAYINGS_BETWEEN_SORTS * movers;
    if movers >= WORTH_SORTING && disordered {
        space.sort_movers(tasks);
        candidates.strays = 0;
        tasks.count("sorted", movers);
    }
}
