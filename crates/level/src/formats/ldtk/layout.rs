//! Which levels to read, and where each one lies.

use std::collections::BTreeSet;

use jostle::DVec2;

use super::document::{Layout, Level, Project};
use crate::base::spelling;
use crate::formats::number::pair;

#[derive(Clone, Copy)]
pub(super) struct PlacedLevel<'a> {
    world: Option<&'a str>,
    pub(super) level: &'a Level,
    pub(super) origin: DVec2,
}

impl PlacedLevel<'_> {
    fn full_name(&self) -> String {
        let name = &self.level.identifier;
        self.world.map_or_else(|| name.clone(), |world| format!("{world}/{name}"))
    }
}

/// Every level, at its place in its world.
pub(super) fn place(project: &Project) -> Vec<PlacedLevel<'_>> {
    let own = (None, project.world_layout, &project.levels);
    let worlds = project.worlds.iter().map(|it| (Some(it.identifier.as_str()), it.world_layout, &it.levels));
    let mut placed = Vec::new();
    for (world, layout, levels) in [own].into_iter().chain(worlds) {
        // A linear layout stores no positions: each level starts where the one before it ends.
        let mut end = DVec2::ZERO;
        for level in levels {
            let origin = match (layout, level.world_x.zip(level.world_y)) {
                (Some(Layout::LinearVertical), _) => end.with_x(0.0),
                (Some(Layout::LinearHorizontal), _) | (_, None) => end.with_y(0.0),
                (Some(Layout::Free | Layout::GridVania) | None, Some((x, y))) => pair([x, y]),
            };
            end = origin + pair([level.px_wid, level.px_hei]);
            placed.push(PlacedLevel { world, level, origin });
        }
    }
    placed
}

/// The one level of that name, moved to the origin, or else all levels of the world of that name.
pub(super) fn named<'a>(all: &[PlacedLevel<'a>], name: &str) -> Option<Vec<PlacedLevel<'a>>> {
    let mut known = BTreeSet::from_iter(names(all));
    known.extend(all.iter().map(|placed| placed.level.identifier.clone()));
    let name = spelling::find(&known, &name.to_owned())?;
    let levels: Vec<_> =
        all.iter().filter(|it| it.level.identifier == *name || it.full_name() == *name).collect();
    let world: Vec<_> = all.iter().filter(|placed| placed.world == Some(name)).copied().collect();
    match levels.as_slice() {
        [level] => Some(vec![PlacedLevel { origin: DVec2::ZERO, ..**level }]),
        _ => (!world.is_empty()).then_some(world),
    }
}

/// The names to offer: the worlds, then the levels.
pub(super) fn names(all: &[PlacedLevel]) -> Vec<String> {
    let mut worlds: Vec<_> = all.iter().filter_map(|placed| placed.world).collect();
    worlds.dedup();
    worlds.into_iter().map(str::to_owned).chain(all.iter().map(PlacedLevel::full_name)).collect()
}
