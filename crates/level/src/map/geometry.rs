//! Where an object lies, and whether it is a box.

use std::fmt;
use std::sync::Arc;

use glam::DAffine2;
use jostle::DVec2;

/// A rectangle thinner than this is a slip of the mouse.
pub(crate) const THINNEST: f64 = 0.001;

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

#[derive(Clone, Default)]
pub(crate) struct Geometry {
    /// `None` is a rectangle.
    pub(crate) kind: Option<ShapeKind>,
    pub(crate) position: DVec2,
    /// Where `position` lies in the box: (0, 0) is its top left and (1, 1) its bottom right.
    pub(crate) pivot: DVec2,
    pub(crate) size: DVec2,
    /// Degrees clockwise around `position`.
    pub(crate) rotation: f64,
    /// The corners of a polygon or a polyline, from `position`.
    pub(crate) points: Arc<[DVec2]>,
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

    /// From its own space, whose origin is the top left of its box, to that of its layer or tile.
    pub(crate) fn frame(&self) -> DAffine2 {
        let turned = turn(self.rotation);
        DAffine2::from_translation(self.position)
            * turned
            * DAffine2::from_translation(-self.pivot * self.size)
    }

    /// Whether it has edges that could block something.
    pub(crate) fn has_outline(&self) -> bool {
        match self.kind {
            Some(ShapeKind::Point | ShapeKind::Text) => false,
            Some(ShapeKind::Polygon) => self.points.len() >= 3,
            Some(ShapeKind::Polyline) => self.points.len() >= 2,
            _ => self.size.min_element() >= THINNEST,
        }
    }

    /// Whether some edge is neither level nor upright.
    pub(crate) fn is_slanted(&self) -> bool {
        let closing = self.points.first().filter(|_| self.kind == Some(ShapeKind::Polygon));
        let mut edges = self.points.iter().zip(self.points.iter().skip(1).chain(closing));
        let is_round = matches!(self.kind, Some(ShapeKind::Ellipse | ShapeKind::Capsule));
        self.has_outline()
            && (is_round
                || self.rotation % 90.0 != 0.0
                || edges.any(|(from, to)| (to - from).abs().min_element() >= THINNEST))
    }
}

/// A clockwise turn, as y points down. Quarter turns are exact, and eighth turns exactly diagonal.
pub(crate) fn turn(degrees: f64) -> DAffine2 {
    let (quarters, rest) = (degrees.div_euclid(90.0).rem_euclid(4.0), degrees.rem_euclid(90.0));
    let within_quarter = DVec2::new(sine(90.0 - rest), sine(rest));
    let x = (0..quarters as u8).fold(within_quarter, |x, _| x.perp());
    DAffine2::from_cols(x, x.perp(), DVec2::ZERO)
}

fn sine(degrees: f64) -> f64 {
    libm::sin(degrees.to_radians())
}
