//! The entry point: read a file, settle the selectors, collect the boxes.

use std::io;
use std::path::Path;

use crate::base::error::Error;
use crate::base::selector::Selector;
use crate::base::spelling;
use crate::convert::collect::collect;
use crate::formats::detect::Format;
use crate::formats::files::Open;
use crate::formats::ldtk::document::Project;
use crate::formats::{files, ldtk, tiled};
use crate::map::Map;
use crate::output::level::Level;
use crate::select::matching;
use crate::select::pick::pick;
use crate::select::selection::Selection;

/// Says what to take from a level file. One import can read many files.
///
/// Each selector method may be called many times. What is selected more than once takes one role:
/// sensor before one-way, and one-way before solid.
///
/// ```
/// use jostle_level::{Import, Selector};
///
/// let import = Import::new().solid(Selector::layer("Ground"));
/// let merged = import.read("tests/fixtures/cave.tmx")?;
/// let breakable = import.unmerged(Selector::property("breakable")).read("tests/fixtures/cave.tmx")?;
/// assert!(breakable.pieces().len() > merged.pieces().len());
/// # Ok::<(), jostle_level::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Import {
    selection: Selection,
    level: Option<String>,
}

impl Import {
    /// An import of whatever is plainly solid, and nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// Selects solids. Without any, they are picked from the file: see [`Level::picked`].
    pub fn solid(mut self, selector: Selector) -> Self {
        self.selection.solid.push(selector);
        self
    }

    /// Selects one-way platforms.
    pub fn one_way(mut self, selector: Selector) -> Self {
        self.selection.one_way.push(selector);
        self
    }

    /// Selects sensors.
    pub fn sensor(mut self, selector: Selector) -> Self {
        self.selection.sensor.push(selector);
        self
    }

    /// Selects spawn points. A solid selector no longer takes them.
    pub fn spawn(mut self, selector: Selector) -> Self {
        self.selection.spawn.push(selector);
        self
    }

    /// Selects tiles that each stay a piece of their own. They are solid unless given another role.
    pub fn unmerged(mut self, selector: Selector) -> Self {
        self.selection.unmerged.push(selector);
        self
    }

    /// Reads one level of an LDtk project, with its top left corner at the origin.
    ///
    /// In a project of several worlds, `World/Level` names a level and `World` all of its levels.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }

    /// Reads a Tiled map or an LDtk project, and the files that it refers to.
    ///
    /// # Errors
    ///
    /// If a file is unreadable, malformed or past a limit, if a selector or the level name matches
    /// nothing, or if solids are neither selected nor plain to see.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Level, Error> {
        self.import(path.as_ref(), &mut files::read)
    }

    /// As [`read`](Self::read), but every file comes from `open`: the program itself, an archive, a download.
    ///
    /// It is asked for `path`, and for each file that is referred to, joined to the folder of the file that
    /// names it. Any `..` is left in.
    ///
    /// ```
    /// use std::io::ErrorKind;
    ///
    /// let level = jostle_level::Import::new().read_with("cave.tmx", |path| match path.to_str() {
    ///     Some("cave.tmx") => Ok(include_str!("../tests/fixtures/cave.tmx")),
    ///     _ => Err(ErrorKind::NotFound.into()),
    /// })?;
    /// assert!(!level.pieces().is_empty());
    /// # Ok::<(), jostle_level::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `read`, and those of `open`.
    pub fn read_with<Bytes: AsRef<[u8]>>(
        &self,
        path: impl AsRef<Path>,
        mut open: impl FnMut(&Path) -> io::Result<Bytes>,
    ) -> Result<Level, Error> {
        self.import(path.as_ref(), &mut |path| files::text_of(open(path)?.as_ref()))
    }

    fn import(&self, path: &Path, open: Open) -> Result<Level, Error> {
        let map = self.load(path, open)?;
        let mut selection = self.selection_as_spelled_in(&map, path)?;
        let picked = if selection.solid.is_empty() { pick(&map) } else { Vec::new() };
        selection.solid.extend_from_slice(&picked);
        if selection.solid.is_empty() && selection.one_way.is_empty() && selection.unmerged.is_empty() {
            return Err(Error::NoSolids { path: path.to_owned(), choices: offered(&map) });
        }
        let level = collect(&map, &selection).map_err(|error| error.in_file(path))?;
        Ok(Level { picked, ..level })
    }

    fn load(&self, path: &Path, open: Open) -> Result<Map, Error> {
        let text = open(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        let level = self.level.as_deref();
        let project = match (Format::of(&text).map_err(|error| error.in_file(path))?, level) {
            (Format::Tiled, None) => {
                return tiled::read(path, &text, open).map_err(|error| error.in_file(path));
            }
            (Format::Tiled, Some(name)) => {
                let message = format!("there is no level `{name}`: only LDtk projects have levels");
                return Err(Error::Invalid { path: path.to_owned(), message });
            }
            (Format::LdtkProject, _) => Project::parse(&text),
            (Format::LdtkLevel, _) => Project::parse_lone_level(&text),
        };
        ldtk::read(path, &project.map_err(|error| error.in_file(path))?, level, open)
    }

    fn selection_as_spelled_in(&self, map: &Map, path: &Path) -> Result<Selection, Error> {
        let mut known = matching::of_map(map);
        known.extend(map.defined_elsewhere.iter().cloned());
        let mut selection = self.selection.clone();
        for selector in selection.selectors_mut() {
            *selector = spelling::find(&known, selector).cloned().ok_or_else(|| Error::NoMatch {
                path: path.to_owned(),
                selector: selector.clone(),
                choices: offered(map),
            })?;
        }
        Ok(selection)
    }
}

fn offered(map: &Map) -> Vec<Selector> {
    matching::of_map(map).into_iter().collect()
}
