//! Merges nodes whose moves would collide into blocks, each of which moves by its mean.

use jostle_math::Length;

use super::link::Constraint;

/// Enough for a push to cross a small group.
const WAVES: usize = 7;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// Each node's parent in its block, and how much further than that it moves.
    links: Vec<(u32, i32)>,
    /// By root.
    blocks: Vec<Block>,
    /// The edges that the first pass left between two blocks.
    open: Vec<u32>,
    /// The slack and index of each edge that collides.
    wave: Vec<(Length, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    mass: f64,
    /// The sum of each mass times its pace, in steps.
    momentum: f64,
}

impl Blocks {
    pub(super) fn clear(&mut self) {
        self.links.clear();
    }

    /// Whether there was no merging to do.
    pub(super) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The root of each node's block.
    pub(super) fn roots(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|&(root, _)| root)
    }

    /// Makes one pass forward and one back. What that leaves colliding is for the caller to shrink.
    /// The ranges are used up: each root's becomes that of its block.
    pub(super) fn merge(
        &mut self,
        edges: &[Constraint],
        mass: &[f64],
        pace: &[Length],
        [low, high]: [&mut [Length]; 2],
        moved: &mut [Length],
        is_crowd: bool,
    ) {
        self.links.clear();
        self.links.extend((0..mass.len() as u32).map(|node| (node, 0)));
        self.blocks.clear();
        let block = |(&mass, pace): (&f64, &Length)| Block { mass, momentum: mass * pace.steps() as f64 };
        self.blocks.extend(mass.iter().zip(pace).map(block));

        // Slices of one length need one bounds check between them.
        let nodes = mass.len();
        let [low, high, moved] = [low, high, moved].map(|column| &mut column[..nodes]);
        let mut forest =
            Forest { links: &mut self.links[..nodes], blocks: &mut self.blocks[..nodes], low, high, moved };
        if !is_crowd {
            forest.merge_deepest_first(edges, &mut self.wave);
        }
        self.open.resize(edges.len(), 0);
        let (open, mut count) = (self.open.as_mut_slice(), 0);
        for (index, edge) in (0..).zip(edges) {
            open[count] = index;
            count += usize::from(forest.merge_across(edge));
        }
        for edge in open[..count].iter().rev().map(|&index| &edges[index as usize]) {
            forest.merge_across(edge);
        }
        for node in 0..mass.len() {
            let (root, offset) = forest.root(node as u32);
            forest.moved[node] = forest.moved[root] + offset;
        }
    }
}

struct Forest<'a> {
    links: &'a mut [(u32, i32)],
    blocks: &'a mut [Block],
    low: &'a mut [Length],
    high: &'a mut [Length],
    moved: &'a mut [Length],
}

impl Forest<'_> {
    /// Merging in order of place would differ in a mirror image, and drag a body along that a deeper hit
    /// would have cleared.
    #[inline(always)]
    fn merge_deepest_first(&mut self, edges: &[Constraint], wave: &mut Vec<(Length, usize)>) {
        for _ in 0..WAVES {
            wave.clear();
            for (index, edge) in edges.iter().enumerate() {
                let ((a, a_offset), (b, b_offset)) = (self.root(edge.a), self.root(edge.b));
                let slack = edge.gap - (self.moved[a] + a_offset) + (self.moved[b] + b_offset);
                wave.extend((slack < Length::ZERO && a != b).then_some((slack, index)));
            }
            if wave.is_empty() {
                return;
            }
            wave.sort_unstable();
            for &(_, index) in wave.iter() {
                self.merge_across(&edges[index]);
            }
        }
    }

    /// Two nodes of a block are within their ranges, so the offset between them fits.
    #[inline(always)]
    fn root(&mut self, node: u32) -> (usize, Length) {
        let (parent, near) = self.links[node as usize];
        let (mut root, far) = self.links[parent as usize];
        let mut offset = near + far;
        while let (parent, further) = self.links[root as usize]
            && parent != root
        {
            (root, offset) = (parent, offset + further);
        }
        self.links[node as usize] = (root, offset);
        (root as usize, Length::from_steps(offset.into()))
    }

    /// Returns whether the edge is still between two blocks.
    #[inline(always)]
    fn merge_across(&mut self, edge: &Constraint) -> bool {
        let ((a, a_offset), (b, b_offset)) = (self.root(edge.a), self.root(edge.b));
        // With the edge closed, root `b` moves this much further than root `a`.
        let further = a_offset - b_offset - edge.gap;
        if (a == b) | (self.moved[a] + further <= self.moved[b]) {
            return a != b;
        }
        // The heavier stays the root, which keeps the trees flat.
        let heavier = self.blocks[a].mass >= self.blocks[b].mass;
        let (root, child, further) =
            std::hint::select_unpredictable(heavier, (a, b, further), (b, a, -further));
        let (first, second) = (self.blocks[root], self.blocks[child]);
        let (low, high) =
            (self.low[root].max(self.low[child] - further), self.high[root].min(self.high[child] - further));
        if low <= high {
            let mass = first.mass + second.mass;
            let momentum = first.momentum + (second.momentum - second.mass * further.steps() as f64);
            (self.blocks[root], self.low[root], self.high[root]) = (Block { mass, momentum }, low, high);
            self.moved[root] = low.max(high.min(Length::nearest(momentum / mass)));
            self.links[child] = (root as u32, further.steps() as i32);
        }
        false
    }
}
