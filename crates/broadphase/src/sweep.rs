//! Pairs the boxes of one layer with each other.
//!
//! How many boxes each one meets cannot be predicted, so no branch depends on it. The sieve leaves *leads*,
//! and a second pass follows them up.

use std::ops::Range;

use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};

use crate::sieve::{CoarseBoxes, LANES, LaneSet};
use crate::tier::View;

/// So many leads are gathered before they are followed.
const LEADS: usize = 128;

/// Pairs each of `entries` with the boxes of its layer that come after it, by row and then by column.
pub(crate) fn sweep(view: View, entries: Range<usize>, visit: &mut impl FnMut(u32, u32)) {
    let entries = entries.start as u32..entries.end as u32;
    let mut sweep = Sweep { view, leads: [Lead::default(); LEADS], count: 0, visit };
    for first in entries.clone().step_by(LANES) {
        let own = first..entries.end.min(first + LANES as u32);
        sweep.along_rows(own.clone());
        sweep.across_rows(own);
    }
    if view.layer.wraps {
        sweep.around_the_wrap(entries);
    }
    sweep.follow();
}

/// Entries that may meet an earlier one.
#[derive(Clone, Copy, Default)]
struct Lead {
    others: LaneSet,
    /// The earlier entry, for the first lane.
    own: u32,
    /// What each further lane adds to `own`: 1 or 0.
    slope: u16,
    /// How many rows above `own` the others should be.
    rise: u16,
}

struct Sweep<'a, F> {
    view: View<'a>,
    leads: [Lead; LEADS],
    count: usize,
    visit: F,
}

impl<'a, F: FnMut(u32, u32)> Sweep<'a, F> {
    /// A row is sorted by column, so a block is tested against itself moved on by one entry, by two, and so on.
    #[inline]
    fn along_rows(&mut self, own: Range<u32>) {
        let (sieve, end) = (self.view.tier.sieve.columns(), self.view.layer.entries.end as u32);
        let coarse_boxes = sieve.coarse_boxes(own.start).within_rows(self.view.layer.row_fineness());
        for ahead in 1..self.longest_run(&own).min(end - own.start) {
            let others = LaneSet::new(own.start + ahead..end.min(own.end + ahead));
            let others = others.only(coarse_boxes.meet(&sieve.coarse_boxes(others.first)));
            self.note(Lead { others, own: own.start, slope: 1, rise: 0 });
        }
    }

    /// The most entries in the slots that one of `own` can reach along its row.
    #[inline]
    fn longest_run(&self, own: &Range<u32>) -> u32 {
        let View { tier, layer, .. } = self.view;
        let [first, last] = [own.start, own.end - 1].map(|entry| layer.slot_of(self.entry(entry).1));
        let starts = &tier.starts[first..=layer.slots().end];
        let reach = (layer.overhang() + 1).min(starts.len() - 1);
        let runs = starts.iter().zip(&starts[reach..]).take(last - first + 1);
        runs.map(|(start, end)| end - start).fold(0, u32::max)
    }

    /// The few boxes that reach into higher rows look those up.
    #[inline]
    fn across_rows(&mut self, own: Range<u32>) {
        let View { tier, layer, .. } = self.view;
        let sieve = tier.sieve.columns();
        for own in
            LaneSet::new(own.clone()).only(sieve.coarse_boxes(own.start).cross_rows(layer.row_fineness()))
        {
            let (aabb, probe) = (self.entry(own).1, CoarseBoxes::splat(sieve.coarse_box(own as usize)));
            let (row, columns) = (layer.row_of(aabb), layer.cells_around(aabb, X));
            for rise in 1..layer.cell(Y, aabb.max[Y]) - row + 1 {
                for run in layer.runs(&tier.starts, row + rise, &columns) {
                    for others in sieve.sift(run, Some(&probe)) {
                        self.note(Lead { others, own, slope: 0, rise: rise as u16 });
                    }
                }
            }
        }
    }

    /// The rows of the last slots go on in the first.
    fn around_the_wrap(&mut self, entries: Range<u32>) {
        let View { tier, layer, .. } = self.view;
        let (sieve, slots) = (tier.sieve.columns(), layer.slots());
        let head = tier.starts[slots.start]..tier.starts[slots.start + layer.overhang()];
        for own in entries.start.max(tier.starts[slots.end - layer.overhang()])..entries.end {
            for others in sieve.sift(head.clone(), Some(&CoarseBoxes::splat(sieve.coarse_box(own as usize))))
            {
                self.note(Lead { others, own, slope: 0, rise: 0 });
            }
        }
    }

    /// An empty lead is written too, and then written over.
    #[inline(always)]
    fn note(&mut self, lead: Lead) {
        self.leads[self.count] = lead;
        self.count += usize::from(!lead.others.is_empty());
        if self.count == LEADS {
            self.follow();
        }
    }

    /// Tests the first entry of every lead exactly, then the second of those that have one, and so on.
    #[inline(never)]
    fn follow(&mut self) {
        let layer = self.view.layer;
        while self.count > 0 {
            let mut kept = 0;
            for index in 0..self.count.min(LEADS) {
                let mut lead = self.leads[index];
                let Some(other) = lead.others.next() else { continue };
                let own = lead.own + (other - lead.others.first) * u32::from(lead.slope);
                let ((key, a), (other_key, b)) = (self.entry(own), self.entry(other));
                // Where cells share slots, a pair can turn up more than once. Only one of its leads is true.
                let is_true = || {
                    layer.row_of(b) - layer.row_of(a) == lead.rise.into()
                        && (lead.rise > 0) | (layer.column_of(a) <= layer.column_of(b))
                };
                if a.meets(*b) && (!layer.wraps || is_true()) {
                    (self.visit)(key, other_key);
                }
                self.leads[kept] = lead;
                kept += usize::from(!lead.others.is_empty());
            }
            self.count = kept;
        }
    }

    #[inline(always)]
    fn entry(&self, entry: u32) -> (u32, &'a Aabb) {
        let key = self.view.tier.keys[entry as usize];
        (key, &self.view.table.boxes[key as usize])
    }
}
