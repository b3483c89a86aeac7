//! One import: read a file, settle the selectors, collect the pieces.

use std::path::Path;

use super::Import;
use crate::base::error::Error;
use crate::convert::collect::collect;
use crate::formats::detect::Format;
use crate::formats::files::{List, Open};
use crate::formats::ldtk::document::Project;
use crate::formats::{ldtk, tiled};
use crate::map::Map;
use crate::output::hint::Hint;
use crate::output::level::Level;
use crate::select::pick::{Picked, pick};
use crate::select::resolve::{Idle, Resolver};
use crate::select::selection::Selection;

impl Import {
    pub(super) fn run(&self, path: &Path, open: Open, list: List) -> Result<Level, Error> {
        let map = self.load(path, open, list)?;
        map.check_shape_uses().map_err(|error| error.in_file(path))?;
        let resolver = Resolver::new(&map);
        let (mut selection, idle) = self.resolve(&resolver, path)?;
        let Picked { solid, one_way, hints } = pick(&map, &mut selection);
        if !selection.asks_for_ground() {
            return Err(Error::NoSolids { path: path.to_owned(), choices: resolver.choices(None) });
        }
        let level = collect(&map, &selection).map_err(|error| error.in_file(path))?;
        Ok(Level {
            picked: solid,
            picked_one_way: one_way,
            hints: [level.hints, hints, idle].concat(),
            ..level
        })
    }

    fn load(&self, path: &Path, open: Open, list: List) -> Result<Map, Error> {
        let text = open(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        let level = self.level.as_deref();
        let project = match (Format::of(&text).map_err(|error| error.in_file(path))?, level) {
            (Format::Tiled, None) => {
                return tiled::read(path, &text, open).map_err(|error| error.in_file(path));
            }
            (Format::Tiled, Some(name)) => {
                let message =
                    format!("there is no level `{name}`: only LDtk projects and Tiled worlds have levels");
                return Err(Error::Invalid { path: path.to_owned(), message });
            }
            (Format::TiledWorld, _) => return tiled::world::read(path, &text, level, open, list),
            (Format::LdtkProject, _) => Project::parse(&text),
            (Format::LdtkLevel, _) => ldtk::lone_level::parse(path, &text, open),
        };
        ldtk::read(path, &project.map_err(|error| error.in_file(path))?, level, open)
    }

    /// All selectors as the map spells them, and a hint for each that may select nothing and does.
    fn resolve(&self, resolver: &Resolver, path: &Path) -> Result<(Selection, Vec<Hint>), Error> {
        let (own, own_idle) = resolver.selection(&self.selection);
        if let Some(wrong) = own_idle.iter().find(|idle| !resolver.may_serve_elsewhere(idle)) {
            let (path, selector, choices) =
                (path.to_owned(), wrong.selector.clone(), resolver.choices(Some(wrong)));
            return Err(if wrong.is_slope {
                Error::NoTiles { path, selector, choices }
            } else {
                Error::NoMatch { path, selector, choices }
            });
        }
        let (mut selection, shared_idle) = resolver.selection(&self.shared);
        selection.extras = own.extras;
        selection.extend(own);
        let hint = |Idle { selector, is_slope }| {
            if is_slope { Hint::IdleSlope(selector) } else { Hint::Idle(selector) }
        };
        Ok((selection, shared_idle.into_iter().chain(own_idle).map(hint).collect()))
    }
}
