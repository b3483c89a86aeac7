//! Names for the parts of a level.

use std::fmt;
use std::str::FromStr;

/// Names some of a level's tiles and objects.
///
/// Names match exactly or, failing that, ignoring case where only one spelling fits.
///
/// ```
/// use jostle_level::Selector;
///
/// assert_eq!("layer:Collisions=3".parse(), Ok(Selector::layer_value("Collisions", 3)));
/// assert_eq!(Selector::property("collides").to_string(), "property:collides");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Selector {
    kind: SelectorKind,
    name: String,
}

/// In the order in which errors list their choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SelectorKind {
    Layer,
    Shapes,
    Property,
    Class,
    Name,
}

impl SelectorKind {
    const ALL: [Self; 5] = [Self::Layer, Self::Shapes, Self::Property, Self::Class, Self::Name];

    fn keyword(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Shapes => "shapes",
            Self::Property => "property",
            Self::Class => "class",
            Self::Name => "name",
        }
    }
}

impl Selector {
    /// `layer:NAME`: each tile, IntGrid cell or object of a layer, or of the layers in a group.
    pub fn layer(name: impl Into<String>) -> Self {
        Self { kind: SelectorKind::Layer, name: name.into() }
    }

    /// `layer:NAME=V`: the cells of an IntGrid layer that hold one value.
    pub fn layer_value(layer: &str, value: u32) -> Self {
        Self::layer(format!("{layer}={value}"))
    }

    /// `shapes`: the collision shapes of each tile on any tile layer.
    pub fn shapes() -> Self {
        Self { kind: SelectorKind::Shapes, name: String::new() }
    }

    /// `property:NAME`: each tile whose property of that name is true, or that has that LDtk enum tag.
    pub fn property(name: impl Into<String>) -> Self {
        Self { kind: SelectorKind::Property, name: name.into() }
    }

    /// `class:NAME`: each object or tile of a class, or each LDtk entity or IntGrid value so called.
    pub fn class(name: impl Into<String>) -> Self {
        Self { kind: SelectorKind::Class, name: name.into() }
    }

    /// `name:NAME`: each object or LDtk entity of that name.
    pub fn name(name: impl Into<String>) -> Self {
        Self { kind: SelectorKind::Name, name: name.into() }
    }

    pub(crate) fn is_shapes(&self) -> bool {
        self.kind == SelectorKind::Shapes
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            SelectorKind::Shapes => f.write_str(self.kind.keyword()),
            kind => write!(f, "{}:{}", kind.keyword(), self.name),
        }
    }
}

impl FromStr for Selector {
    type Err = ParseSelectorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (keyword, name) = text.split_once(':').map_or((text, None), |(kind, name)| (kind, Some(name)));
        let kind = SelectorKind::ALL.into_iter().find(|kind| kind.keyword().eq_ignore_ascii_case(keyword));
        match (kind, name) {
            (Some(SelectorKind::Shapes), None) => Ok(Self::shapes()),
            (Some(kind), Some(name)) if kind != SelectorKind::Shapes => {
                Ok(Self { kind, name: name.to_owned() })
            }
            _ => Err(ParseSelectorError(text.to_owned())),
        }
    }
}

/// Text that is not a [`Selector`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a selector; write layer:NAME, layer:NAME=VALUE, property:NAME, class:NAME, name:NAME or shapes"
)]
pub struct ParseSelectorError(String);
