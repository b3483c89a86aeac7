//! What a solver may ask for, when it finds that an island needs other terms.

use jostle_math::{Length, Side};

use crate::store::Place;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Appeal {
    Slip(Slip),
    /// A slip that this mover was granted had no room.
    Stuck(u32),
    Plough(Plough),
}

/// A nudge that takes more than its own body. The wall then pushes the mover past its corner, and does not stop it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slip {
    pub(crate) mover: u32,
    pub(crate) wall: Place,
    pub(crate) way: Side,
    /// How far that way the mover ends from where it began.
    pub(crate) distance: Length,
}

/// A heavy mover's way through the light ones that held it back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plough {
    pub(crate) mover: u32,
    pub(crate) side: Side,
    pub(crate) distance: Length,
}

/// The appeals that were granted, in order of movers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grants<'a> {
    pub(crate) slips: &'a [Slip],
    pub(crate) ploughs: &'a [Plough],
}

impl<'a> Grants<'a> {
    #[inline]
    pub(crate) fn slips_of(self, mover: u32) -> &'a [Slip] {
        run_of(self.slips, mover, |slip| slip.mover)
    }

    pub(crate) fn ploughs_of(self, mover: u32) -> &'a [Plough] {
        run_of(self.ploughs, mover, |plough| plough.mover)
    }
}

#[inline]
fn run_of<T>(sorted: &[T], mover: u32, of: impl Fn(&T) -> u32) -> &[T] {
    &sorted[sorted.partition_point(|item| of(item) < mover)..sorted.partition_point(|item| of(item) <= mover)]
}
