//! Shares momentum the quick way: each contact that closes merges its two blocks, until none does.
//!
//! In a row that is exact, however long it is. Where one body pushes two it may pull one of them along, so
//! small groups that branch are handed on to be solved again. A crowd stays as it is merged here.

use super::exchange::Ranges;
use super::merge::Blocks;
use crate::float::{clamped, greater, lesser};

/// A group of touching bodies larger than this is a crowd.
const GROUP: u32 = 12;
/// In a crowd, a block of moves larger than this shares one velocity too.
const THRONG: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Chains {
    parents: Vec<u32>,
    /// By root.
    blocks: Vec<Block>,
    /// By node: whether it was merged across its negative side, and its positive.
    merged: Vec<[bool; 2]>,
    open: Vec<[u32; 2]>,
    /// The nodes at which blocks branch.
    forks: Vec<u32>,
    sizes: Vec<u32>,
    branched: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    mass: f64,
    momentum: f64,
    low: f64,
    high: f64,
}

#[inline(always)]
fn root(parents: &mut [u32], node: u32) -> usize {
    let mut root = parents[parents[node as usize] as usize];
    while parents[root as usize] != root {
        root = parents[root as usize];
    }
    parents[node as usize] = root;
    root as usize
}

impl Chains {
    /// Takes velocities that are within their `ranges`. Returns a node of each small group that branches.
    pub(super) fn merge(
        &mut self,
        contacts: &[[u32; 2]],
        mass: &[f64],
        before: &[f64],
        ranges: &Ranges,
        velocity: &mut [f64],
        throngs: Option<&Blocks>,
    ) -> impl Iterator<Item = u32> {
        self.reset(mass, before, ranges);
        if let Some(blocks) = throngs {
            self.adopt(blocks.roots(), velocity);
        }
        self.open.clear();
        self.open.extend_from_slice(contacts);
        while self.pass(velocity) {
            self.open.reverse();
        }
        for node in 0..velocity.len() {
            velocity[node] = velocity[root(&mut self.parents, node as u32)];
        }
        self.find_small_groups(contacts);
        self.forks.iter().copied()
    }

    /// The contacts of the small groups that branch.
    pub(super) fn branched(&self) -> &[[u32; 2]] {
        &self.branched
    }

    fn reset(&mut self, mass: &[f64], before: &[f64], ranges: &Ranges) {
        self.parents.clear();
        self.parents.extend(0..mass.len() as u32);
        self.blocks.clear();
        let nodes = mass.iter().zip(before).zip(ranges.low.iter().zip(&ranges.high));
        self.blocks.extend(nodes.map(|((&mass, &velocity), (&low, &high))| Block {
            mass,
            momentum: mass * velocity,
            low,
            high,
        }));
        self.merged.clear();
        self.merged.resize(mass.len(), [false; 2]);
        self.sizes.clear();
        self.sizes.resize(mass.len(), 1);
        self.forks.clear();
    }

    /// Starts from the large blocks that the moves were merged into, which are most of what is to be found.
    fn adopt(&mut self, roots: impl Iterator<Item = u32> + Clone, velocity: &mut [f64]) {
        let (blocks, sizes, parents) =
            (self.blocks.as_mut_slice(), self.sizes.as_mut_slice(), self.parents.as_mut_slice());
        sizes.fill(0);
        roots.clone().for_each(|root| sizes[root as usize] += 1);
        for (node, root) in roots.map(|root| root as usize).enumerate() {
            let (block, part) = (blocks[root], blocks[node]);
            let (low, high) = (greater(block.low, part.low), lesser(block.high, part.high));
            if (sizes[root] > THRONG) & (node != root) & (low <= high) {
                blocks[root] = Block {
                    mass: block.mass + part.mass,
                    momentum: block.momentum + part.momentum,
                    low,
                    high,
                };
                parents[node] = root as u32;
            }
        }
        for ((size, block), velocity) in sizes.iter_mut().zip(blocks).zip(velocity) {
            if *size > THRONG {
                *velocity = clamped(block.momentum / block.mass, block.low, block.high);
            } else {
                *size = 1;
            }
        }
    }

    /// Returns whether anything merged.
    fn pass(&mut self, velocity: &mut [f64]) -> bool {
        let (parents, blocks, open) =
            (self.parents.as_mut_slice(), self.blocks.as_mut_slice(), self.open.as_mut_slice());
        let (mut kept, mut changed) = (0, false);
        for index in 0..open.len() {
            let contact @ [first, second] = open[index];
            let (a, b) = (root(parents, first), root(parents, second));
            open[kept] = contact;
            if velocity[a] <= velocity[b] {
                kept += usize::from(a != b);
                continue;
            }
            // The heavier stays the root, which keeps the trees flat.
            let (root, child) =
                std::hint::select_unpredictable(blocks[a].mass >= blocks[b].mass, (a, b), (b, a));
            let (heavy, light) = (blocks[root], blocks[child]);
            let (low, high) = (greater(heavy.low, light.low), lesser(heavy.high, light.high));
            if low > high {
                kept += 1;
                continue;
            }
            let (mass, momentum) = (heavy.mass + light.mass, heavy.momentum + light.momentum);
            blocks[root] = Block { mass, momentum, low, high };
            (velocity[root], parents[child], changed) =
                (clamped(momentum / mass, low, high), root as u32, true);
            self.sizes[root] += self.sizes[child];
            let forks = std::mem::replace(&mut self.merged[first as usize][1], true)
                | std::mem::replace(&mut self.merged[second as usize][0], true);
            if forks & (self.sizes[root] <= GROUP) {
                self.forks.push(first);
            }
        }
        self.open.truncate(kept);
        changed
    }

    /// Joins the blocks into groups, and keeps the forks and contacts of those that are small.
    fn find_small_groups(&mut self, contacts: &[[u32; 2]]) {
        let Self { parents, sizes, forks, open, merged, branched, .. } = self;
        forks.retain(|&fork| sizes[root(parents, fork)] <= GROUP);
        if forks.is_empty() {
            return;
        }
        for &[a, b] in open.iter() {
            let (a, b) = (root(parents, a), root(parents, b));
            if a != b {
                let (larger, smaller) = if sizes[a] >= sizes[b] { (a, b) } else { (b, a) };
                (sizes[larger], parents[smaller]) = (sizes[a] + sizes[b], larger as u32);
            }
        }
        forks.retain(|&fork| sizes[root(parents, fork)] <= GROUP);
        branched.clear();
        if !forks.is_empty() {
            let is_marked = merged;
            is_marked.fill([false; 2]);
            forks.iter().for_each(|&fork| is_marked[root(parents, fork)][0] = true);
            branched.extend(contacts.iter().filter(|contact| is_marked[root(parents, contact[0])][0]));
        }
    }
}
