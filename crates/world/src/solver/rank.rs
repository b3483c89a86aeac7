//! Puts members and edges in order along an axis.

use jostle_math::{Axis, Length};

use super::gather::Members;
use super::link::{Constraint, PairLists};
use super::problem::Problem;
use crate::util::sort::CountingSort;

/// A comparison sort is quicker below this many.
const FEW: usize = 32;
/// For each of the [lists](PairLists::lists) of links, the axes on which its pairs may come to limit each other.
pub(super) const RANKED: [[bool; 2]; 4] = [[true, false], [true, true], [false, true], [false, true]];

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// By member: whether an edge along the axis may ever hold it.
    linked: Vec<bool>,
    /// The leading bits of a linked member's centre, and then the member.
    keys: Vec<u64>,
    key_sort: CountingSort<u64>,
    edge_sort: CountingSort<Constraint>,
    new_edges: Vec<Constraint>,
    /// The keys of edges that are to go.
    pub(super) doomed: Vec<u64>,
    /// How many of the lane's edges are in order.
    pub(super) sorted: usize,
}

impl Sorter {
    /// Lists the members by their centres, and then by everything else about them. Those with no links
    /// along the axis come last, in an order that nothing depends on.
    pub(super) fn members(
        &mut self,
        problem: &Problem,
        links: &PairLists,
        members: &Members,
        axis: Axis,
        order: &mut Vec<u32>,
    ) {
        let linked = self.linked_first(problem, links, members.may_rub, axis, order);
        let (along, across) = (members.centres[axis].as_slice(), members.centres[axis.other()].as_slice());
        self.sort_keys(&order[..linked], along);
        let in_full = |&a: &u64, &b: &u64| {
            let centre = |key: u64| (along[key as u32 as usize], across[key as u32 as usize]);
            centre(a).cmp(&centre(b)).then_with(|| {
                problem.record(a as u32).canonical_order(problem.record(b as u32), &problem.bodies.properties)
            })
        };
        let is_tied = |a: &u64, b: &u64| a >> 32 == b >> 32;
        let mut rest = self.keys.as_mut_slice();
        while let Some(first) = rest.windows(2).position(|pair| is_tied(&pair[0], &pair[1])) {
            let count = rest[first..].iter().take_while(|key| is_tied(key, &rest[first])).count();
            let ties;
            (ties, rest) = rest[first..].split_at_mut(count);
            ties.sort_unstable_by(in_full);
        }
        order.iter_mut().zip(&self.keys).for_each(|(member, &key)| *member = key as u32);
    }

    /// Lists all the members, and returns how many at the front need sorting.
    fn linked_first(
        &mut self,
        problem: &Problem,
        links: &PairLists,
        may_rub: bool,
        axis: Axis,
        order: &mut Vec<u32>,
    ) -> usize {
        let members = problem.movers.len();
        // Friction along this axis joins members that touch on the other.
        let lists = links.lists().iter().zip(RANKED).filter(|(_, ranked)| ranked[axis] || may_rub);
        let lists = lists.map(|(edges, _)| edges);
        // With this many links it is most of them, and quicker to take them all.
        if 2 * lists.clone().map(Vec::len).sum::<usize>() > members || problem.parting.is_some() {
            order.clear();
            order.extend(0..members as u32);
            return members;
        }
        self.linked.clear();
        self.linked.resize(members, false);
        order.resize(members + 1, 0);
        let (linked, places, mut count) = (self.linked.as_mut_slice(), order.as_mut_slice(), 0);
        for edges in lists {
            for member in edges.iter().flat_map(|edge| [edge.a, edge.b]) {
                places[count] = member;
                count += usize::from(!std::mem::replace(&mut linked[member as usize], true));
            }
        }
        let sorted = count;
        for (member, &linked) in (0..).zip(&*linked) {
            places[count] = member;
            count += usize::from(!linked);
        }
        order.truncate(members);
        sorted
    }

    /// Two passes of radix sort leave few ties.
    fn sort_keys(&mut self, members: &[u32], centres: &[Length]) {
        let placed = members.iter().map(|&member| (centres[member as usize], u64::from(member)));
        let bounds = |(least, most): (Length, Length), (at, _): (Length, u64)| (least.min(at), most.max(at));
        let (least, most) = placed.clone().fold((Length::MAX * 2, -Length::MAX * 2), bounds);
        let digit = members.len().max(FEW).ilog2().min(11);
        let shift = ((most - least).steps().max(1).ilog2() + 1).saturating_sub(2 * digit);
        self.keys.clear();
        self.keys.extend(placed.map(|(at, member)| (((at - least).steps() as u64 >> shift) << 32) | member));
        if self.keys.len() < FEW {
            return self.keys.sort_unstable();
        }
        for pass in 0..2 {
            let bucket = |key: &u64| (key >> (32 + pass * digit)) as usize & ((1 << digit) - 1);
            self.key_sort.sort(&mut self.keys, 1 << digit, bucket);
        }
    }

    /// Orders edges by their first node, and then by their second.
    pub(super) fn edges(&mut self, edges: &mut Vec<Constraint>, nodes: usize) {
        if edges.len() < FEW {
            edges.sort_unstable_by_key(Constraint::key);
        } else {
            self.edge_sort.sort(edges, nodes, |edge| edge.b as usize);
            self.edge_sort.sort(edges, nodes, |edge| edge.a as usize);
        }
        self.sorted = edges.len();
        self.doomed.clear();
    }

    /// Drops the doomed edges, and merges in the few that were pushed since.
    pub(super) fn tidy(&mut self, edges: &mut Vec<Constraint>) {
        self.drop_doomed(edges);
        let new = &mut self.new_edges;
        new.clear();
        new.extend_from_slice(&edges[self.sorted..]);
        new.sort_unstable_by_key(Constraint::key);
        let mut unmoved = self.sorted;
        for (before, edge) in new.iter().enumerate().rev() {
            let at = edges[..unmoved].partition_point(|old| old.key() < edge.key());
            edges.copy_within(at..unmoved, at + before + 1);
            (edges[at + before], unmoved) = (*edge, at);
        }
        self.sorted = edges.len();
    }

    fn drop_doomed(&mut self, edges: &mut Vec<Constraint>) {
        self.doomed.sort_unstable();
        // Each run between two doomed edges moves down over the holes so far.
        let (mut run, mut holes) = (0, 0);
        for key in self.doomed.drain(..) {
            let at = run + edges[run..self.sorted].partition_point(|edge| edge.key() < key);
            if holes > 0 {
                edges.copy_within(run..at, run - holes);
            }
            (run, holes) = (at + 1, holes + 1);
        }
        edges.drain(run - holes..run);
        self.sorted -= holes;
    }
}
