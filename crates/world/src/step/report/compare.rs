//! Sets the meetings of this step beside those of the last, in order of ids.

use rayon::prelude::*;

use crate::event::Event;
use crate::id::BodyId;
use crate::state::{Meeting, Overlap};
use crate::store::{Place, Space};
use crate::util::sort::CountingSort;
use crate::util::tasks::Tasks;

/// Sightings in a piece of parallel work.
const PIECE: usize = 2048;

#[derive(Debug, Default)]
pub(crate) struct Comparer {
    /// This step's, in any order. A pair may be seen more than once.
    pub(super) found: Vec<Meeting>,
    order: Vec<([BodyId; 2], u32)>,
    sort: CountingSort<([BodyId; 2], u32)>,
    pieces: Vec<Piece>,
}

/// The work on one range of ids.
#[derive(Debug, Default)]
struct Piece {
    found: Vec<Meeting>,
    known: Vec<Meeting>,
    events: Vec<Event>,
}

impl Comparer {
    /// Replaces `known` with what was found, and shows `tell` each pair as it was and as it is.
    pub(super) fn compare(
        &mut self,
        tasks: &Tasks,
        space: Space,
        known: &mut Vec<Meeting>,
        tell: impl Fn(Option<&Meeting>, Option<&Meeting>, &mut Vec<Event>) + Sync,
        events: &mut Vec<Event>,
    ) {
        if self.found.is_empty() && known.is_empty() {
            return;
        }
        self.put_in_order();
        let Self { found, order, pieces, .. } = self;
        let count = order.len().div_ceil(PIECE).max(1);
        pieces.resize_with(pieces.len().max(count), Piece::default);
        // Where a piece starts, among the sightings and among what was known.
        let start = |piece: usize| match order.get(piece * PIECE) {
            _ if piece == 0 => (0, 0),
            Some(&(ids, _)) => {
                (order.partition_point(|seen| seen.0 < ids), known.partition_point(|was| was.ids < ids))
            }
            None => (order.len(), known.len()),
        };
        tasks.alone_if(count == 1).each(pieces[..count].par_iter_mut(), |index, piece| {
            let (from, to) = (start(index), start(index + 1));
            // With no branch between them, these scattered reads overlap.
            piece.found.clear();
            piece.found.extend(order[from.0..to.0].iter().map(|&(_, at)| found[at as usize]));
            piece.compare(space, &known[from.1..to.1], &tell);
        });
        found.clear();
        known.clear();
        let pieces = &pieces[..count];
        tasks.both(
            count > 1,
            || pieces.iter().for_each(|piece| events.extend_from_slice(&piece.events)),
            || pieces.iter().for_each(|piece| known.extend_from_slice(&piece.known)),
        );
    }

    /// Lists what was found by its ids. Two sightings of one pair stay in the order in which they came.
    fn put_in_order(&mut self) {
        self.order.clear();
        self.order.extend(self.found.iter().map(|meeting| meeting.ids).zip(0..));
        let firsts = self.order.iter().map(|([first, _], _)| first.get());
        let (Some(least), Some(most)) = (firsts.clone().min(), firsts.max()) else { return };
        let buckets = self.order.len().next_power_of_two();
        let shift = ((most - least).max(1).ilog2() + 1).saturating_sub(buckets.ilog2());
        let bucket = |([first, _], _): &([BodyId; 2], u32)| ((first.get() - least) >> shift) as usize;
        self.sort.sort(&mut self.order, buckets, bucket);
        self.order.chunk_by_mut(|a, b| bucket(a) == bucket(b)).for_each(<[_]>::sort_unstable);
    }
}

impl Piece {
    fn compare(
        &mut self,
        space: Space,
        before: &[Meeting],
        tell: impl Fn(Option<&Meeting>, Option<&Meeting>, &mut Vec<Event>),
    ) {
        let Self { found, known, events } = self;
        known.clear();
        events.clear();
        let mut before = before.iter().peekable();
        let mut sightings = found.chunk_by(|a, b| a.ids == b.ids);
        loop {
            let is = sightings.next().and_then(|same| same.iter().copied().reduce(Meeting::merged));
            while let Some(was) = before.next_if(|was| is.is_none_or(|is| was.ids < is.ids)) {
                let still = is_dormant(space, was).then_some(was);
                tell(Some(was), still, events);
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
            tell(was, Some(&is), events);
            known.push(is);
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
