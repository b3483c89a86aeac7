//! Keeps constraints in order, by their first node and then by their second.

use std::ops::{Deref, DerefMut};

use super::constraint::Constraint;
use crate::util::sort::CountingSort;

/// A comparison sort is quicker below this many.
const FEW: usize = 32;

/// What is pushed or removed is in order, or gone, only after the next [`tidy`](Self::tidy).
#[derive(Debug, Default)]
pub(crate) struct ConstraintList {
    all: Vec<Constraint>,
    /// How many at the front are in order.
    sorted: usize,
    /// The keys of those that are to go.
    doomed: Vec<u64>,
    new: Vec<Constraint>,
    sort: CountingSort<Constraint>,
}

impl ConstraintList {
    /// Starts over with constraints between so many `nodes`, which `list` adds in any order.
    #[inline]
    pub(crate) fn fill(&mut self, nodes: usize, list: impl FnOnce(&mut Vec<Constraint>)) {
        self.all.clear();
        list(&mut self.all);
        if self.all.len() < FEW {
            self.all.sort_unstable_by_key(Constraint::key);
        } else {
            self.sort.sort(&mut self.all, nodes, |constraint| constraint.b as usize);
            self.sort.sort(&mut self.all, nodes, |constraint| constraint.a as usize);
        }
        self.sorted = self.all.len();
        self.doomed.clear();
    }

    pub(crate) fn push(&mut self, constraint: Constraint) {
        self.all.push(constraint);
    }

    pub(crate) fn remove(&mut self, constraint: Constraint) {
        self.doomed.push(constraint.key());
    }

    /// Those that were pushed since the list was last in order.
    pub(crate) fn pushed(&self) -> &[Constraint] {
        &self.all[self.sorted..]
    }

    /// Drops those that were removed, and merges in the few that were pushed.
    pub(crate) fn tidy(&mut self) {
        self.drop_doomed();
        let (constraints, new) = (&mut self.all, &mut self.new);
        new.clear();
        new.extend_from_slice(&constraints[self.sorted..]);
        new.sort_unstable_by_key(Constraint::key);
        let mut unmoved = self.sorted;
        for (before, constraint) in new.iter().enumerate().rev() {
            let at = constraints[..unmoved].partition_point(|old| old.key() < constraint.key());
            constraints.copy_within(at..unmoved, at + before + 1);
            (constraints[at + before], unmoved) = (*constraint, at);
        }
        self.sorted = constraints.len();
    }

    fn drop_doomed(&mut self) {
        let constraints = &mut self.all;
        self.doomed.sort_unstable();
        // Each run between two doomed constraints moves down over the holes so far.
        let (mut run, mut holes) = (0, 0);
        for key in self.doomed.drain(..) {
            let at = run + constraints[run..self.sorted].partition_point(|constraint| constraint.key() < key);
            if holes > 0 {
                constraints.copy_within(run..at, run - holes);
            }
            (run, holes) = (at + 1, holes + 1);
        }
        constraints.drain(run - holes..run);
        self.sorted -= holes;
    }
}

impl Deref for ConstraintList {
    type Target = [Constraint];

    #[inline]
    fn deref(&self) -> &[Constraint] {
        &self.all
    }
}

impl DerefMut for ConstraintList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Constraint] {
        &mut self.all
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_stays_in_order_through_pushes_and_removals() {
        let (mut rng, mut list, mut keys) =
            (fastrand::Rng::with_seed(1), ConstraintList::default(), BTreeSet::new());
        let mut pairs =
            Vec::from_iter((0..20).flat_map(|b| (0..b).map(move |a| Constraint::list([(a, b, 0)])[0])));
        rng.shuffle(&mut pairs);
        list.fill(20, |all| all.extend(pairs.drain(..50).inspect(|pair| _ = keys.insert(pair.key()))));
        for few in pairs.chunks(3) {
            let doomed = list[rng.usize(..list.len())];
            list.remove(doomed);
            keys.remove(&doomed.key());
            few.iter().for_each(|&pair| list.push(pair));
            keys.extend(few.iter().map(Constraint::key));
            list.tidy();
            assert!(list.iter().map(Constraint::key).eq(keys.iter().copied()));
        }
    }
}
