//! Lends moves to many riders at once. It gives what [`riders::lend_first`] does, from the cached pairs: a rider whose
//! floors all offer the same takes that, and only the others search for their floors.

use jostle_math::{DVec2, Side};
use rayon::prelude::*;

use super::links::{Link, Links, Listing};
use super::riders::{self, Doubts, Rider, goes, stands_on};
use crate::geometry::{Displacement, Extents, PackedMotion, SideMask};
use crate::kind::Kind;
use crate::settings::Settings;
use crate::step::chunk::CHUNK;
use crate::step::intend::Intents;
use crate::step::pair::{Candidates, Neighbours};
use crate::store::{Record, Space, SpaceMut};
use crate::util::bits::{ones, test_forwards};
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Seats {
    /// By mover.
    all: Vec<Seat>,
    /// From a floor to its rider, with whether that has just come down on it and may bounce.
    links: Links<bool>,
    chunks: Vec<Tally>,
}

/// What is known of the floors that a mover stands on. Once that is all of them, it is what the mover passes up.
#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    lent: Displacement,
    floors: Floors,
    /// The side that a dynamic mover stands on.
    down: SideMask,
    is_bouncing: bool,
    /// Whether its riders may be offered something other than `lent`, or must be lent again.
    is_special: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Floors {
    #[default]
    None,
    /// None of them carries or is carried.
    Idle,
    /// They lend it `lent`.
    Agreed,
    /// It is a rider, and has to search for them.
    Unclear,
}

/// What a chunk found.
#[derive(Debug, Default)]
struct Tally {
    riders: usize,
    /// The riders whose reaches may not hold what they are lent.
    cramped: Vec<u32>,
}

impl Seats {
    /// Returns how many riders there are, and adds those that may need more room to `cramped`.
    pub(super) fn lend(
        &mut self,
        tasks: &Tasks,
        settings: &Settings,
        space: &mut SpaceMut,
        (intents, candidates): (&mut Intents, &Candidates),
        doubts: &mut Doubts,
        cramped: &mut Vec<u32>,
    ) -> usize {
        let (Self { all, links, chunks }, read) = (self, space.read());
        all.resize(read.movers.len(), Seat::default());
        links.measure(tasks, (&read.movers, all), |mover, record, seat| {
            *seat = Seat::before_links(settings, read, candidates, mover);
            seat.down.side().filter(|_| record.kind == Kind::Dynamic).map(Side::opposite)
        });
        let list =
            |near: &Neighbours, listing: &mut _| list(settings, read, (&intents.motions, all), near, listing);
        links.find(tasks, candidates, list);
        links.in_order().for_each(|&Link { from, to, with: lands }| {
            if all[from as usize].floors == Floors::Unclear {
                search(settings, read, from, all, doubts);
            }
            let floor = all[from as usize];
            all[to as usize].stand_on(floor, lands);
        });
        for mover in 0..all.len() as u32 {
            match all[mover as usize] {
                Seat { floors: Floors::Unclear, .. } => search(settings, read, mover, all, doubts),
                Seat { is_bouncing: true, .. } => doubts.bouncing.push(rider(settings, read, mover)),
                _ => {}
            }
        }

        chunks.resize_with(all.len().div_ceil(CHUNK), Tally::default);
        let (records, motions) = (space.movers.par_chunks_mut(CHUNK), intents.motions.par_chunks_mut(CHUNK));
        let work = (records, motions, all.par_chunks(CHUNK), &mut *chunks);
        tasks.each(work.into_par_iter(), |chunk, (records, motions, seats, tally)| {
            tally.riders = 0;
            for (((record, motion), seat), mover) in
                records.iter_mut().zip(motions).zip(seats).zip(chunk * CHUNK..)
            {
                if seat.floors == Floors::Agreed && record.kind == Kind::Dynamic {
                    (record.lent, tally.riders) = (seat.lent, tally.riders + 1);
                    *motion = PackedMotion::moving(motion.aabb, record.free_move());
                    tally.cramped.extend((!is_within_reach(record)).then_some(mover as u32));
                }
            }
        });
        chunks.iter_mut().for_each(|tally| cramped.append(&mut tally.cramped));
        chunks.iter().map(|tally| tally.riders).sum()
    }
}

