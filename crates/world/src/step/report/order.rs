//! Puts a step's meetings in order of ids, in pieces that threads can share.

use rayon::prelude::*;

use super::run::Run;
use crate::id::BodyId;
use crate::state::Meeting;
use crate::store::Bodies;
use crate::util::sort::CountingSort;
use crate::util::tasks::Tasks;

/// Meetings in a piece of parallel work.
pub(super) const PIECE: usize = 2048;
/// A comparison sort is quicker below this many.
const FEW: usize = 32;

/// Where a meeting is. Two of one pair sort as they came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sighting {
    pub(super) ids: [BodyId; 2],
    pub(super) run: u32,
    pub(super) offset: u16,
    /// The range of ids that it is in. Past the last that this can name, ranges are one.
    piece: u16,
}

/// Deals runs of meetings into ranges of ids.
#[derive(Debug, Default)]
pub(super) struct Dealer {
    /// The first ids of each range but the first.
    pub(super) cuts: Vec<[BodyId; 2]>,
    /// By run, in order of ranges.
    runs: Vec<Sorter>,
    used: usize,
}

#[derive(Debug, Default)]
pub(super) struct Sorter {
    sightings: Vec<Sighting>,
    sort: CountingSort<Sighting>,
}

impl Dealer {
    /// Cuts where the meetings that were `known` would make even pieces, which decides no result.
    pub(super) fn deal(&mut self, tasks: &Tasks, bodies: &Bodies, runs: &[Run], known: &[Meeting]) {
        let Self { cuts, runs: dealt, used } = self;
        cuts.clear();
        cuts.extend(known.iter().step_by(PIECE).skip(1).take(u16::MAX.into()).map(|meeting| meeting.ids));
        *used = runs.len();
        dealt.resize_with(dealt.len().max(runs.len()), Sorter::default);
        tasks.each(dealt.par_iter_mut().zip(runs), |run, (Sorter { sightings, sort }, pairs)| {
            sightings.clear();
            pairs.each_pair(bodies, |ids| {
                let piece = cuts.partition_point(|&cut| key(cut) <= key(ids)) as u16;
                sightings.push(Sighting { ids, run: run as u32, offset: sightings.len() as u16, piece });
            });
            if !cuts.is_empty() {
                sort.sort(sightings, cuts.len() + 1, |sighting| sighting.piece.into());
            }
        });
    }

    /// The sightings in one range, in order.
    pub(super) fn collect<'a>(&self, piece: usize, sorter: &'a mut Sorter) -> &'a [Sighting] {
        sorter.sightings.clear();
        for Sorter { sightings, .. } in &self.runs[..self.used] {
            let [from, to] =
                [piece, piece + 1].map(|it| sightings.partition_point(|seen| usize::from(seen.piece) < it));
            sorter.sightings.extend_from_slice(&sightings[from..to]);
        }
        sorter.put_in_order();
        &sorter.sightings
    }
}

impl Sorter {
    /// Counting by the leading bits of both ids leaves little to compare, be the first ids many or few.
    fn put_in_order(&mut self) {
        let Self { sightings, sort } = self;
        if sightings.len() < FEW {
            return sightings.sort_unstable();
        }
        let digit = sightings.len().next_power_of_two().ilog2();
        for end in [1, 0] {
            let ids = sightings.iter().map(|seen| seen.ids[end].get());
            let (least, most) = ids.fold((u64::MAX, 0), |(least, most), id| (least.min(id), most.max(id)));
            let shift = ((most - least).max(1).ilog2() + 1).saturating_sub(digit);
            let buckets = ((most - least) >> shift) as usize + 1;
            sort.sort(sightings, buckets, |seen| ((seen.ids[end].get() - least) >> shift) as usize);
        }
        let is_before = |a: &Sighting, b: &Sighting| key(a.ids) < key(b.ids) || (a.ids == b.ids && a < b);
        let mut budget = 8 * sightings.len();
        for index in 1..sightings.len() {
            let (seen, mut at) = (sightings[index], index);
            while at > 0 && is_before(&seen, &sightings[at - 1]) {
                (sightings[at], at) = (sightings[at - 1], at - 1);
            }
            sightings[at] = seen;
            match budget.checked_sub(index - at) {
                Some(left) => budget = left,
                None => return sightings.sort_unstable(),
            }
        }
    }
}

/// Compares as the ids do, with no branch.
#[inline]
pub(super) fn key([a, b]: [BodyId; 2]) -> u128 {
    (u128::from(a.get()) << 64) | u128::from(b.get())
}
