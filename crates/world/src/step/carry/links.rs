//! What passes from body to body towards one side, in an order in which one pass takes it all the way.

use jostle_math::{Aabb, Length, Side};
use rayon::prelude::*;

use crate::step::pair::{Candidates, Neighbours};
use crate::util::tasks::Tasks;

/// With more levels than this for each link, a comparison sort is quicker than counting.
const SPARSE: u64 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link<T> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) with: T,
}

#[derive(Debug, Default)]
pub(super) struct Links<T> {
    chunks: Vec<Listing<T>>,
    starts: Vec<u32>,
    sorted: Vec<Link<T>>,
}

/// The links among one chunk's candidates.
#[derive(Debug, Default)]
pub(super) struct Listing<T> {
    /// Those from a body to which none leads.
    pub(super) sources: Vec<Link<T>>,
    /// The others, each with its *level*: where the face is that it leaves by.
    onward: Vec<(Length, Link<T>)>,
    span: Span,
}

/// The levels that occur, and the least distance between those of two links in a chain.
#[derive(Clone, Copy, Debug)]
struct Span {
    lowest: Length,
    highest: Length,
    thinnest: Length,
}

impl Default for Span {
    fn default() -> Self {
        Self { lowest: Length::MAX, highest: -Length::MAX, thinnest: Length::MAX }
    }
}

impl Span {
    #[inline]
    fn hull(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            thinnest: self.thinnest.min(other.thinnest),
        }
    }
}

impl<T> Listing<T> {
    /// Adds a link that leaves the box `from` by this `side`.
    #[inline]
    pub(super) fn push(&mut self, from: &Aabb, side: Side, link: Link<T>) {
        let level = from.min.along(side).max(from.max.along(side));
        self.span =
            self.span.hull(Span { lowest: level, highest: level, thinnest: from.size()[side.axis()] });
        self.onward.push((level, link));
    }
}

impl<T: Copy + Default + Send> Links<T> {
    /// Has `list` find the links in each chunk. Those that lead to a body come before those that lead on from it.
    pub(super) fn find(
        &mut self,
        tasks: &Tasks,
        candidates: &Candidates,
        list: impl Fn(&Neighbours, &mut Listing<T>) + Sync,
    ) -> &[Link<T>] {
        let Self { chunks, starts, sorted } = self;
        chunks.resize_with(candidates.chunks.len(), Listing::default);
        tasks.each(chunks.par_iter_mut().zip(&candidates.chunks), |_, (listing, found)| {
            listing.sources.clear();
            listing.onward.clear();
            listing.span = Span::default();
            list(&found.neighbours, listing);
        });

        sorted.clear();
        chunks.iter().for_each(|listing| sorted.extend_from_slice(&listing.sources));
        let count: usize = chunks.iter().map(|listing| listing.onward.len()).sum();
        let span = chunks.iter().map(|listing| listing.span).fold(Span::default(), Span::hull);
        let shift = span.thinnest.steps().ilog2();
        let bucket = |level: Length| (level - span.lowest).steps() as u64 >> shift;
        if count == 0 || bucket(span.highest) > SPARSE * count as u64 {
            let mut all = Vec::from_iter(chunks.iter().flat_map(|listing| &listing.onward));
            all.sort_unstable_by_key(|(level, _)| level);
            sorted.extend(all.into_iter().map(|(_, link)| link));
            return sorted;
        }

        starts.clear();
        starts.resize(bucket(span.highest) as usize + 1, 0);
        let onward = || chunks.iter().flat_map(|listing| &listing.onward);
        onward().for_each(|&(level, _)| starts[bucket(level) as usize] += 1);
        let mut start = sorted.len() as u32;
        starts.iter_mut().for_each(|count| start += std::mem::replace(count, start));
        sorted.resize(start as usize, Link::default());
        onward().for_each(|&(level, link)| {
            let place = &mut starts[bucket(level) as usize];
            sorted[*place as usize] = link;
            *place += 1;
        });
        sorted
    }
}
