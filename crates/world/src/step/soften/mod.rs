//! Soft bodies give way to each other: they are pushed apart, queue, and step aside. That changes the moves that
//! they want, which the solver then holds to walls and solid bodies. Soft pairs join no island, so a crowd spreads
//! over any number of threads.

mod give_way;
mod pressure;
mod share;

use std::iter::zip;

use jostle_math::{Aabb, DVec2};
use rayon::prelude::*;

use self::give_way::{Stride, break_fall, give_way, stiffness};
use self::pressure::{Gait, Pressure, UNPUSHABLE_MASS};
use self::share::{Share, Walkers};
use super::chunk::CHUNK;
use super::intend::Intents;
use super::pair::{Candidates, Neighbours};
use crate::geometry::{Disc, Displacement, Extents, PackedDisc, PackedMotion};
use crate::settings::Settings;
use crate::store::{Bodies, Record};
use crate::util::float::unit;
use crate::util::tasks::Tasks;

/// The lists are by mover, and empty if no two soft bodies are near each other.
#[derive(Debug, Default)]
pub(super) struct SoftCrowd {
    discs: Vec<PackedDisc>,
    /// These two are filled up to a multiple of four.
    gaits: Vec<Gait>,
    strides: Vec<Stride>,
    /// What its velocity asked for.
    asked: Vec<Displacement>,
    shares: Vec<Share>,
}

/// The movers before `first` have given way in this step already.
pub(super) fn soften(
    tasks: &Tasks,
    first: usize,
    settings: &Settings,
    candidates: &Candidates,
    bodies: &mut Bodies,
    intents: &mut Intents,
    crowd: &mut SoftCrowd,
) {
    if !candidates.all().any(Neighbours::any_soft) {
        return crowd.asked.clear();
    }
    let asked = crowd.asked[..first.min(crowd.asked.len())].to_vec();
    crowd.read_movers(tasks, bodies);
    crowd.asked[..asked.len()].copy_from_slice(&asked);
    let (SoftCrowd { discs, gaits, strides, shares, .. }, stiffness) = (&mut *crowd, stiffness(settings));

    let walkers = Walkers { bodies, discs, gaits, stiffness };
    // Threads stay evenly busy only with several runs each, but each run has sums of its own.
    let runs = candidates.chunks.par_chunks(candidates.chunks.len().div_ceil(6 * tasks.threads() - 5));
    shares.resize_with(runs.len(), Share::default);
    tasks.each(shares.par_iter_mut().zip(runs), |_, (share, run)| share.gather(walkers, run));

    let (Bodies { movers, properties, .. }, down) = (bodies, unit(settings.gravity));
    let any_timed = properties.features().timed;
    let chunks = (
        movers.par_chunks_mut(CHUNK),
        intents.motions.par_chunks_mut(CHUNK),
        intents.reaches.par_chunks(CHUNK),
    );
    tasks.each(chunks.into_par_iter(), |chunk, (records, motions, reaches)| {
        let (start, mut pressures) = (chunk * CHUNK, [Pressure::default(); CHUNK]);
        shares.iter().for_each(|share| share.add_to(start, &mut pressures));
        pressures[..first.saturating_sub(start).min(CHUNK)].fill(Pressure::default());

        let mut moves = [[Displacement::ZERO; 4]; CHUNK / 4];
        let fours =
            zip(gaits[start..].as_chunks().0, strides[start..].as_chunks().0).zip(pressures.as_chunks().0);
        for (moves, ((&gaits, &strides), &pressures)) in zip(&mut moves, fours) {
            *moves = give_way(gaits, strides, pressures, stiffness);
        }
        let movers = zip(records, zip(motions, reaches)).zip(zip(moves.as_flattened(), &pressures));
        for ((record, (motion, &reach)), (&wanted, &pressure)) in movers {
            if pressure != Pressure::default() && !(any_timed && properties[record.property_key].is_frozen())
            {
                redirect(record, motion, reach, wanted);
                if down != DVec2::ZERO {
                    break_fall(record, properties, pressure, down);
                }
            }
        }
    });
    tasks.count("pairs", crowd.pairs());
}

/// Has a mover want another move, as far as its reach allows.
#[inline(always)]
fn redirect(record: &mut Record, motion: &mut PackedMotion, reach: Extents, wanted: Displacement) {
    // One that is being shoved may end anywhere in its reach, whatever it wants.
    let is_shoved = *motion != PackedMotion::moving(motion.aabb, record.free_move());
    record.wanted = wanted;
    if !(reach - motion.aabb).contains(Extents::shift(record.free_move())) {
        let allowed = (reach - motion.aabb).around(Aabb::at(-record.lent.get()));
        record.wanted = Displacement::new(wanted.get().highest(allowed.min).lowest(allowed.max));
    }
    if !is_shoved {
        *motion = PackedMotion::moving(motion.aabb, record.free_move());
    }
}

impl SoftCrowd {
    /// How many pairs overlapped in the last step.
    pub(super) fn pairs(&self) -> usize {
        if self.asked.is_empty() { 0 } else { self.shares.iter().map(|share| share.count).sum() }
    }

    /// Once a chunk has moved, has each of its records want what its velocity asked for. The rest is its push.
    #[inline]
    pub(super) fn restore_wanted(&self, chunk: usize, records: &mut [Record]) {
        let asked = self.asked.get(chunk * CHUNK..).unwrap_or_default();
        records.iter_mut().zip(asked).for_each(|(record, &asked)| record.wanted = asked);
    }

    fn read_movers(&mut self, tasks: &Tasks, bodies: &Bodies) {
        let (Self { discs, gaits, strides, asked, .. }, movers) = (self, bodies.movers.as_slice());
        discs.resize(movers.len(), PackedDisc::default());
        gaits.resize(movers.len().next_multiple_of(4), Gait::default());
        strides.resize(gaits.len(), Stride::default());
        asked.resize(movers.len(), Displacement::ZERO);
        let chunks = (
            movers.par_chunks(CHUNK),
            discs.par_chunks_mut(CHUNK),
            gaits.par_chunks_mut(CHUNK),
            strides.par_chunks_mut(CHUNK),
            asked.par_chunks_mut(CHUNK),
        );
        tasks.each(chunks.into_par_iter(), |_, (records, discs, gaits, strides, asked)| {
            for ((((record, disc), gait), stride), asked) in
                records.iter().zip(discs).zip(gaits).zip(strides).zip(asked)
            {
                let yields = bodies.properties.derived(record.property_key).yields;
                let mass = if yields { record.mass as f32 } else { UNPUSHABLE_MASS };
                (*disc, *stride) = (Disc::within(record.aabb).packed(), Stride::of(record));
                (*gait, *asked) = (Gait::new(record.wanted, mass), record.wanted);
            }
        });
    }
}
