//! Writes a snapshot's contents.

use jostle_math::Aabb;
use rustc_hash::FxHashMap;

use super::grids;
use super::layout::{DROPS_SINCE, Head, Movement, Pair, Row};
use crate::error::FileKind;
use crate::event::Event;
use crate::id::BodyId;
use crate::persist::values::Facing;
use crate::persist::wire::{Wire, Writer};
use crate::settings::Settings;
use crate::state::{Meeting, Meetings, State};
use crate::store::Record;
use crate::util::compact::CompactSort;

/// What a snapshot takes of a world.
struct Part<'a> {
    /// In order of id.
    records: Vec<(BodyId, &'a Record)>,
    /// `None` for the whole.
    area: Option<Aabb>,
}

impl<'a> Part<'a> {
    fn new(records: impl Iterator<Item = &'a Record>, area: Option<Aabb>) -> Self {
        let mut records: Vec<_> = records.map(|record| (record.id, record)).collect();
        records.order_by_key(|&(id, _)| id);
        Self { records, area }
    }

    fn may_name(&self, id: BodyId) -> bool {
        self.area.is_none() || id.is_cell() || self.records.binary_search_by_key(&id, |it| it.0).is_ok()
    }
}

pub(crate) fn write(state: &State, events: &[Event], attachment: &[u8]) -> Vec<u8> {
    let mut out = contents(state, events, &Part::new(state.bodies.iter(), None));
    out.bytes.extend_from_slice(attachment);
    FileKind::Snapshot.seal(&out)
}

/// A snapshot of these `records` and of the cells about `area`, which names no other body.
pub(crate) fn write_excerpt(state: &State, events: &[Event], records: &[Record], area: Aabb) -> Vec<u8> {
    FileKind::Snapshot.seal(&contents(state, events, &Part::new(records.iter(), Some(area))))
}

fn contents(state: &State, events: &[Event], part: &Part) -> Writer {
    let mut out = Writer::default();
    let Settings { gravity, tick_rate, bounds, .. } = state.settings;
    Head { gravity, tick_rate, bounds, tick: state.tick.0, next_id: state.next_id }.put(&mut out);
    if !state.dropping.is_empty() {
        out.raise_version(DROPS_SINCE);
    }
    grids::write(state, part.area, &mut out);
    write_bodies(state, part, &mut out);
    let Meetings { contacts, insides, crossed } = &state.meetings;
    for meetings in [contacts, insides, crossed] {
        pairs(meetings, part).put(&mut out);
    }
    let events = events.iter().filter(|event| part.may_name(event.body) && part.may_name(event.other));
    (events.clone().count() as u64).put(&mut out);
    events.for_each(|event| event.put(&mut out));
    out
}

fn write_bodies(state: &State, part: &Part, out: &mut Writer) {
    // Properties are numbered in order of first use, as their keys tell of the world's past.
    let (mut properties, mut numbers) = (Vec::new(), FxHashMap::default());
    for (_, record) in &part.records {
        numbers.entry(record.property_key).or_insert_with(|| {
            let body = state.bodies.properties[record.property_key].to_body();
            properties.push(body.naming_only(|id| part.may_name(id)));
            properties.len() as u32 - 1
        });
    }
    properties.put(out);

    (part.records.len() as u64).put(out);
    let mut last = 0;
    for &(id, record) in &part.records {
        let skipped = id.get() - std::mem::replace(&mut last, id.get()) - 1;
        let Record { aabb, mass, user, .. } = *record;
        let movement = Some(movement(state, record)).filter(|movement| *movement != Movement::default());
        Row { skipped, properties: numbers[&record.property_key], aabb, mass, user, movement }.put(out);
    }
}

fn movement(state: &State, record: &Record) -> Movement {
    let Record { id, velocity, wanted, lent, moved, unsettled, arriving, .. } = *record;
    let [ejected, walked, walking] =
        [&state.ejections, &state.walks.last, &state.walks.next].map(|shifts| shifts.get(&id).copied());
    let under_way = arriving || state.dropping.contains(&id);
    Movement { velocity, wanted, lent, moved, unsettled, under_way, ejected, walked, walking }
}

fn pairs(meetings: &[Meeting], part: &Part) -> Vec<Pair> {
    let pair = |&Meeting { ids, users, listening, side, tilt, .. }: &Meeting| Pair {
        ids,
        users,
        listening,
        facing: Facing { side, tilt },
    };
    let named = meetings.iter().filter(|meeting| meeting.ids.iter().all(|&id| part.may_name(id)));
    let mut pairs: Vec<_> = named.map(pair).collect();
    // Crossings come in the grid's order. Only that of one pair's crossings counts, and this sort keeps it.
    pairs.order_stably_by_key(|pair| pair.ids);
    pairs
}
