//! What each mover wants, and how far it might get.

mod forces;
mod reach;

use jostle_math::Aabb;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::forces::Forces;
pub(super) use self::reach::margin;
use self::reach::{any_reach, plain_reach};
use super::chunk::CHUNK;
use super::route::Heading;
use super::shove::Reaches;
use crate::geometry::{Displacement, Extents, PackedMotion};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::solver::{Grants, View};
use crate::store::{Bodies, Record, SpaceMut};
use crate::util::bits::ones;
use crate::util::tasks::Tasks;

/// Movers that fit the nearest cache. Two short loops over them overlap better than one long one.
const BLOCK: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Intents {
    /// For each mover, the box that it stays in during this step. Only bodies whose reaches meet can affect
    /// each other.
    pub(super) reaches: Vec<Extents>,
    pub(super) motions: Vec<PackedMotion>,
    /// The kinematic movers.
    pub(super) kinematics: Vec<u32>,
    /// Where each body that is being chased is.
    targets: FxHashMap<BodyId, Aabb>,
    notes: Vec<Notes>,
}

/// What a chunk found.
#[derive(Debug, Default)]
struct Notes {
    strays: Vec<u32>,
    kinematics: Vec<u32>,
}

pub(super) fn intend(
    tasks: &Tasks,
    settings: &Settings,
    headings: &[Heading],
    space: &mut SpaceMut,
    intents: &mut Intents,
) {
    let Intents { reaches, motions, kinematics, targets, notes } = intents;
    targets.clear();
    targets.extend(space.properties.targets().filter_map(|id| Some((id, space.read().get(id)?.aabb))));
    reaches.resize(space.movers.len(), Extents::ZERO);
    motions.resize(space.movers.len(), PackedMotion::default());
    notes.resize_with(space.movers.len().div_ceil(CHUNK), Notes::default);

    let forces = Forces { settings: *settings, table: &space.bodies.properties, targets, headings };
    let chunks = (
        space.bodies.movers.par_chunks_mut(CHUNK),
        space.index.fat_boxes.boxes.par_chunks(CHUNK),
        reaches.par_chunks_mut(CHUNK),
        motions.par_chunks_mut(CHUNK),
        notes.par_iter_mut(),
    );
    tasks.each(chunks.into_par_iter(), |chunk, (records, fat_boxes, reaches, motions, notes)| {
        for start in (0..records.len()).step_by(BLOCK) {
            let (first, records) = (chunk * CHUNK + start, &mut records[start..]);
            let found = intend_block(
                &forces,
                first,
                records,
                &fat_boxes[start..],
                &mut reaches[start..],
                &mut motions[start..],
            );
            notes.strays.extend(ones(found.strays).map(|index| (first + index) as u32));
            notes.kinematics.extend(ones(found.kinematics).map(|index| (first + index) as u32));
        }
    });

    kinematics.clear();
    for notes in notes {
        notes.strays.drain(..).for_each(|mover| space.index.fat_boxes.mark_stale(mover));
        kinematics.append(&mut notes.kinematics);
    }
    tasks.count("bodies", space.movers.len());
}

/// A bit for each mover of a block.
struct Flags {
    strays: u64,
    kinematics: u64,
}

#[inline(never)]
fn intend_block(
    forces: &Forces,
    first: usize,
    records: &mut [Record],
    fat_boxes: &[Aabb],
    reaches: &mut [Extents],
    motions: &mut [PackedMotion],
) -> Flags {
    let count = records.len().min(BLOCK);
    let (fat_boxes, reaches, motions) = (&fat_boxes[..count], &mut reaches[..count], &mut motions[..count]);
    let mut coasting = [Displacement::ZERO; BLOCK];
    for ((record, coasting), mover) in records.iter_mut().zip(&mut coasting).zip(first..) {
        *coasting = forces.act_on(record, mover);
    }
    let mut flags = Flags { strays: 0, kinematics: 0 };
    for (index, record) in records[..count].iter().enumerate() {
        let (aabb, coasting) = (Extents::of(record.aabb), coasting[index]);
        let motion = PackedMotion::moving(aabb, record.wanted);
        let reach = plain_reach(record, aabb, coasting, forces.table).unwrap_or_else(|| {
            flags.kinematics |= u64::from(record.kind == Kind::Kinematic) << index;
            any_reach(record, coasting, forces.table)
        });
        (reaches[index], motions[index]) = (reach, motion);
    }
    // A vast fat box may seem not to hold a reach that it does. That costs a patch, and changes nothing.
    let strays =
        fat_boxes.iter().zip(&*reaches).map(|(&fat_box, &reach)| !Extents::of(fat_box).contains(reach));
    flags.strays = strays.rfold(0, |bits, strays| bits * 2 + u64::from(strays));
    flags
}

