//! Puts members in order along an axis.

use jostle_math::{Axis, Length};

use super::gather::Members;
use super::problem::Problem;
use crate::util::sort::CountingSort;

/// A comparison sort is quicker below this many.
const FEW: usize = 32;
/// For each of the [lists](super::PairLists::lists) of pairs, the axes on which its pairs may come to limit each other.
pub(crate) const RANKED: [[bool; 2]; 4] = [[true, false], [true, true], [false, true], [false, true]];

#[derive(Debug, Default)]
pub(crate) struct Ranker {
    /// By member: whether a constraint along the axis may ever hold it.
    linked: Vec<bool>,
    /// The leading bits of a linked member's centre, and then the member.
    keys: Vec<u64>,
    key_sort: CountingSort<u64>,
}

impl Ranker {
    /// Lists the members by their centres, and then by everything else about them. Those with no pairs
    /// along the axis come last, in an order that nothing depends on.
    pub(crate) fn rank(&mut self, problem: &Problem, members: &Members, axis: Axis, order: &mut Vec<u32>) {
        let linked = self.linked_first(problem, members.may_rub, axis, order);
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
    fn linked_first(&mut self, problem: &Problem, may_rub: bool, axis: Axis, order: &mut Vec<u32>) -> usize {
        let members = problem.movers.len();
        // Friction along this axis joins members that touch on the other.
        let lists = problem.pairs.lists().iter().zip(RANKED).filter(|(_, ranked)| ranked[axis] || may_rub);
        let lists = lists.map(|(constraints, _)| constraints);
        // With this many pairs it is most of them, and quicker to take them all.
        if 2 * lists.clone().map(Vec::len).sum::<usize>() > members || problem.parting.is_some() {
            order.clear();
            order.extend(0..members as u32);
            return members;
        }
        self.linked.clear();
        self.linked.resize(members, false);
        order.resize(members + 1, 0);
        let (linked, places, mut count) = (self.linked.as_mut_slice(), order.as_mut_slice(), 0);
        for constraints in lists {
            for member in constraints.iter().flat_map(|constraint| [constraint.a, constraint.b]) {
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
}
