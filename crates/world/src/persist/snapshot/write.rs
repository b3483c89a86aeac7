//! Writes a snapshot's contents.

use rustc_hash::FxHashMap;

use super::grids;
use super::layout::{DROPS_SINCE, Head, Movement, Pair, Row};
use crate::error::FileKind;
use crate::event::Event;
use crate::persist::values::Facing;
use crate::persist::wire::{Wire, Writer};
use crate::settings::Settings;
use crate::state::{Meeting, Meetings, State};
use crate::store::Record;
use crate::util::compact::CompactSort;

pub(crate) fn write(state: &State, events: &[Event], attachment: &[u8]) -> Vec<u8> {
    let mut out = Writer::default();
    write_contents(state, events, &mut out);
    out.bytes.extend_from_slice(attachment);
    FileKind::Snapshot.seal(&out)
}

fn write_contents(state: &State, events: &[Event], out: &mut Writer) {
    let Settings { gravity, tick_rate, bounds, .. } = state.settings;
    Head { gravity, tick_rate, bounds, tick: state.tick.0, next_id: state.next_id }.put(out);
    if !state.dropping.is_empty() {
        out.raise_version(DROPS_SINCE);
    }
    grids::write(state, out);
    write_bodies(state, out);
    let Meetings { contacts, insides, crossed } = &state.meetings;
    for meetings in [contacts, insides, crossed] {
        pairs(meetings).put(out);
    }
    (events.len() as u64).put(out);
    events.iter().for_each(|event| event.put(out));
}

fn write_bodies(state: &State, out: &mut Writer) {
    let mut records: Vec<_> = state.bodies.iter().map(|record| (record.id, record)).collect();
    records.order_by_key(|&(id, _)| id);

    // Properties are numbered in order of first use, as their keys tell of the world's past.
    let (mut properties, mut numbers) = (Vec::new(), FxHashMap::default());
    for (_, record) in &records {
        numbers.entry(record.property_key).or_insert_with(|| {
            properties.push(state.bodies.properties[record.property_key].to_body());
            properties.len() as u32 - 1
        });
    }
    properties.put(out);

    (records.len() as u64).put(out);
    let mut last = 0;
    for (id, record) in records {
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

fn pairs(meetings: &[Meeting]) -> Vec<Pair> {
    let pair = |&Meeting { ids, users, listening, side, tilt, .. }: &Meeting| Pair {
        ids,
        users,
        listening,
        facing: Facing { side, tilt },
    };
    let mut pairs: Vec<_> = meetings.iter().map(pair).collect();
    // Crossings come in the grid's order. Only that of one pair's crossings counts, and this sort keeps it.
    pairs.order_stably_by_key(|pair| pair.ids);
    pairs
}
