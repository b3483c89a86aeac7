//! Disjoint sets that many threads can join at once.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::util::bits::{ones, sift, test};

/// In place of a root's parent, once the joins are done: the set is marked.
const MARKED: u32 = u32::MAX;

/// A parent is never larger than its child, so a set's root is its smallest item, in whatever order the
/// joins come. The links guard no other memory, so relaxed ordering is enough.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    parents: Vec<AtomicU32>,
}

/// Items of marked sets, nearly in order. A root comes before the rest of its set.
#[derive(Debug, Default)]
pub(crate) struct Marked {
    pub(crate) items: Vec<u32>,
    /// Cuts `items` into runs: the root of a set, and where its run ends.
    runs: Vec<(u32, u32)>,
}

impl Marked {
    /// Each run of items of one set, with its root.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.runs.iter().scan(0, |start, &(root, end)| {
            Some((root, &self.items[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    #[inline]
    fn add(&mut self, root: u32, items: impl Iterator<Item = u32>) {
        self.items.extend(items);
        match self.runs.last_mut() {
            Some((last, end)) if *last == root => *end = self.items.len() as u32,
            _ => self.runs.push((root, self.items.len() as u32)),
        }
    }
}

impl Islands {
    /// New items are alone.
    pub(crate) fn resize(&mut self, items: usize) {
        self.parents.truncate(items);
        self.parents.extend((self.parents.len() as u32..items as u32).map(AtomicU32::new));
    }

    /// Leaves each of `items` alone and unmarked. That is only sound if all are.
    pub(crate) fn dissolve(&self, items: Range<usize>) {
        self.parents[items.clone()]
            .iter()
            .zip(items)
            .for_each(|(parent, item)| parent.store(item as u32, Relaxed));
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Hangs the second of a rising pair under the first one's parent, with no branch and no lock. That may
    /// undo a guess or a join, so all guesses come first, and [`join_all`](Self::join_all) mends them.
    #[inline]
    pub(crate) fn guess(&self, [a, b]: [u32; 2]) {
        self.parents[b as usize].store(self.parent(a).min(self.parent(b)), Relaxed);
    }

    #[inline]
    pub(crate) fn join_all(&self, pairs: &[[u32; 2]]) {
        let elder = |item: u32| self.parent(self.parent(item));
        for block in pairs.chunks(u64::BITS as usize) {
            let apart = test(block, |&[a, b]| elder(a) != elder(b));
            ones(apart).for_each(|index| self.join(block[index].map(|item| self.parent(item))));
        }
    }

    /// Adds at least one item of each set that `pairs` are in, and mostly no more.
    pub(crate) fn sample(&self, pairs: &[[u32; 2]], items: &mut Vec<u32>) {
        for block in pairs.chunks(u64::BITS as usize) {
            let root = self.root(block[0][0]);
            let others = test(block, |&[a, _]| self.parent(self.parent(self.parent(a))) != root);
            items.extend(ones(others).map(|index| block[index][0]).chain([root]));
        }
    }

    #[inline]
    pub(crate) fn join(&self, [a, b]: [u32; 2]) {
        loop {
            let (a, b) = (self.root(a), self.root(b));
            let (smaller, larger) = (a.min(b), a.max(b));
            if a == b
                || self.parents[larger as usize].compare_exchange(larger, smaller, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }

    /// Marks the set of `item`. Nothing may be joined after that.
    #[inline]
    pub(crate) fn mark(&self, item: u32) {
        self.parents[self.root(item) as usize].store(MARKED, Relaxed);
    }

    /// Lists those of `items` that are in marked sets.
    #[inline]
    pub(crate) fn list_marked(&self, items: Range<usize>, marked: &mut Marked) {
        const BLOCK: usize = u64::BITS as usize;
        marked.items.clear();
        marked.runs.clear();
        for (block, start) in self.parents[items.clone()].chunks(BLOCK).zip(items.step_by(BLOCK)) {
            let item = |index: usize| (start + index) as u32;
            // Most are alone and unmarked, which is quick to see.
            let mut index = block.len();
            let mut involved = test(block, |parent| {
                index -= 1;
                parent.load(Relaxed) != item(index)
            });
            // Or else most are in one set.
            if involved.count_ones() > u64::BITS * 3 / 4 {
                let root = self.root(item(involved.trailing_zeros() as usize));
                if self.parent(root) == MARKED && root < item(0) {
                    let fellows =
                        sift(involved, |index| self.above(self.above(self.above(item(index)))) == root);
                    marked.add(root, ones(fellows).map(item));
                    involved &= !fellows;
                }
            }
            let mut roots = [0; BLOCK];
            let chosen = sift(involved, |index| {
                roots[index] = self.peek_root(item(index));
                self.parent(roots[index]) == MARKED
            });
            ones(chosen).for_each(|index| marked.add(roots[index], [item(index)].into_iter()));
        }
    }

    /// Most trees are this shallow, and looking twice is quicker than a branch.
    #[inline]
    fn peek_root(&self, item: u32) -> u32 {
        let guess = self.above(self.above(item));
        if self.above(guess) == guess { guess } else { self.root(self.above(item)) }
    }

    #[inline]
    fn above(&self, item: u32) -> u32 {
        self.parent(item).min(item)
    }

    #[inline]
    fn parent(&self, item: u32) -> u32 {
        self.parents[item as usize].load(Relaxed)
    }

    /// Its stores may race. They only give an item that is no root a smaller parent of its own set.
    #[inline]
    fn root(&self, item: u32) -> u32 {
        let first = self.above(item);
        let mut root = self.above(first);
        while let parent = self.above(root)
            && parent != root
        {
            let skipped = self.above(parent);
            self.parents[root as usize].store(skipped, Relaxed);
            root = skipped;
        }
        if root != first {
            self.parents[item as usize].store(root, Relaxed);
        }
        root
    }
}
