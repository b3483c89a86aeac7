//! Packs the islands that need solving into batches. What runs on one thread works on runs of movers and of
//! links, and never on each.

use std::ops::Range;

use rayon::prelude::*;

use super::CHUNK;
use super::narrow::{Near, NearChunk};
use crate::bits::discard;
use crate::crew::Crew;
use crate::solver::{BATCH, Batch, CROWD, Edge};

/// Where a mover is among the batches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) batch: u32,
    pub(super) member: u32,
}

impl Seat {
    /// That of a mover with nothing in its way.
    const NONE: Self = Self { batch: u32::MAX, member: 0 };

    #[inline]
    pub(super) fn is_taken(self) -> bool {
        self.batch != Self::NONE.batch
    }
}

#[derive(Debug, Default)]
pub(super) struct Group {
    pub(super) batch: Batch,
    /// Where its links are. The solving thread copies them.
    pub(super) parcels: Vec<Parcel>,
    /// A member, and a kinematic mover within its reach.
    pub(super) drivers: Vec<[u32; 2]>,
}

/// A run of links, in one list of one [`NearChunk`], that belong to one batch.
#[derive(Clone, Debug)]
pub(super) struct Parcel {
    pub(super) chunk: usize,
    pub(super) list: usize,
    pub(super) links: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Those past `used` are spare.
    groups: Vec<Group>,
    used: usize,
    /// By mover.
    pub(super) seats: Vec<Seat>,
    pub(super) chunks: Vec<Roll>,
}

/// What is to be solved of one chunk.
#[derive(Debug, Default)]
pub(super) struct Roll {
    pub(super) movers: Vec<u32>,
    roots: Vec<u32>,
    /// Cuts `movers` into runs: the root of an island, and how many in a row are its.
    runs: Vec<(u32, u32)>,
    /// Each with its batch.
    parcels: Vec<(u32, Parcel)>,
}

pub(super) fn group(crew: &Crew, near: &mut Near, groups: &mut Groups) {
    near.chunks.iter().flat_map(|chunk| &chunk.troubled).for_each(|&mover| near.islands.mark(mover));
    groups.call_rolls(crew, near);
    groups.seat_movers();
    groups.hand_out_links(crew, near);

    let sizes = groups.all().iter().map(|group| group.batch.movers.len());
    crew.count("bodies", sizes.clone().sum());
    crew.count("batches", groups.used);
    crew.count("largest", sizes.max().unwrap_or(0));
}

impl Groups {
    pub(super) fn all(&self) -> &[Group] {
        &self.groups[..self.used]
    }

    pub(super) fn all_mut(&mut self) -> &mut [Group] {
        &mut self.groups[..self.used]
    }

    /// Lists the movers of the troubled islands.
    fn call_rolls(&mut self, crew: &Crew, near: &Near) {
        let movers = near.islands.len();
        self.chunks.resize_with(near.chunks.len(), Roll::default);
        self.seats.resize(self.chunks.len() * CHUNK, Seat::NONE);
        crew.each(
            (&mut self.chunks, self.seats.par_chunks_mut(CHUNK)).into_par_iter(),
            |chunk, (roll, seats)| {
                roll.movers.drain(..).for_each(|mover| seats[mover as usize % CHUNK] = Seat::NONE);
                roll.roots.clear();
                let start = |chunk: usize| movers.min(chunk * CHUNK);
                near.islands.list_marked(start(chunk)..start(chunk + 1), &mut roll.movers, &mut roll.roots);
                roll.runs.clear();
                roll.runs.extend(roll.roots.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32)));
            },
        );
    }

    /// An island's root comes before its other movers, and picks the batch for them all.
    fn seat_movers(&mut self) {
        let (chunks, mut seats) = (std::mem::take(&mut self.chunks), std::mem::take(&mut self.seats));
        // Until it is seated, a root's `member` is the size of its island.
        chunks
            .iter()
            .flat_map(|roll| &roll.runs)
            .for_each(|&(root, count)| seats[root as usize].member += count);
        self.used = 0;
        let (mut filling, mut load) = (0, BATCH);
        for roll in &chunks {
            let mut rest = roll.movers.as_slice();
            for &(root, count) in &roll.runs {
                let (seat, run) =
                    (seats[root as usize], rest.split_off(..count as usize).unwrap_or_default());
                let size = seat.member as usize;
                let batch = if seat.is_taken() {
                    seat.batch
                } else if size > CROWD {
                    self.open_batch(true)
                } else {
                    if load + size > BATCH {
                        (filling, load) = (self.open_batch(false), 0);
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
        }
        (self.chunks, self.seats) = (chunks, seats);
    }

    fn hand_out_links(&mut self, crew: &Crew, near: &mut Near) {
        let Self { groups, seats, chunks, .. } = self;
        let links: usize = near.chunks.iter().map(|chunk| chunk.links.len()).sum();
        let work = (&mut near.chunks, &mut *chunks).into_par_iter();
        crew.alone_if(links < 4 * CHUNK).each(work, |index, (chunk, roll)| roll.wrap(index, chunk, seats));
        for (batch, parcel) in chunks.iter_mut().flat_map(|roll| roll.parcels.drain(..)) {
            groups[batch as usize].parcels.push(parcel);
        }
        for &[mover, driver] in near.chunks.iter().flat_map(|chunk| &chunk.drivers) {
            let seat = seats[mover as usize];
            groups[seat.batch as usize].drivers.push([seat.member, driver]);
        }
    }

    fn open_batch(&mut self, is_crowd: bool) -> u32 {
        if self.used == self.groups.len() {
            self.groups.push(Group::default());
        }
        let Group { batch, parcels, drivers } = &mut self.groups[self.used];
        batch.movers.clear();
        batch.is_crowd = is_crowd;
        parcels.clear();
        drivers.clear();
        self.used += 1;
        self.used as u32 - 1
    }
}

impl Roll {
    /// Has the links of troubled islands name members, and cuts them into parcels.
    fn wrap(&mut self, index: usize, chunk: &mut NearChunk, seats: &[Seat]) {
        for (list, edges) in chunk.links.lists_mut().iter_mut().enumerate() {
            if self.movers.len() < CHUNK / 2 {
                discard(edges, |edge| !seats[edge.a as usize].is_taken());
            }
            let mut start = 0;
            while let Some(batch) = edges.get(start).map(|edge| seats[edge.a as usize].batch) {
                let mut end = start;
                for Edge { a, b, .. } in &mut edges[start..] {
                    let seat = seats[*a as usize];
                    if seat.batch != batch {
                        break;
                    }
                    (*a, *b, end) = (seat.member, seats[*b as usize].member, end + 1);
                }
                if batch != Seat::NONE.batch {
                    self.parcels.push((batch, Parcel { chunk: index, list, links: start..end }));
                }
                start = end;
            }
        }
    }
}
