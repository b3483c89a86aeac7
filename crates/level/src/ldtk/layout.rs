//! Which levels to read, and where each one lies.

use std::collections::BTreeSet;

use super::document::{Layout, Level, Project};
use crate::choices;

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    world: Option<&'a str>,
    pub(super) level: &'a Level,
    pub(super) origin: [f64; 2],
}

impl Placed<'_> {
    fn full_name(&self) -> String {
        let name = &self.level.identifier;
        self.world.map_or_else(|| name.clone(), |world| format!("{world}/{name}"))
    }
}

/// Every level, at its place in its world.
pub(super) fn place(project: &Project) -> Vec<Placed<'_>> {
    let own = (None, project.world_layout, &project.levels);
    let worlds = project.worlds.iter().map(|it| (Some(it.identifier.as_str()), it.world_layout, &it.levels));
    let mut placed = Vec::new();
    for (world, layout, levels) in [own].into_iter().chain(worlds) {
        // A linear layout stores no positions: each level starts where the one before it ends.
        let mut end = [0.0; 2];
        for level in levels {
            let origin = match (layout, level.world_x.zip(level.world_y)) {
                (Some(Layout::LinearVertical), _) => [0.0, end[1]],
                (Some(Layout::LinearHorizontal), _) | (_, None) => [end[0], 0.0],
                (Some(Layout::Free | Layout::GridVania) | None, Some((x, y))) => [x.0, y.0],
            };
            end = [origin[0] + level.px_wid.0, origin[1] + level.px_hei.0];
            placed.push(Placed { world, level, origin });
        }
    }
    placed
}

/// The one level of that name, moved to the origin, or else all levels of the world of that name.
pub(super) fn named<'a>(all: &[Placed<'a>], name: &str) -> Option<Vec<Placed<'a>>> {
    let mut known = BTreeSet::from_iter(names(all));
    known.extend(all.iter().map(|placed| placed.level.identifier.clone()));
    let name = choices::find(&known, &name.to_owned())?;
    let levels: Vec<_> =
        all.iter().filter(|it| it.level.identifier == *name || it.full_name() == *name).collect();
    let world: Vec<_> = all.iter().filter(|placed| placed.world == Some(name)).copied().collect();
    match levels.as_slice() {
        [level] => Some(vec![Placed { origin: [0.0; 2], ..**level }]),
        _ => (!world.is_empty()).then_some(world),
    }
}

/// The names to offer: the worlds, then the levels.
pub(super) fn names(all: &[Placed]) -> Vec<String> {
    let mut worlds: Vec<_> = all.iter().filter_map(|placed| placed.world).collect();
    worlds.dedup();
    worlds.into_iter().map(str::to_owned).chain(all.iter().map(Placed::full_name)).collect()
}
