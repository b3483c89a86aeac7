//! What each mover wants, and how far it might get.

mod forces;
mod reach;

use jostle_math::{Aabb, Side};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::forces::Forces;
pub(super) use self::reach::margin;
use self::reach::{any_reach, plain_reach};
use super::chunk::CHUNK;
use crate::bits::ones;
use crate::crew::Crew;
use crate::quad::Quad;
use crate::settings::Settings;
use crate::solver::{Sketch, View};
use crate::store::{Bodies, Record, Stride};
use crate::{BodyId, Kind};

/// Movers that fit the nearest cache. Two short loops over them overlap better than one long one.
const BLOCK: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Intents {
    /// For each mover, the box that it stays in during this step. Only bodies whose reaches meet can affect
    /// each other.
    pub(super) reaches: Vec<Quad>,
    pub(super) sketches: Vec<Sketch>,
    /// The riders that may be bouncing off their carrier, and their `down` sides.
    pub(super) rebounds: Vec<(u32, Side)>,
    /// The kinematic movers.
    pub(super) drivers: Vec<u32>,
    /// Where each body that is being chased is.
    quarries: FxHashMap<BodyId, Aabb>,
    notes: Vec<Notes>,
}

/// What a chunk found.
#[derive(Debug, Default)]
struct Notes {
    strays: Vec<u32>,
    drivers: Vec<u32>,
}

pub(super) fn intend(crew: &Crew, settings: &Settings, bodies: &mut Bodies, intents: &mut Intents) {
    let Intents { reaches, sketches, rebounds, drivers, quarries, notes } = intents;
    rebounds.clear();

    quarries.clear();
    quarries.extend(bodies.traits.quarries().filter_map(|id| Some((id, bodies.get(id)?.aabb))));
    reaches.resize(bodies.movers.len(), Quad::ZERO);
    sketches.resize(bodies.movers.len(), Sketch::default());
    notes.resize_with(bodies.movers.len().div_ceil(CHUNK), Notes::default);

    let forces = Forces { settings: *settings, table: &bodies.traits, quarries };
    let chunks = (
        bodies.movers.par_chunks_mut(CHUNK),
        bodies.rooms.boxes.par_chunks(CHUNK),
        reaches.par_chunks_mut(CHUNK),
        sketches.par_chunks_mut(CHUNK),
        notes.par_iter_mut(),
    );
    crew.each(chunks.into_par_iter(), |chunk, (records, rooms, reaches, sketches, notes)| {
        for start in (0..records.len()).step_by(BLOCK) {
            let (first, records) = (chunk * CHUNK + start, &mut records[start..]);
            let found = intend_block(
                &forces,
                records,
                &rooms[start..],
                &mut reaches[start..],
                &mut sketches[start..],
            );
            notes.strays.extend(ones(found.strays).map(|index| (first + index) as u32));
            notes.drivers.extend(ones(found.drivers).map(|index| (first + index) as u32));
        }
    });

    drivers.clear();
    for notes in notes {
        notes.strays.drain(..).for_each(|mover| bodies.rooms.mark_stale(mover));
        drivers.append(&mut notes.drivers);
    }
    crew.count("bodies", bodies.movers.len());
}

/// A bit for each mover of a block.
struct Flags {
    strays: u64,
    drivers: u64,
}

#[inline(never)]
fn intend_block(
    forces: &Forces,
    records: &mut [Record],
    rooms: &[Aabb],
    reaches: &mut [Quad],
    sketches: &mut [Sketch],
) -> Flags {
    let count = records.len().min(BLOCK);
    let (rooms, reaches, sketches) = (&rooms[..count], &mut reaches[..count], &mut sketches[..count]);
    let mut coasting = [Stride::ZERO; BLOCK];
    for (record, coasting) in records.iter_mut().zip(&mut coasting) {
        *coasting = forces.act_on(record);
    }
    let mut flags = Flags { strays: 0, drivers: 0 };
    for (index, record) in records[..count].iter().enumerate() {
        let (aabb, coasting) = (Quad::of(record.aabb), coasting[index]);
        let sketch = Sketch::moving(aabb, record.wanted);
        let reach = plain_reach(record, aabb, coasting, forces.table).unwrap_or_else(|| {
            flags.drivers |= u64::from(record.kind == Kind::Kinematic) << index;
            any_reach(record, coasting, forces.table)
        });
        (reaches[index], sketches[index]) = (reach, sketch);
    }
    // A vast room may seem not to hold a reach that it does. That costs a patch, and changes nothing.
    let strays = rooms.iter().zip(&*reaches).map(|(&room, &reach)| !Quad::of(room).contains(reach));
    flags.strays = strays.rfold(0, |bits, strays| bits * 2 + u64::from(strays));
    flags
}

impl Intents {
    pub(super) fn view<'a>(&'a self, settings: &'a Settings, bodies: &'a Bodies) -> View<'a> {
        View { settings, bodies, reaches: &self.reaches, sketches: &self.sketches }
    }

    /// The reach of the mover that has this record.
    #[inline]
    pub(super) fn reach(&self, record: &Record, mover: u32) -> Aabb {
        (self.reaches[mover as usize] - self.sketches[mover as usize].aabb).around(record.aabb)
    }

    /// Does what [`intend`] does, for the movers that have woken since.
    pub(super) fn catch_up(&mut self, settings: &Settings, bodies: &mut Bodies) {
        let forces = Forces { settings: *settings, table: &bodies.traits, quarries: &self.quarries };
        let done = self.reaches.len();
        for (mover, record) in (done as u32..).zip(&mut bodies.movers[done..]) {
            let coasting = forces.act_on(record);
            self.reaches.push(any_reach(record, coasting, forces.table));
            self.sketches.push(Sketch::moving(Quad::of(record.aabb), record.wanted));
            self.drivers.extend((record.kind == Kind::Kinematic).then_some(mover));
        }
    }
}
