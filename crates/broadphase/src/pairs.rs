//! Finds the pairs within a tier.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};
use rayon::prelude::*;
use tracing::field::Empty;

use crate::layer::Layer;
use crate::sieve::{Block, Probe, outline};
use crate::table::Table;
use crate::tier::{Tier, View};

/// Entries in a part. It is constant, so that the order of pairs does not depend on the thread count.
const PART: usize = 512;
/// So many blocks are sifted before their entries are tested exactly.
const BATCH: usize = 128;

/// The pairs of a [`Grid`](crate::Grid)'s boxes that meet: each once, with the smaller key first.
///
/// The work is cut into parts that share nothing. [`to_vec`](Self::to_vec) runs them on rayon; or run
/// [`visit_part`](Self::visit_part) on threads of your own.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    table: &'a Table,
    tier: Option<&'a Tier>,
}

impl<'a> Pairs<'a> {
    pub(crate) fn new(table: &'a Table, tier: Option<&'a Tier>) -> Self {
        Self { table, tier }
    }

    /// All the pairs, found in parallel, in an order that is the same on any number of threads.
    pub fn to_vec(self) -> Vec<[u32; 2]> {
        let span =
            tracing::info_span!(target: "jostle", "pairs", parts = self.parts(), pairs = Empty).entered();
        let find = |part| {
            let mut found = Vec::with_capacity(PART);
            self.visit_part(part, |pair| found.push(pair));
            found
        };
        let pairs = (0..self.parts()).into_par_iter().map(find).collect::<Vec<_>>().concat();
        span.record("pairs", pairs.len());
        pairs
    }

    /// The number of parts.
    pub fn parts(self) -> usize {
        self.tier.map_or(0, |tier| tier.keys.len().div_ceil(PART))
    }

    /// Visits the pairs of one part. There are none past the last part.
    pub fn visit_part(self, part: usize, mut visit: impl FnMut([u32; 2])) {
        let Some(tier) = self.tier else { return };
        let mut visit = |a: u32, b: u32| visit([a.min(b), a.max(b)]);
        for view in tier.views(self.table) {
            let layer = view.layer;
            let entries = layer.entries.start.max(part * PART)..layer.entries.end.min((part + 1) * PART);
            if entries.is_empty() {
                continue;
            }
            pairs_ahead(view, entries.clone(), &mut visit);
            for other in tier.views(self.table).filter(|other| searches(layer, other.layer)) {
                for (_, key, aabb) in live(view, entries.clone()) {
                    _ = other.search::<Infallible>(aabb, &mut |other, _| {
                        visit(key, other);
                        ControlFlow::Continue(())
                    });
                }
            }
        }
    }
}

#[inline]
fn live(view: View<'_>, entries: Range<usize>) -> impl Iterator<Item = (usize, u32, &Aabb)> {
    let View { table, tier, .. } = view;
    let keys = entries.clone().zip(&tier.keys[entries]).filter(move |&(_, &key)| tier.holds(table, key));
    keys.map(|(at, &key)| (at, key, &table.boxes[key as usize]))
}

/// Whether the boxes of `a` look for those of `b`. Of two layers, the one that pays less does.
fn searches(a: &Layer, b: &Layer) -> bool {
    let cost = |a: &Layer, b: &Layer| {
        (a.entries.len() as u64 * b.search_cost(a.largest).min(b.entries.len() as u64), a.entries.start)
    };
    a.bounds.meets(b.bounds) && cost(a, b) < cost(b, a)
}

/// The entries of one row that may meet the box under `key`.
#[derive(Clone, Copy, Default)]
struct Lead {
    key: u32,
    row: i64,
    block: Block,
}

/// Pairs each of `entries` with the boxes of its own layer that come after it, by row and then by column.
///
/// How many boxes each one meets cannot be predicted, so no branch depends on it: every lead is written,
/// and an empty one is written over.
fn pairs_ahead(view: View, entries: Range<usize>, visit: &mut impl FnMut(u32, u32)) {
    let View { tier, layer, .. } = view;
    let (mut leads, mut count) = ([Lead::default(); BATCH], 0);
    for (at, key, aabb) in live(view, entries) {
        let probe = Probe::new(outline(aabb, layer.grain), true);
        let (own_row, columns) = (layer.row_of(aabb), layer.cells_around(aabb, X));
        let mut sift = |run, row| {
            for block in tier.sieve.sift(run, &probe) {
                leads[count] = Lead { key, row, block };
                count += usize::from(!block.is_empty());
                if count == BATCH {
                    follow(view, &mut leads, visit);
                    count = 0;
                }
            }
        };
        for run in layer.runs(&tier.starts, own_row, &(layer.cell(X, aabb.min[X])..columns.end)) {
            // The first run starts with this entry's own slot.
            sift(if run.contains(&at) { at + 1..run.end } else { run }, own_row);
        }
        for row in own_row + 1..layer.cell(Y, aabb.max[Y]) + 1 {
            layer.runs(&tier.starts, row, &columns).for_each(|run| sift(run, row));
        }
    }
    follow(view, &mut leads[..count], visit);
}

/// Tests the first entry of every lead, then the second of those that have one, and so on.
#[inline(never)]
fn follow(view: View, mut leads: &mut [Lead], visit: &mut impl FnMut(u32, u32)) {
    while !leads.is_empty() {
        let mut kept = 0;
        for index in 0..leads.len() {
            let mut lead = leads[index];
            let aabb = &view.table.boxes[lead.key as usize];
            if let Some((other, _)) = view.confirm(lead.block.pop(), aabb, lead.row) {
                visit(lead.key, other);
            }
            leads[kept] = lead;
            kept += usize::from(!lead.block.is_empty());
        }
        leads = &mut leads[..kept];
    }
}
