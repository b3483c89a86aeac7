//! Packs the islands that need solving into batches. What runs on one thread works mostly on runs of movers
//! and of pairs, and not on each.

mod chunk_work;

use jostle_math::DVec2;
use rayon::prelude::*;

pub(super) use self::chunk_work::ChunkWork;
use self::chunk_work::{Run, Slot};
use super::chunk::{CHUNK, movers_in};
use super::narrow::Near;
use crate::geometry::Displacement;
use crate::solver::{BATCH, Batch, CROWD, View};
use crate::store::{Place, Space};
use crate::util::tasks::Tasks;

/// With little to solve, it is still cut into so many batches, so that threads can share it.
const FEWEST_BATCHES: usize = 4;

/// A batch, and what the thread that solves it still has to fetch.
#[derive(Debug, Default)]
pub(super) struct Job {
    pub(super) batch: Batch,
    /// Where most of its pairs are. The solving thread copies them.
    pub(super) runs: Vec<Run>,
    /// A member, and a kinematic mover within its reach.
    pub(super) kinematics: Vec<[u32; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    pub(super) jobs: Jobs,
    /// By mover.
    pub(super) slots: Vec<Slot>,
    /// By chunk.
    pub(super) chunks: Vec<ChunkWork>,
}

#[derive(Debug, Default)]
pub(super) struct Jobs {
    /// Those past `used` are spare.
    list: Vec<Job>,
    used: usize,
}

/// Takes the islands of the `troubled` movers.
pub(super) fn group(
    tasks: &Tasks,
    view: View,
    near: &Near,
    troubled: impl Iterator<Item = u32>,
    batches: &mut Batches,
) {
    let Batches { jobs, slots, chunks } = batches;
    troubled.for_each(|mover| near.islands.mark(mover));
    chunks.resize_with(near.chunks.len(), ChunkWork::default);
    slots.resize(chunks.len() * CHUNK, Slot::NONE);
    tasks.each(chunks.par_iter_mut().zip(slots.par_chunks_mut(CHUNK)), |chunk, (work, slots)| {
        work.list_troubled(chunk, &near.islands, slots);
    });

    let bodies: usize = chunks.iter().map(|work| work.troubled.items.len()).sum();
    let most =
        if tasks.is_shared() { (bodies / FEWEST_BATCHES + CROWD / 8).clamp(CROWD, BATCH) } else { BATCH };
    jobs.assign(chunks, most, slots);
    tasks.each(chunks.par_iter_mut().zip(&near.chunks), |index, (work, chunk)| {
        work.classify(view, index, &chunk.pairs, slots);
        near.islands.dissolve(movers_in(index, near.islands.len()));
    });
    jobs.hand_out(view, near, chunks, slots);

    tasks.count("bodies", bodies);
    tasks.count("batches", jobs.used);
    tasks.count("largest", jobs.all().iter().map(|job| job.batch.movers.len()).max().unwrap_or(0));
}

impl Batches {
    /// The move and velocity of a mover that is in a batch.
    #[inline]
    pub(super) fn motion(&self, mover: u32) -> Option<(Displacement, DVec2)> {
        let slot = self.slots[mover as usize];
        slot.is_taken().then(|| self.jobs.list[slot.batch as usize].batch.outcome.motion(slot.member))
    }

    /// Takes over the jobs of `later`, whose outcomes replace what is known of their movers.
    pub(super) fn adopt(&mut self, later: &mut Self, space: Space) {
        let (Self { jobs, slots, chunks }, mut outdated) = (self, Vec::new());
        chunks.resize_with(later.chunks.len(), ChunkWork::default);
        slots.resize(later.slots.len(), Slot::NONE);
        let first = jobs.used as u32;
        for job in later.jobs.all_mut() {
            let batch = jobs.open(None);
            for (member, &mover) in (0..).zip(&job.batch.movers) {
                match std::mem::replace(&mut slots[mover as usize], Slot { batch, member }) {
                    old if old.is_taken() => outdated.push(old.batch),
                    _ => chunks[mover as usize / CHUNK].troubled.items.push(mover),
                }
            }
            std::mem::swap(job, &mut jobs.list[batch as usize]);
        }
        outdated.sort_unstable();
        outdated.dedup();
        let stands = |mover: u32| !slots[mover as usize].is_taken() || slots[mover as usize].batch < first;
        let stands_by_id = |id| space.place(id).and_then(Place::mover).is_none_or(stands);
        for batch in outdated {
            let outcome = &mut jobs.list[batch as usize].batch.outcome;
            outcome
                .contacts
                .iter_mut()
                .for_each(|list| list.retain(|it| it.ids.into_iter().all(stands_by_id)));
            outcome.crushes.retain(|crush| stands(crush.mover));
            outcome.rebounds.retain(|rebound| stands(rebound.mover));
        }
    }
}

impl Job {
    /// Gives back buffers that are far too large for so many `bodies`. Otherwise each job would come to keep room
    /// for the largest crowd.
    fn trim(&mut self, bodies: usize) {
        if self.batch.movers.capacity() > 4 * bodies.max(BATCH) {
            *self = Self::default();
        }
    }
}

impl Jobs {
    pub(super) fn all(&self) -> &[Job] {
        &self.list[..self.used]
    }

