//! All that decides a world's future, apart from the scratch that only makes it quick.

mod meeting;
mod region;
mod walks;

use jostle_math::Vector;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::meeting::{Meeting, Meetings, Overlap};
pub(crate) use self::region::Region;
use self::walks::Walks;
use crate::id::{BodyId, Tick};
use crate::settings::Settings;
use crate::store::Bodies;
use crate::util::digest::digest;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) tick: Tick,
    pub(crate) next_id: BodyId,
    pub(crate) bodies: Bodies,
    pub(crate) meetings: Meetings,
    /// How far the last step pushed bodies out of others, before it moved them.
    pub(crate) ejections: FxHashMap<BodyId, Vector>,
    pub(crate) walks: Walks,
    /// The bodies that are on their way down through a sinking ledge.
    pub(crate) dropping: FxHashSet<BodyId>,
    pub(crate) suspended: Region,
}

impl State {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            tick: Tick::default(),
            next_id: BodyId::FIRST,
            bodies: Bodies::default(),
            meetings: Meetings::default(),
            ejections: FxHashMap::default(),
            walks: Walks::default(),
            dropping: FxHashSet::default(),
            suspended: Region::default(),
        }
    }

    /// Reuses its buffers, as a derived `clone_from` would not.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { settings, tick, next_id, bodies, meetings, ejections, walks, dropping, suspended } =
            source;
        (self.settings, self.tick, self.next_id) = (*settings, *tick, *next_id);
        self.bodies.copy_from(bodies);
        let Meetings { contacts, insides, crossed } = meetings;
        self.meetings.contacts.clone_from(contacts);
        self.meetings.insides.clone_from(insides);
        self.meetings.crossed.clone_from(crossed);
        let copies = [&mut self.ejections, &mut self.walks.last, &mut self.walks.next];
        for (copy, shifts) in copies.into_iter().zip([ejections, &walks.last, &walks.next]) {
            copy.clear();
            copy.extend(shifts);
        }
        self.dropping.clear();
        self.dropping.extend(dropping);
        self.suspended = suspended.clone();
    }

    /// A body that is put somewhere is not drawn on its way there, and drops through nothing.
    pub(crate) fn forget_way_of(&mut self, id: BodyId) {
        self.ejections.remove(&id);
        self.walks.forget(id);
        self.dropping.remove(&id);
    }

    /// Bodies are summed, so that neither their order nor their sleep counts.
    pub(crate) fn hash(&self) -> u64 {
        let Self { settings, bodies, meetings, dropping, .. } = self;
        let movers = bodies.movers.iter().map(|record| record.digest(&bodies.properties));
        let lists = (0..).zip([&meetings.contacts, &meetings.insides, &meetings.crossed]);
        let meetings =
            lists.flat_map(|(list, meetings)| meetings.iter().map(move |meeting| meeting.digest(list)));
        let dropping = dropping.iter().map(|id| digest([id.get()]));
        let sum = movers.chain(meetings).chain(dropping).fold(bodies.statics.digest(), u64::wrapping_add);
        let bounds = settings.bounds.map_or([0.0; 4], |bounds| {
            let (min, max) = (bounds.min.to_dvec2(), bounds.max.to_dvec2());
            [min.x, min.y, max.x, max.y]
        });
        digest([
            sum.wrapping_add(bodies.sleepers.tally.digest).wrapping_add(self.suspended.digest()),
            self.tick.0,
            self.next_id.get(),
            digest([settings.gravity.x, settings.gravity.y, settings.tick_rate].map(f64::to_bits)),
            digest(bounds.map(f64::to_bits)),
        ])
    }
}
