//! What an import may have got wrong.

use std::fmt;

use crate::base::selector::Selector;

/// Something that an import may have got wrong. It displays as a line that names the flags to put it right.
///
/// ```
/// use jostle_level::{Hint, Import, Needs, Selector};
///
/// let level = Import::new().read("tests/fixtures/hills.tmx")?;
/// assert!(level.hints().contains(&Hint::Ledge(Selector::layer("Jump-through"), Needs::default())));
/// assert!(level.hints().contains(&Hint::Polygons));
/// # Ok::<(), jostle_level::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// What this selects looks solid, but was not picked.
    Solid(Selector, Needs),
    /// What this selects looks one-way, but was left out or made solid.
    Ledge(Selector, Needs),
    /// What this selects is called a slope, but has no shape that says which.
    Slope(Selector),
    /// Shapes were skipped, or slanted tiles made square, for want of [`Import::polygons`](crate::Import::polygons).
    Polygons,
    /// Tile objects were skipped for want of [`Import::tile_objects`](crate::Import::tile_objects).
    TileObjects,
    /// The project of a lone LDtk level was not found, so IntGrid values were picked without knowing their names.
    UnnamedValues,
    /// This selects nothing here, and was let pass because it may be meant for another level.
    Idle(Selector),
    /// This selector of a slope selects no tile here, and was let pass for the same reason.
    IdleSlope(Selector),
    /// So many tiles are pieces in spite of [`Import::grid`](crate::Import::grid), as no cell could hold them.
    LooseTiles(usize),
    /// So many tiles are pieces in spite of it, as their layers came after the 128 grids that a world can have.
    TooManyGrids(usize),
}

/// What a selector needs beside it to take all that it selects in its true shape.
///
/// It holds whether or not the import has these already, as `jostle import` drops them once it is given the
/// selector. It displays as flags, each after a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// [`Import::polygons`](crate::Import::polygons).
    pub polygons: bool,
    /// [`Import::tile_objects`](crate::Import::tile_objects).
    pub tile_objects: bool,
}

impl fmt::Display for Needs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = [(self.polygons, " --polygons"), (self.tile_objects, " --tile-objects")];
        flags.into_iter().filter(|&(is_needed, _)| is_needed).try_for_each(|(_, flag)| f.write_str(flag))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Solid(selector, needs) => {
                write!(f, "left out what looks solid: --solid {}{needs} takes it", quoted(selector))
            }
            Self::Ledge(selector, needs) => {
                write!(f, "passed over what looks like a ledge: --one-way {}{needs} takes it", quoted(selector))
            }
            Self::Slope(selector) => {
                let slope = quoted(format_args!("{selector}=L,R"));
                write!(f, "found no shape for what is called a slope: --slope {slope} gives it one")
            }
            Self::Polygons => f.write_str("some shapes were skipped or made square: --polygons follows them"),
            Self::TileObjects => f.write_str("tile objects were skipped: --tile-objects takes them"),
            Self::UnnamedValues => f.write_str(
                "warning: without its project, this level's IntGrid values have no names, so ladders and water \
                 may be solid: import the project with --level, or give --solid 'layer:NAME=VALUE'",
            ),
            Self::Idle(selector) => write!(f, "`{selector}` selects nothing in this map"),
            Self::IdleSlope(selector) => write!(f, "`{selector}` selects no tile to make a slope of in this map"),
            Self::LooseTiles(count) => write!(
                f,
                "kept {} out of the grids, as static bodies: a cell holds one box or slope, which lies within it",
                tiles(*count)
            ),
            Self::TooManyGrids(count) => write!(
                f,
                "kept {} out of the grids, as static bodies: a world has at most 128 grids, and --level reads one level",
                tiles(*count)
            ),
        }
    }
}

fn tiles(count: usize) -> String {
    format!("{count} tile{}", if count == 1 { "" } else { "s" })
}

/// As one word of a shell, even for a layer called `Bob's wall`.
fn quoted(word: impl fmt::Display) -> String {
    format!("'{}'", word.to_string().replace('\'', r"'\''"))
}
