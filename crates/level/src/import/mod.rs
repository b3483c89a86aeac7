//! The entry point: what to take, and from which file. It may use every other folder.

pub(crate) mod flags;
mod run;

use std::io;
use std::path::Path;

use crate::base::error::Error;
use crate::base::selector::Selector;
use crate::base::tile_slope::TileSlope;
use crate::formats::files;
use crate::output::level::Level;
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
    /// Selectors for all of a game's maps, which need not select anything in each.
    shared: Selection,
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

    /// Makes tiles, tile objects or IntGrid cells into slopes. They are solid unless given another role.
    ///
    /// Where several slopes select a tile, the last one counts.
    ///
    /// ```
    /// use jostle::Slope;
    /// use jostle_level::{Import, Selector, TileSlope};
    ///
    /// let ramp = TileSlope::new(Selector::tile(1), 0.0, 1.0)?;
    /// let level = Import::new().slope(ramp).read("tests/fixtures/cave.tmx")?;
    /// assert!(level.pieces().iter().any(|piece| piece.slope == Some(Slope::NegXNegY)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn slope(mut self, slope: TileSlope) -> Self {
        self.selection.slopes.push(slope);
        self
    }

    /// Turns polygons, polylines, ellipses, capsules and turned rectangles into boxes and slopes.
    ///
    /// A selected tile that has a slanted collision shape then gives its shapes, and not its cell.
    pub fn polygons(mut self) -> Self {
        self.selection.extras.polygons = true;
        self
    }

    /// Lets solid selectors take tile objects, each by its collision shapes if it has any.
    pub fn tile_objects(mut self) -> Self {
        self.selection.extras.tile_objects = true;
        self
    }

    /// Makes a [`Grid`](crate::Grid) of each layer's tiles, so that a game can take out or put in any one of them.
    ///
    /// A cell holds one box or slope. A tile with several, or with one that leaves its cell, gives
    /// [pieces](Level::pieces) that merge with no others, and a [`Hint`](crate::Hint) counts such tiles. So do the tiles of
    /// the layers that come after 128 grids.
    ///
    /// ```
    /// use jostle::{Filter, World};
    ///
    /// let mut world = World::default();
    /// jostle_level::Import::new().grid().read("tests/fixtures/cave.tmx")?.spawn(&mut world)?;
    ///
    /// let hit = world.ray([70, 40], [120, 40], Filter::default())?.unwrap();
    /// let brick = hit.body.cell().unwrap();
    /// assert_eq!((brick.at, hit.user), ([5, 2], 3));
    /// world.set_cell(brick.grid, brick.at, None)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grid(mut self) -> Self {
        self.selection.extras.grid = true;
        self
    }

    /// Takes [`polygons`](Self::polygons) and [`tile_objects`](Self::tile_objects), and has the pick find ledges
    /// and solid objects too. `jostle import` does this unless it [has roles](Self::has_roles).
    ///
    /// ```
    /// use jostle_level::{Import, Selector};
    ///
    /// let level = Import::new().auto().read("tests/fixtures/hills.tmx")?;
    /// assert!(level.pieces().iter().any(|piece| piece.slope.is_some()));
    /// assert_eq!(level.picked_one_way(), [Selector::layer("Jump-through")]);
    /// # Ok::<(), jostle_level::Error>(())
    /// ```
    pub fn auto(mut self) -> Self {
        self.selection.extras.clues = true;
        self.polygons().tile_objects()
    }

    /// Whether it has a solid, one-way, sensor, spawn or unmerged selector. A slope only reshapes tiles.
    ///
    /// ```
    /// let ramps = jostle_level::Import::new().selectors("--slope tile:1=0,1")?;
    /// assert!(!ramps.has_roles());
    /// assert!(ramps.selectors("--solid layer:Ground")?.has_roles());
    /// # Ok::<(), jostle_level::FlagsError>(())
    /// ```
    pub fn has_roles(&self) -> bool {
        self.selection.has_roles() || self.shared.has_roles()
    }

    /// Reads one level of an LDtk project or one map of a Tiled world, with its top left corner at the origin.
    ///
    /// In a project of several worlds, `World/Level` names a level and `World` all of its levels.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }

    /// Reads a Tiled map or world or an LDtk project, and the files that it refers to.
    ///
    /// # Errors
    ///
    /// If a file is unreadable, malformed or past a limit, if a selector or the level name matches
    /// nothing, if a slope matches no tile, or if solids are neither selected nor plain to see.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Level, Error> {
        self.run(path.as_ref(), &mut files::read, files::beside)
    }

    /// As [`read`](Self::read), but every file comes from `open`: the program itself, an archive, a download.
    ///
    /// It is asked for `path`, and for each file that is referred to, joined to the folder of the file that
    /// names it. Any `..` is left in. For a lone `.ldtkl` file it is also asked for the project, which it need not
    /// have.
    ///
    /// ```
    /// use std::io::ErrorKind;
    ///
    /// let level = jostle_level::Import::new().read_with("cave.tmx", |path| match path.to_str() {
    ///     Some("cave.tmx") => Ok(include_str!("../../tests/fixtures/cave.tmx")),
    ///     _ => Err(ErrorKind::NotFound.into()),
    /// })?;
    /// assert!(!level.pieces().is_empty());
    /// # Ok::<(), jostle_level::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `read`, and those of `open`. A Tiled world with patterns is refused, as there is no folder to search.
    pub fn read_with<Bytes: AsRef<[u8]>>(
        &self,
        path: impl AsRef<Path>,
        mut open: impl FnMut(&Path) -> io::Result<Bytes>,
    ) -> Result<Level, Error> {
        let list =
            |_: &Path| Err(io::Error::other("only a folder on the disk can be searched; list the maps"));
        self.run(path.as_ref(), &mut |path| files::text_of(open(path)?.as_ref()), list)
    }
}
