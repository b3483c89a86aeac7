//! Where an object lies, and whether it is a box.

use std::fmt;

use jostle::DVec2;

/// A rectangle thinner than this is a slip of the mouse.
const THINNEST: f64 = 0.001;

/// A kind of shape that is not an axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ShapeKind {
    /// A rectangle that is turned.
    RotatedRectangle,
    /// A rectangle under 0.001 in width or height.
    EmptyRectangle,
    /// An ellipse or a circle.
    Ellipse,
    /// A rectangle with round ends.
    Capsule,
    /// A closed outline.
    Polygon,
    /// An open outline.
    Polyline,
    /// A place without a size.
    Point,
    /// A text object.
    Text,
    /// A tile that is placed freely, as an object.
    TileObject,
}

impl fmt::Display for ShapeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::RotatedRectangle => "rotated rectangle",
            Self::EmptyRectangle => "empty rectangle",
            Self::Ellipse => "ellipse",
            Self::Capsule => "capsule",
            Self::Polygon => "polygon",
            Self::Polyline => "polyline",
            Self::Point => "point",
            Self::Text => "text object",
            Self::TileObject => "tile object",
        })
    }
}

pub(crate) struct Geometry {
    /// `None` is a rectangle.
    pub(crate) kind: Option<ShapeKind>,
    pub(crate) position: DVec2,
    /// Where `position` lies in the box: (0, 0) is its top left and (1, 1) its bottom right.
    pub(crate) pivot: DVec2,
    pub(crate) size: DVec2,
    pub(crate) rotation: f64,
}

impl Geometry {
    pub(crate) fn min(&self) -> DVec2 {
        self.position - self.pivot * self.size
    }

    /// Why it is not a box, if it is not.
    pub(crate) fn skip_reason(&self) -> Option<ShapeKind> {
        self.kind.or(self.bounds_skip_reason())
    }

    /// Why the rectangle around it is not a box, if it is not.
    pub(crate) fn bounds_skip_reason(&self) -> Option<ShapeKind> {
        if self.rotation % 360.0 != 0.0 {
            Some(ShapeKind::RotatedRectangle)
        } else {
            (self.size.min_element() < THINNEST).then_some(ShapeKind::EmptyRectangle)
        }
    }
}
