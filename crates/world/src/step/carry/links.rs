//! What passes from body to body towards one side, in an order in which one pass takes it all the way.

use jostle_math::{Length, Side};
use rayon::prelude::*;

use crate::step::chunk::CHUNK;
use crate::step::pair::{Candidates, Neighbours};
use crate::store::Record;
use crate::util::sort::CountingSort;
use crate::util::tasks::Tasks;

/// With more levels than this for each link, a comparison sort is quicker than counting.
const SPARSE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link<T> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) with: T,
}

#[derive(Debug, Default)]
pub(super) struct Links<T> {
    /// By mover: where the face is by which links leave it.
    levels: Vec<Length>,
    spans: Vec<Span>,
    chunks: Vec<Listing<T>>,
    sorted: Vec<Link<T>>,
    sort: CountingSort<Link<T>>,
}

/// The links among one chunk's candidates.
#[derive(Debug, Default)]
pub(super) struct Listing<T> {
    /// Those from a body to which none leads.
    pub(super) sources: Vec<Link<T>>,
    pub(super) onward: Vec<Link<T>>,
}

/// The levels that occur, and the least distance between two of them in a chain.
#[derive(Clone, Copy, Debug)]
struct Span {
    lowest: Length,
    highest: Length,
    thinnest: Length,
}

impl Span {
    const NONE: Self = Self {
        lowest: Length::MAX,
        highest: Length::from_steps(-Length::MAX.steps()),
        thinnest: Length::MAX,
    };

    #[inline]
    fn hull(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            thinnest: self.thinnest.min(other.thinnest),
        }
    }
}

impl<T: Copy + Default + Send> Links<T> {
    /// Has `face` say by which side links may leave each mover, and lets it fill in a note on that mover.
    pub(super) fn measure<N: Send>(
        &mut self,
        tasks: &Tasks,
        (movers, notes): (&[Record], &mut [N]),
        face: impl Fn(u32, &Record, &mut N) -> Option<Side> + Sync,
    ) {
        self.levels.resize(movers.len(), Length::ZERO);
        self.spans.resize(movers.len().div_ceil(CHUNK), Span::NONE);
        let work = (
            movers.par_chunks(CHUNK),
            notes.par_chunks_mut(CHUNK),
            self.levels.par_chunks_mut(CHUNK),
            &mut self.spans,
        );
        tasks.each(work.into_par_iter(), |chunk, (records, notes, levels, all)| {
            let mut span = Span::NONE;
            for (((record, note), level), mover) in
                records.iter().zip(notes).zip(levels).zip((chunk * CHUNK) as u32..)
            {
                if let Some(side) = face(mover, record, note) {
                    let (min, max) = (record.aabb.min[side.axis()], record.aabb.max[side.axis()]);
                    *level = if side.is_positive() { max } else { -min };
                    span = span.hull(Span { lowest: *level, highest: *level, thinnest: max - min });
                }
            }
            *all = span;
        });
    }

    /// Has `list` find the links in each chunk.
    pub(super) fn find(
        &mut self,
        tasks: &Tasks,
        candidates: &Candidates,
        list: impl Fn(&Neighbours, &mut Listing<T>) + Sync,
    ) {
        let Self { levels, spans, chunks, sorted, sort } = self;
        chunks.resize_with(candidates.chunks.len(), Listing::default);
        tasks.each(chunks.par_iter_mut().zip(&candidates.chunks), |_, (listing, found)| {
            listing.sources.clear();
            listing.onward.clear();
            list(&found.neighbours, listing);
        });

        sorted.clear();
        chunks.iter().for_each(|listing| sorted.extend_from_slice(&listing.onward));
        let span = spans.iter().copied().fold(Span::NONE, Span::hull);
        let shift = span.thinnest.steps().ilog2();
        let bucket = |level: Length| ((level - span.lowest).steps() >> shift) as u64;
        if bucket(span.highest) < (SPARSE * sorted.len()) as u64 {
            sort.sort(sorted, bucket(span.highest) as usize + 1, |link| {
                bucket(levels[link.from as usize]) as usize
            });
        } else {
            sorted.sort_unstable_by_key(|link| levels[link.from as usize]);
        }
    }

    /// Those that lead to a body come before those that lead on from it.
    pub(super) fn in_order(&self) -> impl Iterator<Item = &Link<T>> {
        self.chunks.iter().flat_map(|listing| &listing.sources).chain(&self.sorted)
    }
}
