//! Disjoint sets of small integers, each with a weight.

use std::hint::select_unpredictable;

/// What a set of a [`Forest`] carries.
pub(crate) trait Weighted: Copy {
    /// True on a tie.
    fn outweighs(&self, other: &Self) -> bool;
}

/// How a node stands to its parent.
pub(crate) trait Offset: Copy + Default {
    fn plus(self, other: Self) -> Self;
}

impl Offset for () {
    #[inline]
    fn plus(self, (): Self) {}
}

impl Offset for i32 {
    #[inline]
    fn plus(self, other: Self) -> Self {
        self + other
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Forest<W, O = ()> {
    /// Each node's parent, which for a root is itself.
    links: Vec<(u32, O)>,
    /// By root.
    weights: Vec<W>,
}

/// A [`Forest`] at work. Its slices have one length, so a hot loop keeps them in registers and checks bounds once.
pub(crate) struct Trees<'a, W, O = ()> {
    links: &'a mut [(u32, O)],
    /// By root.
    pub(crate) weights: &'a mut [W],
}

impl<W, O> Default for Forest<W, O> {
    fn default() -> Self {
        Self { links: Vec::new(), weights: Vec::new() }
    }
}

impl<W: Weighted, O: Offset> Forest<W, O> {
    /// Starts over, with a node for each of `weights`, each alone.
    #[inline]
    pub(crate) fn reset(&mut self, weights: impl IntoIterator<Item = W>) {
        self.weights.clear();
        self.weights.extend(weights);
        self.links.clear();
        self.links.extend((0..self.weights.len() as u32).map(|node| (node, O::default())));
    }

    /// Changes the number of nodes. New ones mean nothing until they are [isolated](Trees::isolate).
    pub(crate) fn resize(&mut self, nodes: usize, filler: W) {
        self.weights.resize(nodes, filler);
        self.links.resize(nodes, (0, O::default()));
    }

    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    /// Each node's parent, which is its root if that was asked for since the last merge.
    pub(crate) fn parents(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|&(parent, _)| parent)
    }

    #[inline(always)]
    pub(crate) fn trees(&mut self, nodes: usize) -> Trees<'_, W, O> {
        Trees { links: &mut self.links[..nodes], weights: &mut self.weights[..nodes] }
    }
}

impl<W: Weighted, O: Offset> Trees<'_, W, O> {
    /// A node's root, and the sum of the offsets on the way there.
    #[inline(always)]
    pub(crate) fn find(&mut self, node: u32) -> (usize, O) {
        // Most trees are this shallow, and looking twice is quicker than a branch.
        let (parent, near) = self.links[node as usize];
        let (mut root, far) = self.links[parent as usize];
        let mut offset = near.plus(far);
        while let (parent, further) = self.links[root as usize]
            && parent != root
        {
            (root, offset) = (parent, offset.plus(further));
        }
        self.links[node as usize] = (root, offset);
        (root as usize, offset)
    }

    #[inline(always)]
    pub(crate) fn root(&mut self, node: u32) -> usize {
        self.find(node).0
    }

    #[inline(always)]
    pub(crate) fn parent(&self, node: u32) -> u32 {
        self.links[node as usize].0
    }

    /// Two roots, the heavier first. Keeping that one as the root keeps the trees flat.
    #[inline(always)]
    pub(crate) fn by_weight(&self, a: usize, b: usize) -> (usize, usize) {
        select_unpredictable(self.weights[a].outweighs(&self.weights[b]), (a, b), (b, a))
    }

    /// Hangs one root under another. Their weights are for the caller to add.
    #[inline(always)]
    pub(crate) fn attach(&mut self, child: usize, root: usize, offset: O) {
        self.links[child] = (root as u32, offset);
    }

    /// Makes a node a set of its own. That is only sound if all of its set are.
    #[inline]
    pub(crate) fn isolate(&mut self, node: usize, weight: W) {
        (self.links[node], self.weights[node]) = ((node as u32, O::default()), weight);
    }
}

/// Sets whose weight is their size.
pub(crate) type Sets = Forest<u32>;

impl Weighted for u32 {
    #[inline]
    fn outweighs(&self, other: &Self) -> bool {
        self >= other
    }
}

impl Sets {
    /// Starts over with so many `nodes`, each alone.
    pub(crate) fn singletons(&mut self, nodes: usize) -> Trees<'_, u32> {
        self.reset(std::iter::repeat_n(1, nodes));
        self.trees(nodes)
    }
}

impl Trees<'_, u32> {
    #[inline]
    pub(crate) fn join(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let (root, child) = self.by_weight(a, b);
            self.weights[root] += self.weights[child];
            self.attach(child, root, ());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_relabelling() {
        let (mut rng, mut sets) = (fastrand::Rng::with_seed(1), Sets::default());
        let (mut trees, mut labels) = (sets.singletons(60), Vec::from_iter(0..60));
        for _ in 0..70 {
            let pair = [rng.u32(..60), rng.u32(..60)];
            trees.join(pair);
            let [from, to] = pair.map(|node| labels[node as usize]);
            labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
            let root = trees.root(pair[0]);
            assert!((0..60).all(|node| (trees.root(node) == root) == (labels[node as usize] == to)));
            assert_eq!(trees.weights[root] as usize, labels.iter().filter(|&&label| label == to).count());
        }
    }

    #[test]
    fn offsets_add_up_on_the_way_to_the_root() {
        let mut forest = Forest::<u32, i32>::default();
        forest.reset([1; 5]);
        let mut trees = forest.trees(5);
        (1..5).for_each(|node| trees.attach(node, node - 1, 1 << node));
        assert_eq!([4, 4, 2, 0].map(|node| trees.find(node)), [(0, 30), (0, 30), (0, 6), (0, 0)]);
    }
}
