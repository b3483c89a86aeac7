//! Shares momentum the quick way: each contact that closes merges its two blocks, until none does.
//!
//! In a row that is exact, however long it is. Where one body pushes two it may pull one of them along, so
//! small groups that branch are handed on to be solved again. A larger one stays as it is merged here.

use super::block::Block;
use super::merge_moves::MoveBlocks;
use super::velocity_ranges::VelocityRanges;
use crate::util::bits::keep;
use crate::util::forest::Forest;

/// A group of touching bodies larger than this is not solved again.
const SMALL_GROUP: u32 = 12;
/// Where merging starts from the blocks of move_blocks, one that is larger than this shares a velocity.
const LARGE_BLOCK: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct VelocityBlocks {
    forest: Forest<Block>,
    /// By root.
    sizes: Vec<u32>,
    /// By node: whether it was merged across its negative side, and its positive.
    merged: Vec<[bool; 2]>,
    /// The contacts that may still join two blocks.
    open: Vec<[u32; 2]>,
    /// The nodes at which blocks branch.
    forks: Vec<u32>,
    branched: Vec<[u32; 2]>,
}

#[inline]
fn velocity_of(block: Block, root: usize, walls: Option<&VelocityRanges>) -> f64 {
    walls.map_or(block.mean(), |walls| walls.clamped(root, block.mean()))
}

impl VelocityBlocks {
    /// Starts with each node a block of its own.
    pub(super) fn start(&mut self, pairs: &[[u32; 2]], mass: &[f64], before: &[f64]) {
        self.forest.reset(mass.iter().zip(before).map(|(&mass, &velocity)| Block::new(mass, velocity)));
        self.sizes.clear();
        self.sizes.resize(mass.len(), 1);
        pairs.clone_into(&mut self.open);
    }

    /// Starts from the large blocks that the moves were merged into, which are most of what is to be found.
    pub(super) fn start_from(
        &mut self,
        move_blocks: &MoveBlocks,
        pairs: &[[u32; 2]],
        [mass, before]: [&[f64]; 2],
        mut walls: Option<&mut VelocityRanges>,
        velocity: &mut [f64],
    ) {
        let nodes = velocity.len();
        self.forest.reset(std::iter::repeat_n(Block::default(), nodes));
        self.sizes.clear();
        self.sizes.resize(nodes, 0);
        let (mut trees, sizes) = (self.forest.trees(nodes), self.sizes.as_mut_slice());
        move_blocks.roots().for_each(|root| sizes[root as usize] += 1);
        for ((node, root), (&mass, &before)) in move_blocks.roots().enumerate().zip(mass.iter().zip(before)) {
            let root =
                std::hint::select_unpredictable(sizes[root as usize] > LARGE_BLOCK, root as usize, node);
            let root = if walls.as_mut().is_none_or(|walls| walls.narrow(root, node)) { root } else { node };
            trees.attach(node, root, ());
            trees.weights[root].absorb(Block::new(mass, before));
        }
        for (root, size) in sizes.iter_mut().enumerate() {
            if *size > LARGE_BLOCK {
                velocity[root] = velocity_of(trees.weights[root], root, walls.as_deref());
            } else {
                *size = 1;
            }
        }
        keep(&mut self.open, pairs, |&[a, b]| trees.parent(a) != trees.parent(b));
    }

    /// Takes velocities that are within what `walls` allow, and uses those ranges up.
    pub(super) fn merge(&mut self, mut walls: Option<&mut VelocityRanges>, velocity: &mut [f64]) {
        self.forks.clear();
        self.merged.clear();
        self.merged.resize(velocity.len(), [false; 2]);
        while self.pass(walls.as_deref_mut(), velocity) {
            self.open.reverse();
        }
        let mut trees = self.forest.trees(velocity.len());
        for node in 0..velocity.len() {
            velocity[node] = velocity[trees.root(node as u32)];
        }
    }

    /// After a merge, gives a node of each small group that branches, and those groups' share of `pairs`.
    pub(super) fn small_branching_groups(&mut self, pairs: &[[u32; 2]]) -> Option<(&[u32], &[[u32; 2]])> {
        let Self { forest, sizes, forks, open, merged, branched } = self;
        let mut trees = forest.trees(sizes.len());
        forks.retain(|&fork| sizes[trees.root(fork)] <= SMALL_GROUP);
        forks.first()?;
        for &[a, b] in open.iter() {
            let (a, b) = (trees.root(a), trees.root(b));
            if a != b {
                let (larger, smaller) = if sizes[a] >= sizes[b] { (a, b) } else { (b, a) };
                sizes[larger] += sizes[smaller];
                trees.attach(smaller, larger, ());
            }
        }
        forks.retain(|&fork| sizes[trees.root(fork)] <= SMALL_GROUP);
        forks.first()?;
        let is_marked = merged;
        is_marked.fill([false; 2]);
        forks.iter().for_each(|&fork| is_marked[trees.root(fork)][0] = true);
        branched.clear();
        branched.extend(pairs.iter().filter(|pair| is_marked[trees.root(pair[0])][0]));
        Some((forks, branched))
    }

    /// Returns whether anything merged.
    fn pass(&mut self, mut walls: Option<&mut VelocityRanges>, velocity: &mut [f64]) -> bool {
        let nodes = velocity.len();
        let mut trees = self.forest.trees(nodes);
        let (sizes, merged) = (&mut self.sizes[..nodes], &mut self.merged[..nodes]);
        let (open, mut kept, mut changed) = (self.open.as_mut_slice(), 0, false);
        for index in 0..open.len() {
            let pair @ [first, second] = open[index];
            let (a, b) = (trees.root(first), trees.root(second));
            open[kept] = pair;
            if velocity[a] <= velocity[b] {
                kept += usize::from(a != b);
                continue;
            }
            let (root, child) = trees.by_weight(a, b);
            if walls.as_mut().is_some_and(|walls| !walls.narrow(root, child)) {
                kept += 1;
                continue;
            }
            let light = trees.weights[child];
            trees.weights[root].absorb(light);
            trees.attach(child, root, ());
            velocity[root] = velocity_of(trees.weights[root], root, walls.as_deref());
            (sizes[root], changed) = (sizes[root] + sizes[child], true);
            let forks = std::mem::replace(&mut merged[first as usize][1], true)
                | std::mem::replace(&mut merged[second as usize][0], true);
            if forks & (sizes[root] <= SMALL_GROUP) {
                self.forks.push(first);
            }
        }
        self.open.truncate(kept);
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The velocities, and whether they are to be solved again.
    fn merged<const N: usize>(pairs: &[[u32; 2]], before: [f64; N]) -> ([f64; N], bool) {
        let (mut blocks, mut velocity) = (VelocityBlocks::default(), before);
        blocks.start(pairs, &[1.0; N], &before);
        blocks.merge(None, &mut velocity);
        (velocity, blocks.small_branching_groups(pairs).is_some())
    }

    #[test]
    fn a_row_is_exact_and_pulls_nothing() {
        assert_eq!(merged(&[[0, 1], [1, 2], [2, 3]], [3.0, 4.0, -1.0, 5.0]), ([2.0, 2.0, 2.0, 5.0], false));
    }

    #[test]
    fn a_fork_is_handed_on() {
        assert_eq!(merged(&[[0, 1], [0, 2]], [6.0, 5.0, -8.0]), ([1.0; 3], true));
    }
}
