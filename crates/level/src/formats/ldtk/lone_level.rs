//! A level file that is named in place of its project.

use std::path::{self, Component, Path};

use super::document::{Layout, Level, Project};
use crate::base::error::Result;
use crate::formats::files::Open;

/// A project of that one level, at the origin, with its own project's definitions if those can be found.
pub(crate) fn parse(path: &Path, text: &str, open: Open) -> Result<Project> {
    let level: Level = serde_json::from_str(text)?;
    let owner =
        owner(path, &level, open).unwrap_or(Project { lacks_definitions: true, ..Project::default() });
    Ok(Project {
        levels: vec![level],
        worlds: Vec::new(),
        world_layout: Some(Layout::LinearHorizontal),
        ..owner
    })
}

/// The editor keeps the levels of `Game.ldtk` in a folder `Game` beside it.
fn owner(path: &Path, level: &Level, open: Open) -> Option<Project> {
    let folder = match path.parent()? {
        named if matches!(named.components().next_back(), Some(Component::Normal(_))) => named.to_owned(),
        _ => path::absolute(path).ok()?.parent()?.to_owned(),
    };
    let read = |extension| Project::parse(&open(&folder.with_added_extension(extension)).ok()?).ok();
    ["ldtk", "json"].into_iter().filter_map(read).find(|project| {
        let mut levels = project.levels.iter().chain(project.worlds.iter().flat_map(|world| &world.levels));
        levels.any(|listed| listed.identifier == level.identifier)
    })
}
