//! Sets the meetings of this step beside those of the last, in order of ids.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::order::{Dealer, PIECE, Sighting, Sorter, key};
use super::run::{Lead, Run};
use super::tell::Teller;
use crate::event::Event;
use crate::state::{Meeting, Overlap};
use crate::step::rebound::Flights;
use crate::store::{Bodies, Place, Space};
use crate::util::tasks::Tasks;

/// Meetings that fit the nearest cache.
const BLOCK: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Comparer {
    dealer: Dealer,
    pieces: Vec<Piece>,
}

/// The work on one range of ids.
#[derive(Debug, Default)]
struct Piece {
    sorter: Sorter,
    leads: Vec<Lead>,
    found: Vec<Meeting>,
    known: Vec<Meeting>,
    events: Vec<Event>,
}

impl Comparer {
    /// Replaces `known` with what the `runs` find, and tells of each pair as it was and as it is. A pair may have been
    /// found more than once. Writes over the `events` after those that are `told`, and returns how many are then.
    pub(super) fn compare<'a, T: Teller>(
        &mut self,
        tasks: &Tasks,
        (space, flights): (Space, &Flights),
        runs: impl Iterator<Item = Run<'a>>,
        known: &mut Vec<Meeting>,
        (events, told): (&mut Vec<Event>, usize),
    ) -> usize {
        let runs = SmallVec::<[_; 64]>::from_iter(runs);
        if runs.is_empty() && known.is_empty() {
            return told;
        }
        let Self { dealer, pieces } = self;
        let tasks = &tasks.alone_if(known.len() <= PIECE);
        dealer.deal(tasks, &space, &runs, known);
        let count = dealer.cuts.len() + 1;
        pieces.resize_with(pieces.len().max(count), Piece::default);
        tasks.each(pieces[..count].par_iter_mut(), |index, piece| {
            let end = if index + 1 == count { known.len() } else { (index + 1) * PIECE };
            let before = &known[index * PIECE..end];
            piece.find((&space, flights), dealer, index, &runs, before);
            piece.compare::<T>(space, before);
        });

        let pieces = &pieces[..count];
        let now_known = write_over(tasks, known, 0, pieces.iter().map(|piece| piece.known.as_slice()));
        known.truncate(now_known);
        write_over(tasks, events, told, pieces.iter().map(|piece| piece.events.as_slice()))
    }
}

/// Copies `parts` into `all` from `start`, and returns where they end. What is left there from the last step spares
/// filling it first.
fn write_over<'a, T: Copy + Send + Sync + 'a>(
    tasks: &Tasks,
    all: &mut Vec<T>,
    start: usize,
    parts: impl Iterator<Item = &'a [T]> + Clone,
) -> usize {
    let end = start + parts.clone().map(<[T]>::len).sum::<usize>();
    if let Some(&any) = parts.clone().flatten().next() {
        all.resize(all.len().max(end), any);
    }
    let mut rest = &mut all[start..end];
    let copies = parts.map(|part| (rest.split_off_mut(..part.len()).expect("there is room for all"), part));
    let mut copies = SmallVec::<[_; 64]>::from_iter(copies);
    tasks.each(copies.par_iter_mut(), |_, (to, from)| to.copy_from_slice(from));
    end
}

impl Piece {
    fn find(
        &mut self,
        (bodies, flights): (&Bodies, &Flights),
        dealer: &Dealer,
        index: usize,
        runs: &[Run],
        mut before: &[Meeting],
    ) {
        let Self { sorter, leads, found, .. } = self;
        found.clear();
        for block in dealer.collect(index, sorter).chunks(BLOCK) {
            // With no branch between them, these scattered reads overlap.
            leads.clear();
            leads.extend(block.iter().map(|seen| runs[seen.run as usize].lead(seen.offset.into())));
            for (lead, &Sighting { ids, .. }) in leads.iter().zip(block) {
                let was = || {
                    before = &before[before.iter().take_while(|was| key(was.ids) < key(ids)).count()..];
                    before.first().filter(|was| was.ids == ids)
                };
                found.extend(lead.follow(bodies, flights, was));
            }
        }
    }

    fn compare<T: Teller>(&mut self, space: Space, before: &[Meeting]) {
        let Self { found, known, events, .. } = self;
        known.clear();
        events.clear();
        let mut before = before.iter().peekable();
        let mut sightings = found.chunk_by(|a, b| a.ids == b.ids);
        loop {
            let is = sightings.next().and_then(|same| same.iter().copied().reduce(Meeting::merged));
            while let Some(was) = before.next_if(|was| is.is_none_or(|is| key(was.ids) < key(is.ids))) {
                let still = is_dormant(space, was).then_some(was);
                T::tell(Some(was), still, events);
                known.extend(still);
            }
            let Some(mut is) = is else { return };
            let was = before.next_if(|was| was.ids == is.ids);
            // A detection keeps the side on which it began, and so do discs that roll round each other.
            if let Some(was) =
                was.filter(|was| was.overlap == Overlap::Inside || is.overlap == Overlap::Discs)
            {
                (is.side, is.tilt) = (was.side, was.tilt);
            }
            T::tell(was, Some(&is), events);
            known.extend(T::lasts(&is).then_some(is));
        }
    }
}

/// The step did not look at a sleeping pair, which is as it was.
fn is_dormant(space: Space, meeting: &Meeting) -> bool {
    use Place::{Asleep, Static};
    !space.sleepers.records.is_empty()
        && matches!(
            meeting.ids.map(|id| space.place(id)),
            [Some(Asleep(_)), Some(Asleep(_) | Static(_))] | [Some(Static(_)), Some(Asleep(_))]
        )
}
