//! What limits a move.

use jostle_math::Length;

/// `moved[a] - moved[b] <= gap`. In a lane, `a` and `b` are nodes and `a < b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub(crate) a: u32,
    pub(crate) b: u32,
    pub(crate) gap: Length,
}

impl Constraint {
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        (u64::from(self.a) << 32) | u64::from(self.b)
    }

    /// The room that is left; negative if the moves are too much.
    #[inline]
    pub(crate) fn slack(&self, moved: &[Length]) -> Length {
        self.gap - moved[self.a as usize] + moved[self.b as usize]
    }
}

/// A wall's limit on a node's move: at most `limit` if the wall is on its positive side, else at least.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WallConstraint {
    /// Until a lane takes it over, the member.
    pub(crate) node: u32,
    /// An index into the batch's walls.
    pub(crate) wall: u32,
    pub(crate) limit: Length,
    pub(crate) positive: bool,
    /// Whether the two touch as the tick starts.
    pub(crate) touching: bool,
    /// Whether the member begins inside the wall.
    pub(crate) inside: bool,
    /// Whether it only keeps the member where it is, inside a wall that another constraint stands for.
    pub(crate) is_pin: bool,
    /// Whether the member stands on it.
    pub(crate) is_down: bool,
    /// Whether the member just arrives at a corner that it may be nudged past in the next tick.
    pub(crate) grazing: bool,
    /// Whether it pushes the member past a corner.
    pub(crate) is_slip: bool,
    pub(crate) face: Face,
}

/// What a [`WallConstraint`] stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Face {
    /// A face of a box, which holds for the whole tick.
    #[default]
    Plain,
    /// One of terrain, where a course begins or ends against it.
    Flat,
    /// The same, but not square to the axis. It makes nothing bounce, and rubs only what stands on it.
    Slanted,
    /// None at all: the member is only kept where it is.
    Pin,
}

impl Face {
    #[inline]
    pub(crate) fn is_square(self) -> bool {
        matches!(self, Self::Plain | Self::Flat)
    }
}

impl WallConstraint {
    /// Whether standing still would break it.
    #[inline]
    pub(crate) fn pushes(&self) -> bool {
        if self.positive { self.limit < Length::ZERO } else { self.limit > Length::ZERO }
    }

    #[inline]
    pub(crate) fn slack(&self, moved: &[Length]) -> Length {
        let room = self.limit - moved[self.node as usize];
        if self.positive { room } else { -room }
    }
}

#[cfg(test)]
impl Constraint {
    /// Takes each as `(a, b, gap)`, in steps.
    pub(super) fn list<const N: usize>(each: [(u32, u32, i64); N]) -> [Self; N] {
        each.map(|(a, b, gap)| Self { a, b, gap: Length::from_steps(gap) })
    }
}
