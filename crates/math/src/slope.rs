//! Which half of its box a right triangle fills.

use std::fmt;

use glam::DVec2;

use crate::{Axis, Side, Xy};

/// A right triangle in a box, named for the two sides towards which its slanted face looks.
///
/// ```text
///  +y      ◢ NegXPosY    ◣ PosXPosY
///  ↑       ◥ NegXNegY    ◤ PosXNegY
///  └→ +x
/// ```
///
/// ```
/// use jostle_math::{Side, Slope};
///
/// let ramp = Slope::facing(Side::PosY, Side::NegX).unwrap();
/// assert_eq!(ramp, Slope::NegXPosY);
/// assert_eq!(ramp.normal([4, 3]).to_array(), [-0.6, 0.8]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slope {
    /// It lacks the corner with the smallest coordinates.
    NegXNegY,
    /// It lacks the corner with the largest x and the smallest y.
    PosXNegY,
    /// It lacks the corner with the smallest x and the largest y.
    NegXPosY,
    /// It lacks the corner with the largest coordinates.
    PosXPosY,
}

impl Slope {
    /// All four.
    pub const ALL: [Self; 4] = [Self::NegXNegY, Self::PosXNegY, Self::NegXPosY, Self::PosXPosY];

    /// The slope whose face looks towards two sides, in either order; `None` if they are of one axis.
    pub fn facing(a: Side, b: Side) -> Option<Self> {
        Self::ALL.into_iter().find(|slope| a != b && slope.faces(a) && slope.faces(b))
    }

    /// The side of `axis` towards which its face looks.
    #[inline]
    pub const fn side(self, axis: Axis) -> Side {
        Side::new(axis, (self as usize >> axis as usize) & 1 == 1)
    }

    /// Both sides towards which its face looks, that of x first.
    #[inline]
    pub const fn sides(self) -> [Side; 2] {
        [self.side(Axis::X), self.side(Axis::Y)]
    }

    /// Whether its slanted face looks towards `side`.
    #[inline]
    pub fn faces(self, side: Side) -> bool {
        self.side(side.axis()) == side
    }

    /// The unit vector that points out of its slanted face, in a box of this `size`.
    pub fn normal(self, size: impl Xy) -> DVec2 {
        let ([x, y], size) = (self.sides(), size.to_dvec2());
        (x.normal() * size.y + y.normal() * size.x) / (size.x * size.x + size.y * size.y).sqrt()
    }

    /// Its three corners in the box from `min` to `max`: the two ends of the slanted face, and then the right angle.
    pub fn corners(self, min: impl Xy, max: impl Xy) -> [DVec2; 3] {
        let ends = [min.to_dvec2(), max.to_dvec2()];
        let [[back_x, front_x], [back_y, front_y]] = self.sides().map(|side| {
            [side.opposite(), side].map(|side| ends[usize::from(side.is_positive())][side.axis()])
        });
        [DVec2::new(front_x, back_y), DVec2::new(back_x, front_y), DVec2::new(back_x, back_y)]
    }
}

impl fmt::Display for Slope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.sides();
        write!(f, "{x}{y}")
    }
}
