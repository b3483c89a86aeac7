//! What a step reports.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::Arc;

use jostle_math::{DVec2, Side};

use crate::geometry::Tilt;
use crate::id::BodyId;

/// What happened in an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The first tick of a contact: a hit during the tick, or faces that touch at its end.
    Begin,
    /// Each later tick of a contact.
    Ongoing,
    /// The first tick without a contact, be it that either body was removed.
    End,
    /// The first tick of sharing area with something detected.
    Enter,
    /// Each later tick that ends with them sharing area.
    Inside,
    /// They no longer share area. It comes in the same tick as `Enter` if one passed right through.
    Exit,
    /// Each tick in which the body has no room, and so overlaps the kinematic body `other`.
    Crushed,
    /// The body left the world's bounds by their `side`, and was removed.
    Left,
}

impl EventKind {
    /// The name in lower case.
    pub const fn as_str(self) -> &'static str {
        ["begin", "ongoing", "end", "enter", "inside", "exit", "crushed", "left"][self as usize]
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Something that happened in the last step, told from the view of a body that has its events on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom. It may have been removed since.
    pub body: BodyId,
    /// With whom. It too may have been removed. On `Left`, which takes only one body, it is `body` again.
    pub other: BodyId,
    /// The face of `body` that touches, or with which it entered or left.
    pub side: Side,
    /// The `user` of `body`.
    pub user: u64,
    /// The `user` of `other`.
    pub other_user: u64,
    /// On `Begin` and `Ongoing`, the speed at which the two were closing; else 0.
    pub speed: f64,
    /// On `Begin` and `Ongoing`, the momentum that passed between the two faces in this tick; else 0. It
    /// is never negative, and pushed `body` away from its `side`.
    pub impulse: f64,
    /// On `Enter`, the fraction of the tick at which it happened; else 0.
    pub fraction: f64,
    pub(crate) tilt: Tilt,
}

impl Event {
    /// The unit vector that points from the face of `other` towards `body`: up, if it stands on level ground. It is
    /// opposite to [`side`](Self::side), unless that face is slanted.
    pub fn normal(&self) -> DVec2 {
        self.tilt.normal(self.side.opposite())
    }
}

/// An iterator over one step's events, from [`World::events`](crate::World::events).
///
/// It does not borrow the world, and copies nothing until it is read. Later steps leave it as it is.
#[derive(Clone)]
#[must_use]
pub struct Events {
    all: Arc<Vec<Event>>,
    unread: Range<usize>,
}

impl Events {
    pub(crate) fn new(all: &Arc<Vec<Event>>) -> Self {
        Self { all: Arc::clone(all), unread: 0..all.len() }
    }

    /// The events that have not been read yet.
    pub fn as_slice(&self) -> &[Event] {
        &self.all[self.unread.clone()]
    }
}

impl Iterator for Events {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.unread.next().map(|index| self.all[index])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.unread.size_hint()
    }
}

impl DoubleEndedIterator for Events {
    #[inline]
    fn next_back(&mut self) -> Option<Event> {
        self.unread.next_back().map(|index| self.all[index])
    }
}

impl ExactSizeIterator for Events {}

impl FusedIterator for Events {}

impl PartialEq for Events {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}

/// A list to write new events over. An [`Events`] that is still held keeps the old one, which is not copied.
pub(crate) fn unshared(events: &mut Arc<Vec<Event>>) -> &mut Vec<Event> {
    if Arc::strong_count(events) > 1 {
        *events = Arc::default();
    }
    Arc::make_mut(events)
}