    pub(super) fn bodies(&self) -> usize {
        self.all().iter().map(|job| job.batch.movers.len()).sum()
    }

    pub(super) fn all_mut(&mut self) -> &mut [Job] {
        &mut self.list[..self.used]
    }

    /// An island's root comes before its other movers, and picks the batch for them all. Small islands share
    /// batches of at `most` so many.
    fn assign(&mut self, chunks: &[ChunkWork], most: usize, slots: &mut [Slot]) {
        let runs = || chunks.iter().flat_map(|work| work.troubled.runs());
        // Until it is in a batch, a root's `member` is the size of its island.
        let (mut largest, mut most_in_one) = (0, 0);
        for (root, run) in runs() {
            let size = &mut slots[root as usize].member;
            *size += run.len() as u32;
            (most_in_one, largest) = (most_in_one, largest).max((*size as usize, root));
        }
        self.used = 0;
        // The largest crowd is always first. It starts first, and finds its buffers of the last step.
        if most_in_one > CROWD {
            slots[largest as usize].batch = self.open(Some(most_in_one));
        }
        let (mut filling, mut load) = (0, most);
        for (root, run) in runs() {
            let (slot, size) = (slots[root as usize], slots[root as usize].member as usize);
            let batch = if slot.is_taken() {
                slot.batch
            } else if size > CROWD {
                self.open(Some(size))
            } else {
                if load + size > most {
                    (filling, load) = (self.open(None), 0);
                }
                load += size;
                filling
            };
            let movers = &mut self.list[batch as usize].batch.movers;
            for (member, &mover) in (movers.len() as u32..).zip(run) {
                slots[mover as usize] = Slot { batch, member };
            }
            movers.extend(run.iter().copied());
        }
        self.list[self.used..].iter_mut().for_each(|spare| spare.trim(0));
    }

    fn hand_out(&mut self, view: View, near: &Near, chunks: &mut [ChunkWork], slots: &[Slot]) {
        let slot = |mover: u32| slots[mover as usize];
        for run in chunks.iter_mut().flat_map(|work| work.runs.drain(..)) {
            self.list[run.batch as usize].runs.push(run);
        }
        let is_taken = |pair: &&[u32; 2]| slot(pair[0]).is_taken();
        for &pair in near.chunks.iter().flat_map(|chunk| &chunk.vast_pairs).filter(is_taken) {
            let lists = &mut self.list[slot(pair[0]).batch as usize].batch.pairs;
            lists.add(pair.map(|mover| slot(mover).member), view, pair);
        }
        for &[mover, kinematic] in near.chunks.iter().flat_map(|chunk| &chunk.kinematics).filter(is_taken) {
            self.list[slot(mover).batch as usize].kinematics.push([slot(mover).member, kinematic]);
        }
    }

    /// Opens a batch for a `crowd` of so many, or else for small islands.
    fn open(&mut self, crowd: Option<usize>) -> u32 {
        if self.used == self.list.len() {
            self.list.push(Job::default());
        }
        self.list[self.used].trim(crowd.unwrap_or(0));
        let Job { batch, runs, kinematics } = &mut self.list[self.used];
        batch.movers.clear();
        batch.pairs.clear();
        batch.is_crowd = crowd.is_some();
        runs.clear();
        kinematics.clear();
        self.used += 1;
        self.used as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use crate::{Body, World};

    #[test]
    fn a_crowd_that_changes_batch_leaves_no_buffers_behind() {
        let mut world = World::builder().gravity([0, -10]).sleep(false).threads(1).build().unwrap();
        let mut tower = |x: i32, y: i32, height: i32| {
            world.spawn(Body::fixed([x, y - 1], [1, 1])).unwrap();
            (0..height)
                .map(|floor| world.spawn(Body::dynamic([x, y + floor], [1, 1])).unwrap())
                .collect::<Vec<_>>()
        };
        let low: Vec<_> = (0..12).map(|index| tower(index * 3, 0, 70)).collect();
        for x in [0, 3] {
            tower(x, 100, 1500);
        }
        for ids in low {
            world.step();
            ids.into_iter().for_each(|id| world.remove(id).unwrap());
        }
        let room: usize = world.scratch.batches.jobs.list.iter().map(|job| job.batch.movers.capacity()).sum();
        assert!(room < 8000, "{room}");
    }
}
