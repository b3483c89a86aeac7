//! Keeps neighbours in the world near each other in memory.

use std::sync::Arc;

use super::pair::Candidates;
use crate::store::SpaceMut;
use crate::util::tasks::Tasks;

/// Fewer movers than this fit the cache in any order.
const WORTH_SORTING: usize = 1000;
/// A body drifts about a cell each time that it strays.
const STRAYINGS_BETWEEN_SORTS: usize = 16;

pub(super) fn tidy(tasks: &Tasks, space: &mut SpaceMut, candidates: &mut Candidates) {
    // Asking first spares a copy of statics that a checkpoint shares.
    if !space.statics.grid.is_tidy() {
        Arc::make_mut(&mut space.statics).grid.tidy();
    }
    let movers = space.movers.len();
    let disordered = space.newcomers * 4 > movers || candidates.strays >= STRAYINGS_BETWEEN_SORTS * movers;
    if movers >= WORTH_SORTING && disordered {
        space.sort_movers(tasks);
        candidates.strays = 0;
        tasks.count("sorted", movers);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{Body, Kind, World};

    #[test]
    fn shared_statics_are_tidied_and_copied_only_for_that() {
        let mut world = World::builder().build().unwrap();
        let mut wall = Body::dynamic([0, 0], [1, 1]);
        wall.kind = Kind::Static;
        world.spawn(wall).unwrap();
        for was_tidy in [false, true] {
            let shared = Arc::clone(&world.state.bodies.statics);
            assert_eq!(shared.grid.is_tidy(), was_tidy);
            world.step();
            assert_eq!(Arc::ptr_eq(&shared, &world.state.bodies.statics), was_tidy);
        }
    }
}
