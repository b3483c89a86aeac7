//! The two axes and the four sides.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use glam::DVec2;

/// One of the two axes. It indexes vectors and arrays of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// The first coordinate.
    X,
    /// The second coordinate, up or down as you please.
    Y,
}

impl Axis {
    /// Both axes, x first.
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    /// The axis across this one.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

impl<T> Index<Axis> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, axis: Axis) -> &T {
        &self[axis as usize]
    }
}

impl<T> IndexMut<Axis> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        &mut self[axis as usize]
    }
}

impl Index<Axis> for DVec2 {
    type Output = f64;

    #[inline]
    fn index(&self, axis: Axis) -> &f64 {
        &self[axis as usize]
    }
}

impl IndexMut<Axis> for DVec2 {
    #[inline]
    fn index_mut(&mut self, axis: Axis) -> &mut f64 {
        &mut self[axis as usize]
    }
}

/// A face of a box, or the direction in which that face looks. Written `-x`, `+x`, `-y` and `+y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Towards smaller x.
    NegX,
    /// Towards larger x.
    PosX,
    /// Towards smaller y.
    NegY,
    /// Towards larger y.
    PosY,
}

impl Side {
    /// All four, in the order that breaks ties.
    pub const ALL: [Self; 4] = [Self::NegX, Self::PosX, Self::NegY, Self::PosY];

    /// The positive or negative side of `axis`.
    #[inline]
    pub const fn new(axis: Axis, positive: bool) -> Self {
        Self::ALL[axis as usize * 2 + positive as usize]
    }

    /// The axis along which this side looks.
    #[inline]
    pub const fn axis(self) -> Axis {
        Axis::BOTH[self as usize / 2]
    }

    /// Whether this is `+x` or `+y`.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self as usize % 2 == 1
    }

    /// The side that faces this one.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The unit vector that points out of this side.
    #[inline]
    pub const fn normal(self) -> DVec2 {
        [DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y][self as usize]
    }

    /// `-x`, `+x`, `-y` or `+y`.
    pub const fn as_str(self) -> &'static str {
        ["-x", "+x", "-y", "+y"][self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Text that names no [`Side`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a side: use -x, +x, -y or +y")]
pub struct ParseSideError(String);

impl FromStr for Side {
    type Err = ParseSideError;

    fn from_str(text: &str) -> Result<Self, ParseSideError> {
        let named = |side: &Self| side.as_str().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(named).ok_or_else(|| ParseSideError(text.to_owned()))
    }
}

/// A set of [`Side`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sides(u8);

impl Sides {
    /// Whether `side` is in the set.
    pub const fn contains(self, side: Side) -> bool {
        self.0 & (1 << side as u8) != 0
    }

    /// Whether no side is in the set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The sides, in the order of [`Side::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(move |&side| self.contains(side))
    }
}

impl FromIterator<Side> for Sides {
    fn from_iter<I: IntoIterator<Item = Side>>(sides: I) -> Self {
        Self(sides.into_iter().fold(0, |bits, side| bits | (1 << side as u8)))
    }
}

impl fmt::Debug for Sides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
