//! Names for bodies, for moments, and for the rules of a step.

use std::fmt;
use std::num::NonZeroU64;

/// Names a body. Ids count up from 1 in spawn order and are never reused, so a stale id is an error and
/// never another body. The [cells](Self::cell) of tile grids have ids too, which sort after all of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(NonZeroU64);

impl BodyId {
    pub(crate) const FIRST: Self = Self(NonZeroU64::MIN);

    pub(crate) fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The id with this number; `None` for 0.
    pub fn new(number: u64) -> Option<Self> {
        NonZeroU64::new(number).map(Self)
    }

    /// The id as a number, for a file or a message.
    pub fn get(self) -> u64 {
        self.0.get()
    }
}

/// Numbers a step. The first is 1, so a new world is at tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u64);

impl Tick {
    /// The tick after this one.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Goes up whenever a change to this crate gives some world another future, or another hash. Peers and
/// recordings agree only if theirs is the same.
pub const STEP_VERSION: u32 = 2;
