//! Writes a snapshot's contents.

use rustc_hash::FxHashMap;

use super::{Head, Motion, Pair, Row};
use crate::Event;
use crate::file::Wire;
use crate::settings::Settings;
use crate::state::{Meeting, Meetings, State};
use crate::store::{Record, Saved};

pub(super) fn write(state: &State<Saved>, events: &[Event], out: &mut Vec<u8>) {
    let Settings { gravity, tick_rate, bounds, .. } = state.settings;
    Head { gravity, tick_rate, bounds, tick: state.tick.0, next_id: state.next_id }.put(out);
    write_bodies(state, out);
    let Meetings { contacts, insides, crossed } = &state.meetings;
    for meetings in [contacts, insides, crossed] {
        pairs(meetings).put(out);
    }
    (events.len() as u64).put(out);
    events.iter().for_each(|event| event.put(out));
}

fn write_bodies(state: &State<Saved>, out: &mut Vec<u8>) {
    let mut records: Vec<_> = state.bodies.iter().map(|record| (record.id, record)).collect();
    records.sort_unstable_by_key(|&(id, _)| id);

    // Traits are numbered in order of first use, as their keys tell of the world's past.
    let (mut traits, mut numbers) = (Vec::new(), FxHashMap::default());
    for (_, record) in &records {
        numbers.entry(record.traits).or_insert_with(|| {
            traits.push(state.bodies.traits[record.traits].to_body());
            traits.len() as u32 - 1
        });
    }
    traits.put(out);

    (records.len() as u64).put(out);
    let mut last = 0;
    for (id, record) in records {
        let skipped = id.get() - std::mem::replace(&mut last, id.get()) - 1;
        let Record { aabb, mass, user, .. } = *record;
        let motion = Some(motion(state, record)).filter(|motion| *motion != Motion::default());
        Row { skipped, traits: numbers[&record.traits], aabb, mass, user, motion }.put(out);
    }
}

fn motion(state: &State<Saved>, record: &Record) -> Motion {
    let Record { id, velocity, wanted, lent, moved, unsettled, arriving, .. } = *record;
    let [ejected, walked, walking] =
        [&state.ejections, &state.walks.last, &state.walks.next].map(|shifts| shifts.get(&id).copied());
    Motion { velocity, wanted, lent, moved, unsettled, arriving, ejected, walked, walking }
}

fn pairs(meetings: &[Meeting]) -> Vec<Pair> {
    let pair = |&Meeting { ids, users, listening, side, .. }: &Meeting| Pair { ids, users, listening, side };
    let mut pairs: Vec<_> = meetings.iter().map(pair).collect();
    // Crossings come in the grid's order. Only that of one pair's crossings counts, and this sort keeps it.
    pairs.sort_by_key(|pair| pair.ids);
    pairs
}
