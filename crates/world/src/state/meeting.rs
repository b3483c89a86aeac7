//! The pairs of bodies that events tell of.

use jostle_math::{Impact, Side};

use crate::body::Relation;
use crate::geometry::{Disc, Path, Tilt, Touch, side_towards};
use crate::id::BodyId;
use crate::store::{PropertyTable, Record, Space};
use crate::util::digest::digest;
use crate::util::float::{greater, unit};

/// The pairs that events have been told of, or are yet to be.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meetings {
    /// In contact in the last step, in order of ids.
    pub(crate) contacts: Vec<Meeting>,
    /// Detected, and sharing area at the end of the last step, in order of ids.
    pub(crate) insides: Vec<Meeting>,
    /// Detected during a move made since then.
    pub(crate) crossed: Vec<Meeting>,
}

impl Meetings {
    /// Lists the detections of a body that takes `path` while all others stand still.
    pub(crate) fn note_crossings(&mut self, space: Space, body: &Record, path: &Path) {
        let table = &space.properties;
        space.search(space.noticed_by(body), path.bounds(), |_, other| {
            if body.relation(other, table) == Relation::Detecting
                && let Some(impact) = path.sweep(&Path::still(other.shape(table)))
            {
                self.crossed.extend(Meeting::of_impact(body, impact, other, table));
            }
        });
    }
}

/// Two bodies that touch or overlap, at least one with its events on. The smaller id is first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meeting {
    pub(crate) ids: [BodyId; 2],
    pub(crate) users: [u64; 2],
    pub(crate) listening: [bool; 2],
    /// The face of the first.
    pub(crate) side: Side,
    pub(crate) tilt: Tilt,
    pub(crate) overlap: Overlap,
    /// Of a detection: when it began.
    pub(crate) fraction: f64,
    /// Of a contact.
    pub(crate) speed: f64,
    /// Of a contact.
    pub(crate) impulse: f64,
}

/// What two bodies share now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    None,
    /// One is inside the other, which detects it.
    Inside,
    /// Both are soft.
    Discs,
}

impl Meeting {
    /// `None` if neither listens.
    #[inline]
    pub(crate) fn new(body: &Record, side: Side, other: &Record, table: &PropertyTable) -> Option<Self> {
        let is_first = body.id < other.id;
        let (a, b, side) =
            std::hint::select_unpredictable(is_first, (body, other, side), (other, body, side.opposite()));
        let listening = [table[a.property_key].events, table[b.property_key].events];
        (listening[0] | listening[1]).then_some(Self {
            ids: [a.id, b.id],
            users: [a.user, b.user],
            listening,
            side,
            tilt: Tilt::NONE,
            overlap: Overlap::None,
            fraction: 0.0,
            speed: 0.0,
            impulse: 0.0,
        })
    }

    pub(crate) fn of_touch(
        body: &Record,
        touch: Touch,
        other: &Record,
        table: &PropertyTable,
    ) -> Option<Self> {
        Some(Self { tilt: touch.tilt(), ..Self::new(body, touch.side, other, table)? })
    }

    /// That of a body that has crossed another in an `impact`.
    pub(crate) fn of_impact(
        body: &Record,
        impact: Impact,
        other: &Record,
        table: &PropertyTable,
    ) -> Option<Self> {
        let tilt = body.shape(table).tilt(other.shape(table), impact);
        Some(Self { tilt, ..Self::new(body, impact.side, other, table)? })
    }

    /// That of two soft bodies, if their discs overlap.
    pub(crate) fn of_discs(a: &Record, b: &Record, table: &PropertyTable) -> Option<Self> {
        let (a, b) = if a.canonical_order(b, table).is_lt() { (a, b) } else { (b, a) };
        let way = Disc::within(a.aabb).overlap(Disc::within(b.aabb))?;
        let speed = greater(0.0, unit(way.to_dvec2()).dot(a.velocity - b.velocity));
        Some(Self { overlap: Overlap::Discs, speed, ..Self::new(a, side_towards(way), b, table)? })
    }

    /// That of two bodies that have moved, one detecting the other, if `sweep` finds that they met.
    pub(crate) fn of_detection(
        a: &Record,
        b: &Record,
        table: &PropertyTable,
        sweep: impl FnOnce(&Record, &Record) -> Option<Impact>,
    ) -> Option<Self> {
        // Between two bodies with the same centre, the side depends on which is asked about.
        let (a, b) = if a.canonical_order(b, table).is_lt() { (a, b) } else { (b, a) };
        let impact = sweep(a, b)?;
        let overlap = if a.shape(table).overlaps(b.shape(table)) { Overlap::Inside } else { Overlap::None };
        Some(Self { overlap, fraction: impact.fraction, ..Self::of_impact(a, impact, b, table)? })
    }

    /// Two sightings of one pair in one step, the earlier first.
    pub(crate) fn merged(self, later: Self) -> Self {
        Self {
            side: self.side,
            tilt: self.tilt,
            fraction: self.fraction,
            speed: greater(self.speed, later.speed),
            impulse: self.impulse + later.impulse,
            ..later
        }
    }

    pub(super) fn digest(&self, list: u64) -> u64 {
        let [a, b] = self.ids.map(BodyId::get);
        let [a_listens, b_listens] = self.listening.map(u64::from);
        let face = self.side as u64 | (u64::from(self.tilt.to_bits()) << 32);
        digest([list, a, b, self.users[0], self.users[1], a_listens, b_listens, face])
    }
}
