//! Merges nodes whose moves would collide into blocks, each of which moves by its mean.

use jostle_math::Length;

use super::block::Block;
use super::constraint::Constraint;
use super::moves::Moves;
use crate::util::forest::{Forest, Trees};

/// Enough for a push to cross a small group.
const WAVES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MergeOrder {
    /// It treats a mirror image alike, and drags no body along that a deeper hit would have cleared.
    DeepestFirst,
    /// It needs no sort.
    ByPlace,
}

#[derive(Debug, Default)]
pub(crate) struct MoveBlocks {
    /// Momenta are in steps, and a node's offset is how much further than its parent it moves.
    forest: Forest<Block, i32>,
    /// The constraints that the first pass left between two blocks.
    open: Vec<u32>,
    /// The slack and index of each constraint that collides.
    wave: Vec<(Length, usize)>,
}

impl MoveBlocks {
    pub(crate) fn clear(&mut self) {
        self.forest.reset([]);
    }

    /// Whether there was no merging to do.
    pub(super) fn is_empty(&self) -> bool {
        self.forest.len() == 0
    }

    /// The root of each node's block.
    pub(super) fn roots(&self) -> impl Iterator<Item = u32> {
        self.forest.parents()
    }

    /// Makes one pass forward and one back. What that leaves colliding is for the caller to shrink.
    /// The ranges are used up: each root's becomes that of its block.
    pub(crate) fn merge(
        &mut self,
        moves: &mut Moves,
        mass: &[f64],
        constraints: &[Constraint],
        order: MergeOrder,
    ) {
        let Moves { pace, moved, low, high, .. } = moves;
        self.forest.reset(mass.iter().zip(&*pace).map(|(&mass, pace)| Block::new(mass, pace.steps() as f64)));

        // Slices of one length need one bounds check between them.
        let nodes = mass.len();
        let [low, high, moved] = [low, high, moved].map(|column| &mut column[..nodes]);
        let mut merger = Merger { trees: self.forest.trees(nodes), low, high, moved };
        if order == MergeOrder::DeepestFirst {
            merger.merge_deepest_first(constraints, &mut self.wave);
        }
        self.open.resize(constraints.len(), 0);
        let (open, mut count) = (self.open.as_mut_slice(), 0);
        for (index, constraint) in (0..).zip(constraints) {
            open[count] = index;
            count += usize::from(merger.merge_across(constraint));
        }
        for constraint in open[..count].iter().rev().map(|&index| &constraints[index as usize]) {
            merger.merge_across(constraint);
        }
        for node in 0..nodes {
            let (root, offset) = merger.root(node as u32);
            merger.moved[node] = merger.moved[root] + offset;
        }
    }
}

struct Merger<'a> {
    trees: Trees<'a, Block, i32>,
    low: &'a mut [Length],
    high: &'a mut [Length],
    moved: &'a mut [Length],
}

impl Merger<'_> {
    #[inline(always)]
    fn merge_deepest_first(&mut self, constraints: &[Constraint], wave: &mut Vec<(Length, usize)>) {
        for _ in 0..WAVES {
            wave.clear();
            for (index, constraint) in constraints.iter().enumerate() {
                let ((a, a_offset), (b, b_offset)) = (self.root(constraint.a), self.root(constraint.b));
                let slack = constraint.gap - (self.moved[a] + a_offset) + (self.moved[b] + b_offset);
                wave.extend((slack < Length::ZERO && a != b).then_some((slack, index)));
            }
            if wave.is_empty() {
                return;
            }
            wave.sort_unstable();
            for &(_, index) in wave.iter() {
                self.merge_across(&constraints[index]);
            }
        }
    }

    /// Two nodes of a block are within their ranges, so the offset between them fits.
    #[inline(always)]
    fn root(&mut self, node: u32) -> (usize, Length) {
        let (root, offset) = self.trees.find(node);
        (root, Length::from_steps(offset.into()))
    }

    /// Returns whether the constraint is still between two blocks.
    #[inline(always)]
    fn merge_across(&mut self, constraint: &Constraint) -> bool {
        let ((a, a_offset), (b, b_offset)) = (self.root(constraint.a), self.root(constraint.b));
        // With the constraint closed, root `b` moves this much further than root `a`.
        let further = a_offset - b_offset - constraint.gap;
        if (a == b) | (self.moved[a] + further <= self.moved[b]) {
            return a != b;
        }
        let (root, child) = self.trees.by_weight(a, b);
        let further = std::hint::select_unpredictable(root == a, further, -further);
        let (low, high) =
            (self.low[root].max(self.low[child] - further), self.high[root].min(self.high[child] - further));
        if low <= high {
            let (mut block, light) = (self.trees.weights[root], self.trees.weights[child]);
            block.absorb(Block { momentum: light.momentum - light.mass * further.steps() as f64, ..light });
            (self.trees.weights[root], self.low[root], self.high[root]) = (block, low, high);
            self.moved[root] = low.max(high.min(Length::nearest(block.mean())));
            self.trees.attach(child, root, further.steps() as i32);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(mut moves: Moves, mass: &[f64], constraints: &[Constraint], order: MergeOrder) -> Vec<i64> {
        MoveBlocks::default().merge(&mut moves, mass, constraints, order);
        Moves::steps(&moves.moved)
    }

    #[test]
    fn a_row_closes_its_gaps_and_keeps_its_momentum() {
        let row = Constraint::list([(0, 1, 2), (1, 2, 0)]);
        for order in [MergeOrder::DeepestFirst, MergeOrder::ByPlace] {
            assert_eq!(merged(Moves::at([10, 0, 0]), &[2.0, 1.0, 1.0], &row, order), [6, 4, 4]);
        }
    }

    #[test]
    fn a_block_stays_within_the_range_of_each_node() {
        let mut moves = Moves::at([10, 0]);
        moves.high[1] = Length::STEP;
        assert_eq!(merged(moves, &[1.0; 2], &Constraint::list([(0, 1, 2)]), MergeOrder::ByPlace), [3, 1]);
    }

    #[test]
    fn the_deepest_hit_spares_a_body_that_it_clears() {
        let fork = Constraint::list([(0, 1, 9), (0, 2, 0)]);
        assert_eq!(merged(Moves::at([12, 0, 0]), &[1.0; 3], &fork, MergeOrder::DeepestFirst), [6, 0, 6]);
    }
}
