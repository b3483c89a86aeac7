//! Finds the pairs within a tier.

use std::convert::Infallible;
use std::ops::ControlFlow;

use rayon::prelude::*;
use tracing::field::Empty;

use crate::layer::Layer;
use crate::sweep::sweep;
use crate::table::Table;
use crate::tier::Tier;

/// Entries in a part. It is constant, so that the order of pairs does not depend on the thread count.
const PART: usize = 512;

/// The pairs of a [`Grid`](crate::Grid)'s boxes that meet: each once, with the smaller key first.
///
/// The work is cut into parts that share nothing. [`to_vec`](Self::to_vec) runs them on rayon; or run
/// [`visit_part`](Self::visit_part) on threads of your own.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pairs<'a> {
    table: &'a Table,
    tier: Option<&'a Tier>,
}

impl<'a> Pairs<'a> {
    /// The tier must have no stale entries.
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
            if layer.tag.meets(layer.tag) {
                sweep(view, entries.clone(), &mut visit);
            }
            for other in tier.views(self.table).filter(|other| searches(layer, other.layer)) {
                for &key in &tier.keys[entries.clone()] {
                    _ = other.search::<Infallible>(&self.table.boxes[key as usize], &mut |other, _| {
                        visit(key, other);
                        ControlFlow::Continue(())
                    });
                }
            }
        }
    }
}

/// Whether the boxes of `a` look for those of `b`. Of two layers, the one that pays less does.
fn searches(a: &Layer, b: &Layer) -> bool {
    let cost = |a: &Layer, b: &Layer| {
        (a.entries.len() as u64 * b.search_cost(a.largest).min(b.entries.len() as u64), a.entries.start)
    };
    a.tag.meets(b.tag) && a.bounds.meets(b.bounds) && cost(a, b) < cost(b, a)
}