impl Intents {
    pub(super) fn view<'a>(&'a self, settings: &'a Settings, bodies: &'a Bodies) -> View<'a> {
        View { settings, bodies, reaches: &self.reaches, motions: &self.motions, grants: Grants::default() }
    }

    /// Whether any static or kinematic body may carry or push.
    pub(super) fn has_carriers(&self, bodies: &Bodies) -> bool {
        !self.kinematics.is_empty() || bodies.statics.has_carriers()
    }

    /// How far a mover may go towards each side.
    #[inline]
    pub(super) fn leeway(&self, mover: u32) -> Extents {
        self.reaches[mover as usize] - self.motions[mover as usize].aabb
    }

    /// The reach of the mover that has this record.
    #[inline]
    pub(super) fn reach(&self, record: &Record, mover: u32) -> Aabb {
        self.leeway(mover).around(record.aabb)
    }

    /// Notes that a mover is being shoved, and may end anywhere in its reach.
    pub(super) fn unfix(&mut self, mover: u32) {
        let motion = &mut self.motions[mover as usize];
        *motion = PackedMotion::anywhere_in(motion.aabb, self.reaches[mover as usize]);
    }

    /// Does what [`intend`] does, for the movers that have woken since. None of them goes around walls.
    pub(super) fn catch_up(&mut self, settings: &Settings, bodies: &mut Bodies) {
        let forces =
            Forces { settings: *settings, table: &bodies.properties, targets: &self.targets, headings: &[] };
        let done = self.reaches.len();
        for (mover, record) in (done as u32..).zip(&mut bodies.movers[done..]) {
            let coasting = forces.act_on(record, mover as usize);
            self.reaches.push(any_reach(record, coasting, forces.table));
            self.motions.push(PackedMotion::moving(Extents::of(record.aabb), record.wanted));
            self.kinematics.extend((record.kind == Kind::Kinematic).then_some(mover));
        }
    }
}

/// Widens the reaches of a step that is under way.
pub(super) struct Widening<'a> {
    pub(super) settings: &'a Settings,
    pub(super) intents: &'a mut Intents,
}

impl Widening<'_> {
    /// Takes along the reaches of `movers` that have been shifted since they got them.
    pub(super) fn follow(&mut self, space: &mut SpaceMut, movers: &[u32]) {
        let areas = movers.iter().map(|&mover| {
            let (leeway, record) = (self.intents.leeway(mover), &space.movers[mover as usize]);
            self.intents.motions[mover as usize] =
                PackedMotion::moving(Extents::of(record.aabb), record.free_move());
            self.intents.reaches[mover as usize] = Extents::of(record.aabb) + leeway;
            (mover, leeway.around(record.aabb))
        });
        let areas = areas.collect();
        space.fit_all(areas);
        self.intents.catch_up(self.settings, space);
    }
}

impl Reaches for Widening<'_> {
    fn get(&self, bodies: &Bodies, mover: u32) -> Aabb {
        self.intents.reach(&bodies.movers[mover as usize], mover)
    }

    fn widen(&mut self, space: &mut SpaceMut, mover: u32, area: Aabb) {
        let aabb = space.movers[mover as usize].aabb;
        let leeway = Extents::between(aabb, self.get(space, mover).hull(area));
        self.intents.reaches[mover as usize] = Extents::of(aabb) + leeway;
        space.fit(mover, leeway.around(aabb));
        self.intents.catch_up(self.settings, space);
    }
}
