//! Disjoint sets that many threads can join at once.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::bits::{ones, test};

/// In place of a root's parent, once the joins are done: the set is marked.
const MARKED: u32 = u32::MAX;

/// A parent is never larger than its child, so a set's root is its smallest item, in whatever order the
/// joins come. The links guard no other memory, so relaxed ordering is enough.
#[derive(Debug, Default)]
pub(super) struct Islands {
    parents: Vec<AtomicU32>,
}

impl Islands {
    pub(super) fn reset(&mut self, items: usize) {
        self.parents.clear();
        self.parents.extend((0..items as u32).map(AtomicU32::new));
    }

    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Returns an item of the joined set, mostly its root.
    #[inline]
    pub(super) fn join(&self, [a, b]: [u32; 2]) -> u32 {
        let (mut a, mut b) = (self.parent(a), self.parent(b));
        // In a crowd, most pairs are joined already, and under one parent.
        while a != b {
            (a, b) = (self.root(a), self.root(b));
            (a, b) = (a.min(b), a.max(b));
            if a == b || self.parents[b as usize].compare_exchange(b, a, Relaxed, Relaxed).is_ok() {
                break;
            }
        }
        a
    }

    /// Marks the set of `item`. Nothing may be joined after that.
    #[inline]
    pub(super) fn mark(&self, item: u32) {
        self.parents[self.root(item) as usize].store(MARKED, Relaxed);
    }

    /// Visits those of `items` that are in marked sets, each with its root.
    #[inline]
    pub(super) fn for_marked(&self, items: Range<usize>, mut visit: impl FnMut(u32, u32)) {
        let step = u64::BITS as usize;
        for (block, start) in self.parents[items.clone()].chunks(step).zip(items.step_by(step)) {
            // Most are alone and unmarked, which is quick to see.
            let mut item = (start + block.len()) as u32;
            let involved = test(block, |parent| {
                item -= 1;
                parent.load(Relaxed) != item
            });
            for item in ones(involved).map(|index| (start + index) as u32) {
                let root = self.root(item);
                if self.parent(root) == MARKED {
                    visit(item, root);
                }
            }
        }
    }

    #[inline]
    fn parent(&self, item: u32) -> u32 {
        self.parents[item as usize].load(Relaxed)
    }

    #[inline]
    fn root(&self, item: u32) -> u32 {
        let above = |item: u32| self.parent(item).min(item);
        let first = above(item);
        let mut root = above(first);
        while let parent = above(root)
            && parent != root
        {
            let skipped = above(parent);
            self.parents[root as usize].store(skipped, Relaxed);
            root = skipped;
        }
        if root != first {
            self.parents[item as usize].store(root, Relaxed);
        }
        root
    }
}
