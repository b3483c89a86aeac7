//! Disjoint sets of small integers.

#[derive(Clone, Debug, Default)]
pub(crate) struct UnionFind {
    /// An item's parent, or minus the size of its set if it is the root.
    links: Vec<i32>,
}

impl UnionFind {
    pub(crate) fn reset(&mut self, items: usize) {
        self.links.clear();
        self.links.resize(items, -1);
    }

    #[inline]
    pub(crate) fn root(&mut self, item: u32) -> usize {
        let mut at = item as usize;
        while let Ok(parent) = usize::try_from(self.links[at]) {
            let Ok(grandparent) = usize::try_from(self.links[parent]) else { return parent };
            self.links[at] = grandparent as i32;
            at = grandparent;
        }
        at
    }

    #[inline]
    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let (larger, smaller) = if self.links[a] <= self.links[b] { (a, b) } else { (b, a) };
            self.links[larger] += self.links[smaller];
            self.links[smaller] = larger as i32;
        }
    }

    pub(crate) fn size(&self, root: usize) -> usize {
        self.links[root].unsigned_abs() as usize
    }
}
