//! Puts members and edges in order along an axis.

use jostle_math::{Axis, Length};

use super::gather::Entry;
use super::link::{Edge, Links};
use super::problem::Problem;
use crate::sort::CountingSort;

/// A comparison sort is quicker below this many.
const FEW: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// By member: whether an edge along the axis may ever hold it.
    linked: Vec<bool>,
    /// Each linked member, and twice its centre.
    centres: Vec<(Length, u32)>,
    /// The leading bits of a centre, and then an index into `centres`.
    keys: Vec<u64>,
    key_sort: CountingSort<u64>,
    edge_sort: CountingSort<Edge>,
    new_edges: Vec<Edge>,
    /// How many of the lane's edges are in order.
    pub(super) sorted: usize,
}

impl Sorter {
    /// Lists the members by their centres, and then by everything else about them. Those with no links
    /// along the axis come last, in an order that nothing depends on.
    pub(super) fn members(
        &mut self,
        problem: &Problem,
        links: &Links,
        entries: &[Entry],
        axis: Axis,
        order: &mut Vec<u32>,
    ) {
        self.find_linked(problem, links, entries, axis);
        self.sort_centres();
        let centres = &self.centres;
        let in_full = |a: &u64, b: &u64| {
            let (a, b) = (centres[*a as u32 as usize], centres[*b as u32 as usize]);
            a.0.cmp(&b.0).then_with(|| {
                problem.record(a.1).canonical_order(problem.record(b.1), &problem.bodies.traits)
            })
        };
        for ties in self.keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|ties| ties.len() > 1) {
            ties.sort_unstable_by(in_full);
        }
        order.clear();
        order.extend(self.keys.iter().map(|&key| centres[key as u32 as usize].1));
        let mut count = order.len();
        order.resize(self.linked.len() + 1, 0);
        for (member, &linked) in (0..).zip(&self.linked) {
            order[count] = member;
            count += usize::from(!linked);
        }
        order.truncate(count);
    }

    fn find_linked(&mut self, problem: &Problem, links: &Links, entries: &[Entry], axis: Axis) {
        let members = problem.movers.len();
        // In a crowd it is nearly all of them, and quicker to take them all.
        let all = links.len() > members;
        self.linked.clear();
        self.linked.resize(members, all);
        if !all {
            // Friction along this axis joins members that touch on the other.
            let across = if problem.any.friction { links.lists().as_slice() } else { &[] };
            let lists = [links.certain(axis), links.watched(Axis::X), links.watched(axis)];
            for edge in lists.into_iter().chain(across.iter().map(Vec::as_slice)).flatten() {
                (self.linked[edge.a as usize], self.linked[edge.b as usize]) = (true, true);
            }
        }
        for member in problem.parting.into_iter().flatten().flat_map(|parting| parting.members) {
            self.linked[member as usize] = true;
        }

        self.centres.resize(members + 1, (Length::ZERO, 0));
        let mut count = 0;
        for ((member, &linked), entry) in (0..).zip(&self.linked).zip(entries) {
            self.centres[count] = (entry.centre, member);
            count += usize::from(linked);
        }
        self.centres.truncate(count);
    }

    /// Two passes of radix sort leave few ties.
    fn sort_centres(&mut self) {
        let bounds =
            |(least, most): (Length, Length), &(at, _): &(Length, u32)| (least.min(at), most.max(at));
        let (least, most) = self.centres.iter().fold((Length::MAX * 2, -Length::MAX * 2), bounds);
        let digit = self.centres.len().max(FEW).ilog2().min(11);
        let shift = ((most - least).steps().max(1).ilog2() + 1).saturating_sub(2 * digit);
        self.keys.clear();
        self.keys.extend(
            (0..)
                .zip(&self.centres)
                .map(|(index, &(at, _))| (((at - least).steps() as u64 >> shift) << 32) | index),
        );
        if self.keys.len() < FEW {
            return self.keys.sort_unstable();
        }
        for pass in 0..2 {
            let bucket = |key: &u64| (key >> (32 + pass * digit)) as usize & ((1 << digit) - 1);
            self.key_sort.sort(&mut self.keys, 1 << digit, bucket);
        }
    }

    /// Orders edges by their first node, and then by their second.
    pub(super) fn edges(&mut self, edges: &mut Vec<Edge>, nodes: usize) {
        if edges.len() < FEW {
            edges.sort_unstable_by_key(Edge::key);
        } else {
            self.edge_sort.sort(edges, nodes, |edge| edge.b as usize);
            self.edge_sort.sort(edges, nodes, |edge| edge.a as usize);
        }
        self.sorted = edges.len();
    }

    /// Merges in the few edges that were pushed since.
    pub(super) fn new_edges(&mut self, edges: &mut [Edge]) {
        let new = &mut self.new_edges;
        new.clear();
        new.extend_from_slice(&edges[self.sorted..]);
        new.sort_unstable_by_key(Edge::key);
        let mut unmoved = self.sorted;
        for (before, edge) in new.iter().enumerate().rev() {
            let at = edges[..unmoved].partition_point(|old| old.key() < edge.key());
            edges.copy_within(at..unmoved, at + before + 1);
            (edges[at + before], unmoved) = (*edge, at);
        }
        self.sorted = edges.len();
    }
}
