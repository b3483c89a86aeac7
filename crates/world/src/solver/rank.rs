//! Puts members and edges in order along an axis.

use jostle_math::{Axis, Length};

use super::lane::Edge;
use super::member::Problem;

/// A comparison sort is quicker below this many.
const FEW: usize = 48;

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// The leading bits of a centre, and then the member.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    spare_edges: Vec<Edge>,
    counts: Vec<u32>,
}

impl Sorter {
    /// Lists the members by their centres, and then by everything else about them.
    pub(super) fn members(&mut self, problem: &Problem, axis: Axis, order: &mut Vec<u32>) {
        let centre = |member: u32| {
            let aabb = &problem.members[member as usize].aabb;
            aabb.min[axis] + aabb.max[axis]
        };
        let members = 0..problem.members.len() as u32;
        let (least, most) = (members.clone().map(centre))
            .fold((Length::MAX * 2, -Length::MAX * 2), |(least, most), at| (least.min(at), most.max(at)));
        // Two passes of radix sort leave few ties, and those are sorted in full.
        let digit = (members.len().max(FEW).ilog2() + 2).min(11);
        let shift = ((most - least).steps().max(1).ilog2() + 1).saturating_sub(2 * digit);
        self.keys.clear();
        self.keys.extend(
            members
                .map(|member| ((centre(member) - least).steps() as u64 >> shift) << 32 | u64::from(member)),
        );
        if self.keys.len() < FEW {
            self.keys.sort_unstable();
        } else {
            for pass in 0..2 {
                let bucket = |key: &u64| (key >> (32 + pass * digit)) as usize & ((1 << digit) - 1);
                counting_sort(&mut self.keys, &mut self.spare_keys, &mut self.counts, 1 << digit, bucket);
            }
        }

        let rest =
            |a: u32, b: u32| problem.record(a).canonical_order(problem.record(b), &problem.bodies.traits);
        for ties in self.keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|ties| ties.len() > 1) {
            ties.sort_unstable_by(|&a, &b| {
                centre(a as u32).cmp(&centre(b as u32)).then_with(|| rest(a as u32, b as u32))
            });
        }
        order.clear();
        order.extend(self.keys.iter().map(|&key| key as u32));
    }

    /// Orders edges by their first node, and then by their second.
    pub(super) fn edges(&mut self, edges: &mut Vec<Edge>, nodes: usize) {
        if edges.len() < FEW {
            edges.sort_unstable_by_key(Edge::key);
        } else {
            counting_sort(edges, &mut self.spare_edges, &mut self.counts, nodes, |edge| edge.b as usize);
            counting_sort(edges, &mut self.spare_edges, &mut self.counts, nodes, |edge| edge.a as usize);
        }
    }
}

/// A stable sort by a small key.
#[inline]
pub(super) fn counting_sort<T: Copy>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    counts: &mut Vec<u32>,
    buckets: usize,
    bucket: impl Fn(&T) -> usize,
) {
    let Some(&any) = items.first() else { return };
    counts.clear();
    counts.resize(buckets, 0);
    items.iter().for_each(|item| counts[bucket(item)] += 1);
    let mut start = 0;
    for count in counts.iter_mut() {
        start += std::mem::replace(count, start);
    }
    spare.resize(items.len(), any);
    for item in items.iter() {
        let next = &mut counts[bucket(item)];
        spare[*next as usize] = *item;
        *next += 1;
    }
    std::mem::swap(items, spare);
}
