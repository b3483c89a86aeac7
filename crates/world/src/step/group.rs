//! Packs the islands that need solving into batches.

use super::narrow::Near;
use crate::crew::Crew;
use crate::solver::{BATCH, Batch, CROWD, Edge};

const NONE: u32 = u32::MAX;
/// Set in an island's size if it needs solving.
const TROUBLED: u32 = 1 << 31;

/// Where a mover is among the batches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) batch: u32,
    pub(super) member: u32,
}

#[derive(Debug, Default)]
pub(super) struct Group {
    pub(super) batch: Batch,
    /// The members that have a static body nearby.
    pub(super) walled: Vec<u32>,
    /// A member, and a kinematic mover within its reach.
    pub(super) drivers: Vec<[u32; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Those past `used` are spare.
    groups: Vec<Group>,
    used: usize,
    /// By mover; in no batch if nothing is in its way.
    pub(super) seats: Vec<Seat>,
    roots: Vec<u32>,
    /// By an island's root.
    sizes: Vec<u32>,
    to_seat: Vec<u32>,
}

pub(super) fn group(crew: &Crew, near: &mut Near, groups: &mut Groups) {
    groups.measure_islands(near);
    groups.seat_movers();

    if groups.used > 0 {
        groups.hand_out_links(crew, near);
    }
    let (seats, all) = (groups.seats.as_slice(), groups.groups.as_mut_slice());
    for neighbours in near.chunks.iter().map(|chunk| &chunk.neighbours) {
        for seat in neighbours.walled.iter().map(|&mover| seats[mover as usize]) {
            if let Some(group) = all.get_mut(seat.batch as usize) {
                group.walled.push(seat.member);
            }
        }
        for &[mover, driver] in &neighbours.drivers {
            let seat = seats[mover as usize];
            all[seat.batch as usize].drivers.push([seat.member, driver]);
        }
    }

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

    fn hand_out_links(&mut self, crew: &Crew, near: &Near) {
        let seats = self.seats.as_slice();
        let by_axis =
            self.groups[..self.used].iter_mut().map(|group| group.batch.links.lists_mut().split_at_mut(2));
        let (mut x, mut y): (Vec<_>, Vec<_>) = by_axis.unzip();
        let hand_out = |batches: &mut [&mut [Vec<Edge>]], first_list: usize| {
            for (list, edges) in
                near.chunks.iter().flat_map(|chunk| chunk.links.lists()[first_list..][..2].iter().enumerate())
            {
                // Neighbours mostly share a batch, and copying a run at a time is quicker.
                let mut rest = edges.as_slice();
                while let Some(batch) = rest.first().map(|edge| seats[edge.a as usize].batch) {
                    let run = rest.iter().take_while(|edge| seats[edge.a as usize].batch == batch).count();
                    let seated = |edge: &Edge| Edge {
                        a: seats[edge.a as usize].member,
                        b: seats[edge.b as usize].member,
                        ..*edge
                    };
                    if let Some(lists) = batches.get_mut(batch as usize) {
                        lists[list].extend(rest[..run].iter().map(seated));
                    }
                    rest = &rest[run..];
                }
            }
        };
        crew.both(self.to_seat.len() > 4 * BATCH, || hand_out(&mut x, 0), || hand_out(&mut y, 2));
    }

    /// Lists the movers of the troubled islands.
    fn measure_islands(&mut self, near: &mut Near) {
        near.islands.flatten(&mut self.roots);
        self.sizes.clear();
        self.sizes.resize(self.roots.len(), 0);
        let sizes = self.sizes.as_mut_slice();
        for (&root, troubled) in self.roots.iter().zip(&mut near.marks.troubled) {
            sizes[root as usize] = (sizes[root as usize] + 1) | (u32::from(*troubled.get_mut()) * TROUBLED);
        }
        self.to_seat.resize(self.roots.len(), 0);
        let (to_seat, mut count) = (self.to_seat.as_mut_slice(), 0);
        for (mover, &root) in (0..).zip(&self.roots) {
            to_seat[count] = mover;
            count += usize::from(sizes[root as usize] >= TROUBLED);
        }
        self.to_seat.truncate(count);
    }

    /// An island's root comes before its other movers, and picks the batch for them all.
    fn seat_movers(&mut self) {
        self.seats.clear();
        self.seats.resize(self.roots.len(), Seat { batch: NONE, member: NONE });
        self.used = 0;
        let (mut filling, mut load) = (NONE, BATCH);
        let (roots, to_seat) = (std::mem::take(&mut self.roots), std::mem::take(&mut self.to_seat));
        for run in to_seat.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]) {
            let root = roots[run[0] as usize];
            let size = (self.sizes[root as usize] & !TROUBLED) as usize;
            let batch = if root != run[0] {
                self.seats[root as usize].batch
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
                self.seats[mover as usize] = Seat { batch, member };
            }
            movers.extend_from_slice(run);
        }
        (self.roots, self.to_seat) = (roots, to_seat);
    }

    fn open_batch(&mut self, is_crowd: bool) -> u32 {
        if self.used == self.groups.len() {
            self.groups.push(Group::default());
        }
        let Group { batch, walled, drivers } = &mut self.groups[self.used];
        batch.movers.clear();
        batch.links.clear();
        batch.is_crowd = is_crowd;
        walled.clear();
        drivers.clear();
        self.used += 1;
        self.used as u32 - 1
    }
}
