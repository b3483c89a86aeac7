//! Names for the parts of a level.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::tile_ids::TileIds;

/// Names some of a level's tiles and objects.
///
/// Names match exactly or, failing that, ignoring case where only one spelling fits.
///
/// ```
/// use jostle_level::Selector;
///
/// assert_eq!("layer:Collisions=3".parse(), Ok(Selector::layer_value("Collisions", 3)));
/// assert_eq!(Selector::property("collides").to_string(), "property:collides");
/// assert_eq!("tile:hills:4-7".parse(), Ok(Selector::tiles_of("hills", 4..=7)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Selector {
    kind: SelectorKind,
    /// Of a `tile:` selector, the tileset. Empty stands for any tileset, and under `shapes` for any tile layer.
    name: String,
    ids: TileIds,
}

/// In the order in which errors list their choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SelectorKind {
    Layer,
    Shapes,
    Property,
    Class,
    Name,
    Has,
    Tile,
}

impl SelectorKind {
    const ALL: [Self; 7] =
        [Self::Layer, Self::Shapes, Self::Property, Self::Class, Self::Name, Self::Has, Self::Tile];

    fn keyword(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Shapes => "shapes",
            Self::Property => "property",
            Self::Class => "class",
            Self::Name => "name",
            Self::Has => "has",
            Self::Tile => "tile",
        }
    }
}

impl Selector {
    fn new(kind: SelectorKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), ids: TileIds::default() }
    }

    /// `layer:NAME`: each tile, IntGrid cell or object of a layer, or of the layers in a group.
    pub fn layer(name: impl Into<String>) -> Self {
        Self::new(SelectorKind::Layer, name)
    }

    /// `layer:NAME=V`: the cells of an IntGrid layer that hold one value.
    pub fn layer_value(layer: &str, value: u32) -> Self {
        Self::layer(format!("{layer}={value}"))
    }

    /// `shapes`: the collision shapes of each tile on any tile layer.
    pub fn shapes() -> Self {
        Self::shapes_of("")
    }

    /// `shapes:LAYER`: the collision shapes of each tile or tile object of one layer or group.
    pub fn shapes_of(layer: impl Into<String>) -> Self {
        Self::new(SelectorKind::Shapes, layer)
    }

    /// `property:NAME`: each tile or collision shape whose property of that name is true or empty, each tile
    /// with that LDtk enum tag, and all that is in a group with that property.
    pub fn property(name: impl Into<String>) -> Self {
        Self::new(SelectorKind::Property, name)
    }

    /// `has:NAME`: as [`property`](Self::property), and also each object, entity or layer with that property.
    pub fn has(name: impl Into<String>) -> Self {
        Self::new(SelectorKind::Has, name)
    }

    /// `class:NAME`: each object, tile or collision shape of a class, or each LDtk entity or IntGrid value so
    /// called.
    pub fn class(name: impl Into<String>) -> Self {
        Self::new(SelectorKind::Class, name)
    }

    /// `name:NAME`: each object or LDtk entity of that name.
    pub fn name(name: impl Into<String>) -> Self {
        Self::new(SelectorKind::Name, name)
    }

    /// `tile:N`: each tile or tile object with that id, in any tileset.
    pub fn tile(id: u32) -> Self {
        Self::tiles(id..=id)
    }

    /// `tile:N-M`: each tile or tile object with one of those ids, in any tileset.
    pub fn tiles(ids: RangeInclusive<u32>) -> Self {
        Self::tiles_of("", ids)
    }

    /// `tile:TILESET:N-M`: those tiles of one tileset, or those values of an IntGrid layer.
    pub fn tiles_of(tileset: impl Into<String>, ids: RangeInclusive<u32>) -> Self {
        Self::tiles_among(tileset, ids.into())
    }

    pub(crate) fn tiles_among(tileset: impl Into<String>, ids: TileIds) -> Self {
        Self { kind: SelectorKind::Tile, name: tileset.into(), ids }
    }

    pub(crate) fn kind(&self) -> SelectorKind {
        self.kind
    }

    /// What follows the keyword, without any ids.
    pub(crate) fn subject(&self) -> &str {
        &self.name
    }

    pub(crate) fn ids(&self) -> &TileIds {
        &self.ids
    }

    pub(crate) fn is_shapes(&self) -> bool {
        self.kind == SelectorKind::Shapes
    }

    pub(crate) fn is_tile(&self) -> bool {
        self.kind == SelectorKind::Tile
    }

    /// Whether it selects something that answers to these.
    pub(crate) fn selects(&self, answers: &[Self]) -> bool {
        answers.iter().any(|it| it.kind == self.kind && it.name == self.name && self.ids.covers(&it.ids))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keyword = self.kind.keyword();
        match (self.kind, self.name.as_str()) {
            (SelectorKind::Shapes, "") => f.write_str(keyword),
            (SelectorKind::Tile, "") => write!(f, "{keyword}:{}", self.ids),
            (SelectorKind::Tile, tileset) => write!(f, "{keyword}:{tileset}:{}", self.ids),
            (_, name) => write!(f, "{keyword}:{name}"),
        }
    }
}

impl FromStr for Selector {
    type Err = ParseSelectorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (keyword, rest) = text.split_once(':').map_or((text, None), |(kind, rest)| (kind, Some(rest)));
        let kind = SelectorKind::ALL.into_iter().find(|kind| kind.keyword().eq_ignore_ascii_case(keyword));
        let selector = match (kind, rest) {
            (Some(SelectorKind::Shapes), None) => Some(Self::shapes()),
            (Some(SelectorKind::Tile), Some(rest)) => {
                let (tileset, ids) = rest.rsplit_once([':', '/']).unwrap_or(("", rest));
                TileIds::parse(ids).map(|ids| Self::tiles_among(tileset, ids))
            }
            (Some(kind), Some(name)) => Some(Self::new(kind, name)),
            _ => None,
        };
        selector.ok_or_else(|| ParseSelectorError(text.to_owned()))
    }
}

/// Text that is not a [`Selector`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a selector; write layer:NAME, layer:NAME=VALUE, property:NAME, has:NAME, class:NAME, \
     name:NAME, shapes, shapes:LAYER, tile:IDS or tile:TILESET:IDS, with IDS such as 3 or 1,4-7"
)]
pub struct ParseSelectorError(String);
