//! What an import may have got wrong.

use std::fmt;

use crate::base::selector::Selector;

/// Something that an import may have got wrong. It displays as a line that names the flag to put it right.
///
/// ```
/// use jostle_level::{Hint, Import, Selector};
///
/// let level = Import::new().read("tests/fixtures/hills.tmx")?;
/// assert!(level.hints().contains(&Hint::Ledge(Selector::layer("Jump-through"))));
/// assert!(level.hints().contains(&Hint::Polygons));
/// # Ok::<(), jostle_level::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// What this selects looks solid, but was not picked.
    Solid(Selector),
    /// What this selects looks one-way, but was left out or made solid.
    Ledge(Selector),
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
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Solid(selector) => write!(f, "left out what looks solid: --solid '{selector}' takes it"),
            Self::Ledge(selector) => write!(f, "passed over what looks like a ledge: --one-way '{selector}' takes it"),
            Self::Slope(selector) => {
                write!(f, "found no shape for what is called a slope: --slope '{selector}=L,R' gives it one")
            }
            Self::Polygons => f.write_str("some shapes were skipped or made square: --polygons follows them"),
            Self::TileObjects => f.write_str("tile objects were skipped: --tile-objects takes them"),
            Self::UnnamedValues => f.write_str(
                "warning: without its project, this level's IntGrid values have no names, so ladders and water \
                 may be solid: import the project with --level, or give --solid 'layer:NAME=VALUE'",
            ),
            Self::Idle(selector) => write!(f, "`{selector}` selects nothing in this map"),
        }
    }
}
