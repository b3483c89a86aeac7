//! Packs the islands that need solving into batches. What runs on one thread works mostly on runs of movers
//! and of links, and not on each.

mod roll;

use rayon::prelude::*;

pub(super) use self::roll::Roll;
use self::roll::{Parcel, Seat};
use super::chunk::{CHUNK, movers_in};
use super::narrow::Near;
use crate::crew::Crew;
use crate::solver::{BATCH, Batch, CROWD, View};

/// With little to solve, it is still cut into so many batches, so that threads can share it.
const FEWEST_BATCHES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Group {
    pub(super) batch: Batch,
    /// Where most of its links are. The solving thread copies them.
    pub(super) parcels: Vec<Parcel>,
    /// A member, and a kinematic mover within its reach.
    pub(super) drivers: Vec<[u32; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    pub(super) batches: Batches,
    /// By mover.
    pub(super) seats: Vec<Seat>,
    /// By chunk.
    pub(super) rolls: Vec<Roll>,
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    /// Those past `used` are spare.
    groups: Vec<Group>,
    used: usize,
}

pub(super) fn group(crew: &Crew, view: View, near: &Near, groups: &mut Groups) {
    let Groups { batches, seats, rolls } = groups;
    near.chunks.iter().flat_map(|chunk| &chunk.troubled).for_each(|&mover| near.islands.mark(mover));
    rolls.resize_with(near.chunks.len(), Roll::default);
    seats.resize(rolls.len() * CHUNK, Seat::NONE);
    crew.each(rolls.par_iter_mut().zip(seats.par_chunks_mut(CHUNK)), |chunk, (roll, seats)| {
        roll.call(chunk, &near.islands, seats);
    });

    let bodies: usize = rolls.iter().map(|roll| roll.troubled.items.len()).sum();
    let most =
        if crew.is_shared() { (bodies / FEWEST_BATCHES + CROWD / 8).clamp(CROWD, BATCH) } else { BATCH };
    batches.seat(rolls, most, seats);
    crew.each(rolls.par_iter_mut().zip(&near.chunks), |index, (roll, chunk)| {
        roll.wrap(view, index, &chunk.pairs, seats);
        near.islands.dissolve(movers_in(index, near.islands.len()));
    });
    batches.hand_out(view, near, rolls, seats);

    crew.count("bodies", bodies);
    crew.count("batches", batches.used);
    crew.count("largest", batches.all().iter().map(|group| group.batch.movers.len()).max().unwrap_or(0));
}

impl Group {
    /// Gives back buffers that are far too large for so many `bodies`. Otherwise each group would come to keep room
    /// for the largest crowd.
    fn trim(&mut self, bodies: usize) {
        if self.batch.movers.capacity() > 4 * bodies.max(BATCH) {
            *self = Self::default();
        }
    }
}

impl Batches {
    pub(super) fn all(&self) -> &[Group] {
        &self.groups[..self.used]
    }

    pub(super) fn bodies(&self) -> usize {
        self.all().iter().map(|group| group.batch.movers.len()).sum()
    }

    pub(super) fn all_mut(&mut self) -> &mut [Group] {
        &mut self.groups[..self.used]
    }

    /// An island's root comes before its other movers, and picks the batch for them all. Small islands share
    /// batches of at `most` so many.
    fn seat(&mut self, rolls: &[Roll], most: usize, seats: &mut [Seat]) {
        let runs = || rolls.iter().flat_map(|roll| roll.troubled.runs());
        // Until it is seated, a root's `member` is the size of its island.
        let (mut largest, mut most_in_one) = (0, 0);
        for (root, run) in runs() {
            let size = &mut seats[root as usize].member;
            *size += run.len() as u32;
            (most_in_one, largest) = (most_in_one, largest).max((*size as usize, root));
        }
        self.used = 0;
        // The largest crowd is always first. It starts first, and finds its buffers of the last step.
        if most_in_one > CROWD {
            seats[largest as usize].batch = self.open(Some(most_in_one));
        }
        let (mut filling, mut load) = (0, most);
        for (root, run) in runs() {
            let (seat, size) = (seats[root as usize], seats[root as usize].member as usize);
            let batch = if seat.is_taken() {
                seat.batch
            } else if size > CROWD {
                self.open(Some(size))
            } else {
                if load + size > most {
                    (filling, load) = (self.open(None), 0);
                }
                load += size;
                filling
            };
            let movers = &mut self.groups[batch as usize].batch.movers;
            for (member, &mover) in (movers.len() as u32..).zip(run) {
                seats[mover as usize] = Seat { batch, member };
            }
            movers.extend(run.iter().copied());
        }
        self.groups[self.used..].iter_mut().for_each(|spare| spare.trim(0));
    }

    fn hand_out(&mut self, view: View, near: &Near, rolls: &mut [Roll], seats: &[Seat]) {
        let seat = |mover: u32| seats[mover as usize];
        for parcel in rolls.iter_mut().flat_map(|roll| roll.parcels.drain(..)) {
            self.groups[parcel.batch as usize].parcels.push(parcel);
        }
        for &pair in near.chunks.iter().flat_map(|chunk| &chunk.vast_pairs) {
            let links = &mut self.groups[seat(pair[0]).batch as usize].batch.links;
            links.add(pair.map(|mover| seat(mover).member), view, pair);
        }
        for &[mover, driver] in near.chunks.iter().flat_map(|chunk| &chunk.drivers) {
            self.groups[seat(mover).batch as usize].drivers.push([seat(mover).member, driver]);
        }
    }

    /// Opens a batch for a `crowd` of so many, or else for small islands.
    fn open(&mut self, crowd: Option<usize>) -> u32 {
        if self.used == self.groups.len() {
            self.groups.push(Group::default());
        }
        self.groups[self.used].trim(crowd.unwrap_or(0));
        let Group { batch, parcels, drivers } = &mut self.groups[self.used];
        batch.movers.clear();
        batch.links.clear();
        batch.is_crowd = crowd.is_some();
        parcels.clear();
        drivers.clear();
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
        let room: usize =
            world.scratch.groups.batches.groups.iter().map(|group| group.batch.movers.capacity()).sum();
        assert!(room < 8000, "{room}");
    }
}
