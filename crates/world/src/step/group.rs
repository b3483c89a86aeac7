//! Finds the islands that need solving, and packs them into batches.

use super::narrow::Near;
use crate::crew::Crew;
use crate::solver::Batch;
use crate::store::{Bodies, Place};
use crate::union_find::UnionFind;

/// A batch takes islands until it has this many bodies. An island's result does not depend on its batch.
const BATCH: usize = 256;
const NONE: u32 = u32::MAX;

/// Where a mover is among the batches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) batch: u32,
    pub(super) member: u32,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Those past `used` are spare.
    batches: Vec<Batch>,
    used: usize,
    /// By mover; in no batch if nothing is in its way.
    pub(super) seats: Vec<Seat>,
    islands: UnionFind,
    /// By an island's root.
    batch_of: Vec<u32>,
}

pub(super) fn group(crew: &Crew, bodies: &Bodies, near: &Near, groups: &mut Groups) {
    groups.reset(bodies.movers.len());
    for &[a, b] in near.links().flat_map(|links| &links.pairs) {
        groups.islands.join(a, b);
    }
    groups.open_batches(near.chunks.iter().flat_map(|chunk| &chunk.troubled).copied());
    groups.seat_movers();

    let Groups { batches, seats, .. } = groups;
    for links in near.links() {
        for &[a, b] in &links.pairs {
            let (a, b) = (seats[a as usize], seats[b as usize]);
            if let Some(batch) = batches.get_mut(a.batch as usize) {
                batch.pairs.push([a.member, b.member]);
            }
        }
        let walls = links.walls.iter().map(|wall| (wall.mover, Place::Static(wall.key)));
        for (mover, wall) in walls.chain(links.drivers.iter().map(|&[a, b]| (a, Place::Awake(b)))) {
            let seat = seats[mover as usize];
            batches[seat.batch as usize].walls.push((seat.member, wall));
        }
    }

    let sizes = groups.batches().iter().map(|batch| batch.movers.len());
    crew.count("bodies", sizes.clone().sum());
    crew.count("batches", groups.used);
    crew.count("largest", sizes.max().unwrap_or(0));
}

impl Groups {
    pub(super) fn batches(&self) -> &[Batch] {
        &self.batches[..self.used]
    }

    pub(super) fn batches_mut(&mut self) -> &mut [Batch] {
        &mut self.batches[..self.used]
    }

    fn reset(&mut self, movers: usize) {
        self.batches_mut().iter_mut().for_each(Batch::clear);
        self.used = 0;
        self.islands.reset(movers);
        self.batch_of.clear();
        self.batch_of.resize(movers, NONE);
    }

    fn open_batches(&mut self, troubled: impl Iterator<Item = u32>) {
        let mut load = BATCH;
        for mover in troubled {
            let root = self.islands.root(mover);
            if self.batch_of[root] != NONE {
                continue;
            }
            if load + self.islands.size(root) > BATCH {
                (self.used, load) = (self.used + 1, 0);
            }
            load += self.islands.size(root);
            self.batch_of[root] = self.used as u32 - 1;
        }
        self.batches.resize_with(self.batches.len().max(self.used), Batch::default);
    }

    fn seat_movers(&mut self) {
        self.seats.clear();
        self.seats.extend((0..self.batch_of.len() as u32).map(|mover| {
            let batch = self.batch_of[self.islands.root(mover)];
            let member = self.batches.get_mut(batch as usize).map_or(NONE, |batch| {
                batch.movers.push(mover);
                batch.movers.len() as u32 - 1
            });
            Seat { batch, member }
        }));
    }
}
