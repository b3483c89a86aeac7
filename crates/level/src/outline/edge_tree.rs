//! Finding the edges near an edge.
//!
//! Edges that follow each other lie close together, so boxes around runs of them make a good tree with no sorting.

use jostle::{Axis, Vector};

use super::Budget;
use super::edge::Edge;
use crate::base::error::Result;

const BRANCHES: usize = 4;

pub(super) struct EdgeTree {
    pub(super) edges: Vec<Edge>,
    /// The box around each edge, then around each run of those, and so on up to one.
    tiers: Vec<Vec<[Vector; 2]>>,
}

impl EdgeTree {
    pub(super) fn new(edges: Vec<Edge>) -> Self {
        let around = |run: &[[Vector; 2]]| {
            run.iter().fold(run[0], |[min, max], [low, high]| [min.lowest(*low), max.highest(*high)])
        };
        let mut tiers = vec![Vec::from_iter(edges.iter().map(|edge| edge.bounds()))];
        while let Some(top) = tiers.last().filter(|top| top.len() > 1) {
            tiers.push(top.chunks(BRANCHES).map(around).collect());
        }
        Self { edges, tiers }
    }

    /// The indices of the edges whose boxes touch that of `edge`.
    pub(super) fn near(&self, edge: Edge, budget: &mut Budget) -> Result<Vec<usize>> {
        let [min, max] = edge.bounds();
        let touches = |[low, high]: &[Vector; 2]| {
            [Axis::X, Axis::Y].into_iter().all(|axis| low[axis] <= max[axis] && min[axis] <= high[axis])
        };
        let mut found = vec![0];
        for tier in self.tiers.iter().rev() {
            budget.compare(found.len() * BRANCHES)?;
            let below = found.iter().flat_map(|parent| parent * BRANCHES..(parent + 1) * BRANCHES);
            found = below.filter(|&index| tier.get(index).is_some_and(touches)).collect();
        }
        Ok(found)
    }
}
