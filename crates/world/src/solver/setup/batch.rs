//! What a solver is given, and what it gives back.

use jostle_math::{Axis, DVec2, Side, Vector};

use super::appeal::Appeal;
use super::pairs::PairLists;
use crate::geometry::{Displacement, Track};
use crate::state::Meeting;
use crate::store::Place;

/// A batch has at most this many bodies, unless it is one island.
pub(crate) const BATCH: usize = 256;
/// An island with more bodies than this is a *crowd*. It has a batch to itself, and is solved with less care.
pub(crate) const CROWD: usize = 64;

/// Whole islands, and what solving them gave.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// The dynamic movers. An index into this is a *member*.
    pub(crate) movers: Vec<u32>,
    /// Between members.
    pub(crate) pairs: PairLists,
    /// Whether it is one island of more than [`CROWD`] bodies.
    pub(crate) is_crowd: bool,
    pub(crate) outcome: Outcome,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// By axis, and then by member.
    pub(crate) motions: [Vec<(i32, f64)>; 2],
    /// In two lists, so that the lanes can fill them at once.
    pub(crate) contacts: [Vec<Meeting>; 2],
    pub(crate) crushes: Vec<Crush>,
    pub(crate) rebounds: Vec<Rebound>,
    /// The movers that went far and not straight, if events might tell of what they passed.
    pub(crate) detours: Vec<(u32, Track)>,
    pub(crate) appeals: Vec<Appeal>,
    pub(crate) rounds: usize,
}

impl Outcome {
    /// A member's move and velocity.
    #[inline]
    pub(crate) fn motion(&self, member: u32) -> (Displacement, DVec2) {
        let (x, y) = (self.motions[0][member as usize], self.motions[1][member as usize]);
        (Displacement::from_steps([x.0, y.0]), DVec2::new(x.1, y.1))
    }
}

/// Two overlapping members that are to be pushed apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parting {
    pub(crate) members: [u32; 2],
    pub(crate) axis: Axis,
}

/// A mover that had no room to get out of the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crush {
    pub(crate) mover: u32,
    pub(crate) side: Side,
    pub(crate) by: Place,
}

/// A mover that has slid along a wall since it hit it, where it should have bounced off or stuck.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rebound {
    pub(crate) mover: u32,
    /// Its own face.
    pub(crate) side: Side,
    pub(crate) wall: Place,
    /// Of the tick, at the hit.
    pub(crate) fraction: f64,
    /// Its move up to the hit, and what it then had left.
    pub(crate) before: Vector,
    pub(crate) rest: Vector,
    /// As it hit, in the world's time.
    pub(crate) velocity: DVec2,
    pub(crate) bounces: bool,
    /// Whether it had been stopped on the other axis by then.
    pub(crate) is_held: bool,
    /// Whether the face is a slanted one. It has then waited there, and not slid.
    pub(crate) is_slanted: bool,
}
