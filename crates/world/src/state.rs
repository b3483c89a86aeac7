//! All that decides a world's future, apart from the scratch that only makes it quick.

use jostle_math::{Side, Vector};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::float::greater;
use crate::settings::Settings;
use crate::store::{Bodies, Record, TraitsTable};
use crate::walks::Walks;
use crate::{BodyId, Tick};

/// A checkpoint holds its bodies in a leaner form.
#[derive(Clone, Debug)]
pub(crate) struct State<B = Bodies> {
    pub(crate) settings: Settings,
    pub(crate) tick: Tick,
    pub(crate) next_id: BodyId,
    pub(crate) bodies: B,
    pub(crate) meetings: Meetings,
    /// How far the last step pushed bodies out of others, before it moved them.
    pub(crate) ejections: FxHashMap<BodyId, Vector>,
    pub(crate) walks: Walks,
}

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

/// Two bodies that touch or overlap, at least one with its events on. The smaller id is first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meeting {
    pub(crate) ids: [BodyId; 2],
    pub(crate) users: [u64; 2],
    pub(crate) listening: [bool; 2],
    /// The face of the first.
    pub(crate) side: Side,
    /// Of a detection: whether they share area now.
    pub(crate) inside: bool,
    /// Of a detection: when it began.
    pub(crate) fraction: f64,
    /// Of a contact.
    pub(crate) speed: f64,
    /// Of a contact.
    pub(crate) impulse: f64,
}

impl Meeting {
    /// `None` if neither listens.
    #[inline]
    pub(crate) fn new(body: &Record, side: Side, other: &Record, table: &TraitsTable) -> Option<Self> {
        let is_first = body.id < other.id;
        let (a, b, side) =
            std::hint::select_unpredictable(is_first, (body, other, side), (other, body, side.opposite()));
        let listening = [table[a.traits].events, table[b.traits].events];
        (listening[0] | listening[1]).then_some(Self {
            ids: [a.id, b.id],
            users: [a.user, b.user],
            listening,
            side,
            inside: false,
            fraction: 0.0,
            speed: 0.0,
            impulse: 0.0,
        })
    }

    /// Two sightings of one pair in one step, the earlier first.
    pub(crate) fn merged(self, later: Self) -> Self {
        Self {
            side: self.side,
            fraction: self.fraction,
            speed: greater(self.speed, later.speed),
            impulse: self.impulse + later.impulse,
            ..later
        }
    }

    fn digest(&self, list: u64) -> u64 {
        let [a, b] = self.ids.map(BodyId::get);
        let [a_listens, b_listens] = self.listening.map(u64::from);
        digest([list, a, b, self.users[0], self.users[1], a_listens, b_listens, self.side as u64])
    }
}

impl<B: Default> State<B> {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            tick: Tick::default(),
            next_id: BodyId::FIRST,
            bodies: B::default(),
            meetings: Meetings::default(),
            ejections: FxHashMap::default(),
            walks: Walks::default(),
        }
    }

    /// Reuses its buffers, as a derived `clone_from` would not.
    pub(crate) fn copy_all_but_bodies<C>(&mut self, source: &State<C>) {
        let State { settings, tick, next_id, bodies: _, meetings, ejections, walks } = source;
        (self.settings, self.tick, self.next_id) = (*settings, *tick, *next_id);
        let Meetings { contacts, insides, crossed } = meetings;
        self.meetings.contacts.clone_from(contacts);
        self.meetings.insides.clone_from(insides);
        self.meetings.crossed.clone_from(crossed);
        let copies = [&mut self.ejections, &mut self.walks.last, &mut self.walks.next];
        for (copy, shifts) in copies.into_iter().zip([ejections, &walks.last, &walks.next]) {
            copy.clear();
            copy.extend(shifts);
        }
    }
}

impl State {
    /// A body that is put somewhere is not drawn on its way there.
    pub(crate) fn forget_way_of(&mut self, id: BodyId) {
        self.ejections.remove(&id);
        self.walks.forget(id);
    }

    /// Bodies are summed, so that neither their order nor their sleep counts.
    pub(crate) fn hash(&self) -> u64 {
        let Self { settings, bodies, meetings, .. } = self;
        let movers = bodies.movers.iter().map(|record| record.digest(&bodies.traits));
        let lists = (0..).zip([&meetings.contacts, &meetings.insides, &meetings.crossed]);
        let meetings =
            lists.flat_map(|(list, meetings)| meetings.iter().map(move |meeting| meeting.digest(list)));
        let sum = movers.chain(meetings).fold(bodies.statics.digest, u64::wrapping_add);
        let bounds = settings.bounds.map_or([0.0; 4], |bounds| {
            let (min, max) = (bounds.min.to_dvec2(), bounds.max.to_dvec2());
            [min.x, min.y, max.x, max.y]
        });
        digest([
            sum.wrapping_add(bodies.sleepers.digest),
            self.tick.0,
            self.next_id.get(),
            digest([settings.gravity.x, settings.gravity.y, settings.tick_rate].map(f64::to_bits)),
            digest(bounds.map(f64::to_bits)),
        ])
    }
}

/// The same on every platform.
pub(crate) fn digest<const N: usize>(words: [u64; N]) -> u64 {
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}
