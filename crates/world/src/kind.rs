//! What moves a body.

use std::fmt;

/// What moves a body. There will be no other kinds, so a `match` needs no wildcard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Gravity, steering and other bodies move it.
    #[default]
    Dynamic,
    /// It stays where it is put, and costs nothing while nothing is near it.
    Static,
    /// It follows its velocity whatever is in the way, and pushes and carries dynamic bodies.
    Kinematic,
}

impl Kind {
    /// `dynamic`, `static` or `kinematic`.
    pub const fn as_str(self) -> &'static str {
        ["dynamic", "static", "kinematic"][self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
