//! Soft bodies give way to each other: they are pushed apart, queue, and step aside. That changes the moves that
//! they want, which the solver then holds to walls and solid bodies. Soft pairs join no island, so a crowd spreads
//! over any number of threads.

mod give_way;
mod pressure;
mod share;

use jostle_math::{Aabb, Vector};
use rayon::prelude::*;

use self::give_way::{give_way, stiffness};
use self::pressure::{Gait, Pressure};
use self::share::{Share, Walkers};
use super::chunk::CHUNK;
use super::intend::Intents;
use super::pair::{Candidates, Neighbours};
use crate::geometry::{Disc, Displacement, Extents, PackedDisc, PackedMotion};
use crate::settings::Settings;
use crate::store::{Bodies, Record};
use crate::util::float::unit;
use crate::util::tasks::Tasks;

/// So great that no share of a push is left for it.
const UNPUSHABLE_MASS: f32 = 1e30;

/// The lists are by mover, and empty if no two soft bodies are near each other.
#[derive(Debug, Default)]
pub(super) struct SoftCrowd {
    discs: Vec<PackedDisc>,
    gaits: Vec<Gait>,
    /// What its velocity asked for.
    asked: Vec<Displacement>,
    shares: Vec<Share>,
}

pub(super) fn soften(
    tasks: &Tasks,
    settings: &Settings,
    candidates: &Candidates,
    bodies: &mut Bodies,
    intents: &mut Intents,
    crowd: &mut SoftCrowd,
) {
    if !candidates.all().any(Neighbours::any_soft) {
        return crowd.asked.clear();
    }
    crowd.read_movers(tasks, bodies);
    let (SoftCrowd { discs, gaits, shares, .. }, stiffness) = (&mut *crowd, stiffness(settings));

    let walkers = Walkers { bodies, discs, gaits, stiffness: stiffness as f32 };
    let runs = candidates.chunks.par_chunks(candidates.chunks.len().div_ceil(2 * tasks.threads() - 1));
    shares.resize_with(runs.len(), Share::default);
    tasks.each(shares.par_iter_mut().zip(runs), |_, (share, run)| share.gather(walkers, run));

    let (Bodies { movers, properties, .. }, gravity) = (bodies, unit(settings.gravity));
    let chunks = (movers.par_chunks_mut(CHUNK), intents.motions.par_chunks_mut(CHUNK));
    tasks.each(chunks.into_par_iter(), |chunk, (records, motions)| {
        let (first, mut pressures) = (chunk * CHUNK, [Pressure::default(); CHUNK]);
        shares.iter().for_each(|share| share.add_to(first, &mut pressures));
        for (((record, motion), &pressure), mover) in
            records.iter_mut().zip(motions).zip(&pressures).zip(first..)
        {
            if pressure != Pressure::default() {
                let derived = properties.derived(record.property_key);
                let wanted = give_way(record, derived, (gaits[mover], pressure), gravity, stiffness);
                redirect(record, motion, intents.reaches[mover], wanted);
            }
        }
    });
    tasks.count("pairs", crowd.pairs());
}

/// Has a mover want another move, as far as its reach allows.
#[inline]
fn redirect(record: &mut Record, motion: &mut PackedMotion, reach: Extents, wanted: Vector) {
    // One that is being shoved may end anywhere in its reach, whatever it wants.
    let is_shoved = *motion != PackedMotion::moving(motion.aabb, record.free_move());
    let allowed = (reach - motion.aabb).around(Aabb::at(-record.lent.get()));
    record.wanted = Displacement::new(wanted.highest(allowed.min).lowest(allowed.max));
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
        let (Self { discs, gaits, asked, .. }, movers) = (self, bodies.movers.as_slice());
        discs.resize(movers.len(), PackedDisc::default());
        gaits.resize(movers.len(), Gait::default());
        asked.resize(movers.len(), Displacement::ZERO);
        let chunks = (
            movers.par_chunks(CHUNK),
            discs.par_chunks_mut(CHUNK),
            gaits.par_chunks_mut(CHUNK),
            asked.par_chunks_mut(CHUNK),
        );
        tasks.each(chunks.into_par_iter(), |_, (records, discs, gaits, asked)| {
            for (((record, disc), gait), asked) in records.iter().zip(discs).zip(gaits).zip(asked) {
                let is_pushable = bodies.properties.derived(record.property_key).pushable;
                let mass = if is_pushable { record.mass as f32 } else { UNPUSHABLE_MASS };
                (*disc, *gait, *asked) =
                    (Disc::within(record.aabb).packed(), Gait::new(record.wanted, mass), record.wanted);
            }
        });
    }
}
