//! Disjoint sets that many threads can join at once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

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

    #[inline]
    pub(super) fn join(&self, a: u32, b: u32) {
        // In a crowd, most pairs are joined already, and under one parent.
        if self.parents[a as usize].load(Relaxed) == self.parents[b as usize].load(Relaxed) {
            return;
        }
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

    #[inline]
    fn root(&self, item: u32) -> u32 {
        let parent = |item: u32| self.parents[item as usize].load(Relaxed);
        let first = parent(item);
        let mut root = parent(first);
        while let above = parent(root)
            && above != root
        {
            let skipped = parent(above);
            self.parents[root as usize].store(skipped, Relaxed);
            root = skipped;
        }
        if root != first {
            self.parents[item as usize].store(root, Relaxed);
        }
        root
    }

    /// Lists the root of each item.
    pub(super) fn flatten(&mut self, roots: &mut Vec<u32>) {
        roots.clear();
        roots.extend(self.parents.iter_mut().map(|parent| *parent.get_mut()));
        let roots = roots.as_mut_slice();
        for item in 0..roots.len() {
            roots[item] = roots[roots[item] as usize];
        }
    }
}
