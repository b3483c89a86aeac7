//! Writes each mover's solved move and velocity back. No two chunks touch the same body.

use jostle_math::{Aabb, DVec2, Length, Side};
use rayon::prelude::*;

use super::chunk::CHUNK;
use super::group::Batches;
use super::intend::Intents;
use super::narrow::{Near, Support};
use super::soften::SoftCrowd;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::limits::{EVERYWHERE, RANGE};
use crate::settings::Settings;
use crate::store::{Bodies, Record, SpaceMut};
use crate::util::tasks::Tasks;

/// The movers that left the bounds. They stay until the step ends, so that indices hold.
#[derive(Debug, Default)]
pub(super) struct Departures {
    pub(super) ids: Vec<BodyId>,
    chunks: Vec<Vec<BodyId>>,
    bounds: Aabb,
}

#[expect(clippy::too_many_arguments, reason = "the signature shows all that the phase reads and writes")]
pub(super) fn apply(
    tasks: &Tasks,
    settings: &Settings,
    intents: &Intents,
    crowd: &SoftCrowd,
    near: &Near,
    batches: &Batches,
    bodies: &mut Bodies,
    departures: &mut Departures,
) {
    let (bounds, has_terrain) = (settings.bounds.unwrap_or(EVERYWHERE), bodies.properties.has_terrain());
    departures.chunks.resize_with(bodies.movers.len().div_ceil(CHUNK), Vec::new);
    let chunks = (bodies.movers.par_chunks_mut(CHUNK), &batches.chunks, &mut departures.chunks);
    tasks.each(chunks.into_par_iter(), |chunk, (records, work, departed)| {
        let (slots, supports) = (&batches.slots[chunk * CHUNK..], &near.supports[chunk * CHUNK..]);
        let walled = &near.chunks[chunk].walled;
        let stand =
            |record: &mut Record, support: &Support| (record.moved, record.velocity) = support.motion(record);
        if has_terrain {
            for (mover, record) in ((chunk * CHUNK) as u32..).zip(&mut *records) {
                (record.moved, record.velocity) = near.motion(mover, record);
            }
        } else if walled.len() > CHUNK / 4 {
            records.iter_mut().zip(supports).for_each(|(record, support)| stand(record, support));
        } else if work.troubled.items.len() < records.len() {
            records.iter_mut().for_each(|record| record.moved = record.free_move());
            walled
                .iter()
                .map(|&offset| usize::from(offset))
                .for_each(|offset| stand(&mut records[offset], &supports[offset]));
        }
        for index in work.troubled.items.iter().map(|&mover| mover as usize % CHUNK) {
            let (record, slot) = (&mut records[index], slots[index]);
            (record.moved, record.velocity) =
                batches.jobs.all()[slot.batch as usize].batch.outcome.motion(slot.member);
        }
        crowd.restore_wanted(chunk, records);
        advance(records, bounds, departed);
    });
    for &kinematic in &intents.kinematics {
        let record = &mut bodies.movers[kinematic as usize];
        if std::mem::take(&mut record.arriving) {
            record.velocity = DVec2::ZERO;
        }
    }
    departures.ids.extend(departures.chunks.iter_mut().flat_map(|chunk| chunk.drain(..)));
    departures.ids.sort_unstable();
    departures.bounds = bounds;
    tasks.count("bodies", bodies.movers.len());
}

#[inline(never)]
fn advance(records: &mut [Record], bounds: Aabb, departed: &mut Vec<BodyId>) {
    for record in records {
        let aabb = record.aabb.shifted(record.moved.get());
        record.aabb = aabb;
        if !bounds.contains(aabb) && has_left(&record.aabb, &bounds) {
            departed.push(record.id);
        }
    }
}

#[cold]
fn has_left(aabb: &Aabb, bounds: &Aabb) -> bool {
    !Shape::solid(*bounds).overlaps(Shape::solid(*aabb)) || !EVERYWHERE.contains(*aabb)
}

impl Departures {
    /// Looks again at a body that has moved on since.
    pub(super) fn review(&mut self, record: &Record) {
        match (self.ids.binary_search(&record.id), has_left(&record.aabb, &self.bounds)) {
            (Ok(at), false) => _ = self.ids.remove(at),
            (Err(at), true) => self.ids.insert(at, record.id),
            _ => {}
        }
    }

    /// The side by which a box that has left did so. Past a corner, that is the side on x.
    pub(super) fn way_out(&self, aabb: Aabb) -> Side {
        let [bounds, body] = [self.bounds, aabb].map(Shape::solid);
        let is_out_of_range = |side| aabb.min.along(side).max(aabb.max.along(side)) > RANGE;
        let is_past = |&side: &Side| bounds.gap(side, body) >= Length::ZERO || is_out_of_range(side);
        Side::ALL.into_iter().find(is_past).expect("a box that has left is past some side")
    }

    pub(super) fn remove_from(&mut self, space: &mut SpaceMut) {
        for id in self.ids.drain(..) {
            if let Some(place) = space.read().place(id) {
                space.remove(place);
            }
        }
    }
}
