//! Finds the pairs within a tier.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};
use rayon::prelude::*;
use tracing::field::Empty;

use crate::layer::Layer;
use crate::tier::{GONE, Tier};

/// Entries in a part. It is constant, so that the order of pairs does not depend on the thread count.
const PART: usize = 512;

/// The pairs of a [`Grid`](crate::Grid)'s boxes that meet: each once, with the smaller key first.
///
/// The work is cut into parts that share nothing. [`to_vec`](Self::to_vec) runs them on rayon; or run
/// [`visit_part`](Self::visit_part) on threads of your own.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    tier: Option<&'a Tier>,
}

impl<'a> Pairs<'a> {
    pub(crate) fn new(tier: Option<&'a Tier>) -> Self {
        Self { tier }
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
        let mut visit = |a: u32, b: u32| {
            visit([a.min(b), a.max(b)]);
            ControlFlow::Continue(())
        };
        for layer in &tier.layers {
            let entries = layer.entries.start.max(part * PART)..layer.entries.end.min((part + 1) * PART);
            if entries.is_empty() {
                continue;
            }
            for (at, key, aabb) in live(tier, entries.clone()) {
                _ = pairs_ahead(tier, layer, at, &aabb, &mut |other, _| visit(key, other));
            }
            for other in tier.layers.iter().filter(|other| searches(layer, other)) {
                for (_, key, aabb) in live(tier, entries.clone()) {
                    _ = tier.search(other, &aabb, &mut |other, _| visit(key, other));
                }
            }
        }
    }
}

fn live(tier: &Tier, entries: Range<usize>) -> impl Iterator<Item = (usize, u32, Aabb)> {
    entries.map(|at| (at, tier.keys[at], tier.boxes[at])).filter(|&(_, key, _)| key != GONE)
}

/// Whether the boxes of `a` look for those of `b`. Of two layers, the one that pays less does.
fn searches(a: &Layer, b: &Layer) -> bool {
    let cost = |a: &Layer, b: &Layer| {
        (a.entries.len() as u64 * b.search_cost(a.largest).min(b.entries.len() as u64), a.entries.start)
    };
    a.bounds.meets(b.bounds) && cost(a, b) < cost(b, a)
}

/// Visits the boxes of its own layer that meet entry `at` and come after it, by row and then by column.
#[inline]
fn pairs_ahead(
    tier: &Tier,
    layer: &Layer,
    at: usize,
    aabb: &Aabb,
    visit: &mut impl FnMut(u32, Aabb) -> ControlFlow<Infallible>,
) -> ControlFlow<Infallible> {
    let own_row = layer.row_of(aabb);
    let own_column = layer.cell(X, aabb.min[X]);
    let columns = layer.cells_around(aabb, X);
    layer.runs(&tier.starts, own_row, &(own_column..=*columns.end()), |run| {
        // The first run starts with this entry's own slot.
        let run = if run.contains(&at) { at + 1..run.end } else { run };
        tier.scan(run, aabb, Some((layer, own_row)), visit)
    })?;
    for row in own_row + 1..layer.cell(Y, aabb.max[Y]) + 1 {
        layer.runs(&tier.starts, row, &columns, |run| tier.scan(run, aabb, Some((layer, row)), visit))?;
    }
    ControlFlow::Continue(())
}