impl Seat {
    /// What a kinematic mover offers, or what a dynamic one has of static floors.
    #[inline]
    fn before_links(settings: &Settings, space: Space, candidates: &Candidates, mover: u32) -> Self {
        let (record, mut seat) = (&space.movers[mover as usize], Self::default());
        if record.kind == Kind::Kinematic {
            let properties = &space.properties[record.property_key];
            let is_special = properties.attach.is_some() || properties.surface_velocity != DVec2::ZERO;
            let carrier = Self { lent: record.free_move(), floors: Floors::Agreed, is_special, ..seat };
            return if goes(&space, record) { carrier } else { seat };
        }
        seat.down = space.properties.derived(record.property_key).down(settings);
        seat.is_special =
            space.properties.features().rideable && space.properties[record.property_key].rideable;
        if !candidates.walls_of(mover).is_empty() {
            space.statics.search(space.noticed_by(record), record.aabb, |_, floor| {
                if seat.floors != Floors::Unclear && stands_on(settings, &space, record, floor).is_some() {
                    seat.floors = if goes(&space, floor) { Floors::Unclear } else { Floors::Idle };
                }
            });
        }
        seat
    }

    #[inline]
    fn stand_on(&mut self, floor: Self, lands: bool) {
        let carries = floor.floors == Floors::Agreed;
        // A carrier that lends nothing is still bounced off, and a rider that is lent nothing is not.
        let is_plain = !floor.is_special && (!lands || floor.lent != Displacement::ZERO);
        self.floors = match self.floors {
            Floors::None | Floors::Idle if !carries && !floor.is_special => Floors::Idle,
            Floors::None if is_plain => Floors::Agreed,
            Floors::Agreed if carries && is_plain && self.lent == floor.lent => Floors::Agreed,
            _ => Floors::Unclear,
        };
        if self.floors == Floors::Agreed {
            (self.lent, self.is_bouncing) = (floor.lent, self.is_bouncing | lands);
        }
    }
}

fn rider(settings: &Settings, space: Space, mover: u32) -> Rider {
    let record = &space.movers[mover as usize];
    Rider::new(mover, record, space.properties[record.property_key].down(settings).expect("it stands"))
}

/// Settles the seat of a rider whose floors are settled.
#[cold]
fn search(settings: &Settings, space: Space, mover: u32, seats: &mut [Seat], doubts: &mut Doubts) {
    let loan = |floor: u32| match seats[floor as usize] {
        Seat { floors: Floors::Agreed, lent, .. } => lent,
        _ => space.movers[floor as usize].lent,
    };
    let lent = riders::first_loan(settings, space, rider(settings, space, mover), loan, doubts);
    let is_special =
        seats[mover as usize].is_special || doubts.unsure.last().is_some_and(|it| it.mover == mover);
    seats[mover as usize] =
        Seat { lent, floors: Floors::Agreed, is_bouncing: false, is_special, ..seats[mover as usize] };
}

/// Lists who stands on whom.
fn list(
    settings: &Settings,
    space: Space,
    (motions, seats): (&[PackedMotion], &[Seat]),
    near: &Neighbours,
    listing: &mut Listing<bool>,
) {
    let (movers, table) = (space.movers.as_slice(), &space.properties);
    let features = table.features();
    let link = |from: u32, to: u32, down: Side| {
        let lands =
            features.restitution && riders::lands(table, &movers[to as usize], &movers[from as usize], down);
        Link { from, to, with: lands }
    };
    let exactly = |[rider, floor]: [u32; 2]| {
        stands_on(settings, &space, &movers[rider as usize], &movers[floor as usize])
            .map(|down| link(floor, rider, down))
    };
    listing.sources.extend(near.kinematics.iter().copied().filter_map(exactly));
    listing.onward.extend(near.vast_pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter_map(exactly));

    let depths = |&[a, b]: &[u32; 2]| motions[a as usize].aabb.depths(motions[b as usize].aabb);
    for block in near.pairs.chunks(u64::BITS as usize) {
        for pair @ [a, b] in
            ones(test_forwards(block, |pair| !depths(pair).negative().any())).map(|index| block[index])
        {
            let (face, down) = (!depths(&pair).positive(), seats[a as usize].down);
            let stands =
                face.is_one() & (face & down.with_opposites()).any() & (down == seats[b as usize].down);
            let [rider, floor] = std::hint::select_unpredictable(face == down, [a, b], [b, a]);
            let is_suspended = || table[movers[rider as usize].property_key].is_suspended();
            if let Some(down) = down.side().filter(|_| stands && !(features.suspended && is_suspended())) {
                listing.onward.push(link(floor, rider, down));
            }
        }
    }
}

/// A reach holds the body's own move and its last one, with a margin around those.
#[inline]
fn is_within_reach(record: &Record) -> bool {
    let [wanted, moved, free] = [record.wanted, record.moved, record.free_move()].map(Extents::shift);
    wanted.highest(moved).highest(Extents::ZERO).contains(free)
}
