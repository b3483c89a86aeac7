//! Where a step's meetings come from.

use crate::id::BodyId;
use crate::state::{Meeting, Overlap};
use crate::step::rebound::Flights;
use crate::store::{Bodies, Place};

/// Some pairs that may have met.
#[derive(Clone, Copy)]
pub(super) enum Run<'a> {
    Met(&'a [Meeting]),
    /// Each is a mover and a body within its reach, one of which detects the other. They are looked at only once they
    /// are in order, since a sensor over a crowd has many, and most are as they were.
    Near(&'a [(u32, Place)]),
}

impl Run<'_> {
    /// Visits the ids of each pair, the smaller first.
    #[inline]
    pub(super) fn each_pair(self, bodies: &Bodies, mut visit: impl FnMut([BodyId; 2])) {
        match self {
            Self::Met(meetings) => meetings.iter().for_each(|meeting| visit(meeting.ids)),
            Self::Near(pairs) => pairs.iter().for_each(|&(mover, other)| {
                let (a, b) = (bodies.movers[mover as usize].id, bodies.inspect(other, |record| record.id));
                visit([a.min(b), a.max(b)]);
            }),
        }
    }

    #[inline]
    pub(super) fn lead(self, offset: usize) -> Lead {
        match self {
            Self::Met(meetings) => Lead::Met(meetings[offset]),
            Self::Near(pairs) => Lead::Near(pairs[offset].0, pairs[offset].1),
        }
    }
}

/// One pair of a [`Run`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Lead {
    Met(Meeting),
    Near(u32, Place),
}

impl Lead {
    /// How the two have met, if they have. `was` looks them up in the last step.
    #[inline]
    pub(super) fn follow<'a>(
        self,
        bodies: &Bodies,
        flights: &Flights,
        was: impl FnOnce() -> Option<&'a Meeting>,
    ) -> Option<Meeting> {
        let (mover, other) = match self {
            Self::Met(meeting) => return Some(meeting),
            Self::Near(mover, other) => (mover, other),
        };
        let (a, table) = (&bodies.movers[mover as usize], &bodies.properties);
        bodies.inspect(other, |b| {
            if flights.has_flown(a.id) || flights.has_flown(b.id) {
                return None;
            }
            let stays = was().filter(|_| a.shape(table).overlaps(b.shape(table))).and_then(|was| {
                Meeting::new(a, was.side, b, table).filter(|is| is.listening == was.listening)
            });
            let stays = stays.map(|is| Meeting { overlap: Overlap::Inside, ..is });
            stays.or_else(|| Meeting::of_detection(a, b, table, |a, b| a.path(table).sweep(&b.path(table))))
        })
    }
}
