//! Shares momentum the quick way: each contact that closes merges its two blocks, until none does.
//!
//! In a row that is exact, however long it is. Where one body pushes two it may pull one of them along, so
//! small groups that branch are handed on to be solved again. A larger one stays as it is merged here.

use super::merge::Blocks;
use super::ranges::Ranges;
use crate::util::bits::keep;

/// A group of touching bodies larger than this is not solved again.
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

#[derive(Clone, Copy, Debug, Default)]
struct Block {
    mass: f64,
    momentum: f64,
}

impl Block {
    #[inline]
    fn absorb(&mut self, other: Self) {
        (self.mass, self.momentum) = (self.mass + other.mass, self.momentum + other.momentum);
    }

    #[inline]
    fn velocity(self, root: usize, walls: Option<&Ranges>) -> f64 {
        let mean = self.momentum / self.mass;
        walls.map_or(mean, |walls| walls.clamped(root, mean))
    }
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
    /// Takes velocities that are within what `walls` allow, and uses those ranges up. Returns a node of each
    /// small group that branches.
    pub(super) fn merge(
        &mut self,
        contacts: &[[u32; 2]],
        mass: &[f64],
        before: &[f64],
        mut walls: Option<&mut Ranges>,
        velocity: &mut [f64],
        throngs: Option<&Blocks>,
    ) -> impl Iterator<Item = u32> {
        let nodes =
            mass.iter().zip(before).map(|(&mass, &velocity)| Block { mass, momentum: mass * velocity });
        self.clear(mass.len());
        if let Some(throngs) = throngs.filter(|blocks| !blocks.is_empty()) {
            self.adopt(throngs, nodes, walls.as_deref_mut(), velocity);
            let parents = self.parents.as_slice();
            keep(&mut self.open, contacts, |&[a, b]| parents[a as usize] != parents[b as usize]);
        } else {
            self.parents.extend(0..mass.len() as u32);
            self.blocks.extend(nodes);
            self.sizes.resize(mass.len(), 1);
            contacts.clone_into(&mut self.open);
        }
        while self.pass(walls.as_deref_mut(), velocity) {
            self.open.reverse();
        }
        let parents = &mut self.parents[..velocity.len()];
        for node in 0..velocity.len() {
            velocity[node] = velocity[root(parents, node as u32)];
        }
        self.find_small_groups(contacts);
        self.forks.iter().copied()
    }

    /// The contacts of the small groups that branch.
    pub(super) fn branched(&self) -> &[[u32; 2]] {
        &self.branched
    }

    fn clear(&mut self, nodes: usize) {
        self.parents.clear();
        self.blocks.clear();
        self.sizes.clear();
        self.forks.clear();
        self.merged.clear();
        self.merged.resize(nodes, [false; 2]);
    }

    /// Starts from the large blocks that the moves were merged into, which are most of what is to be found.
    fn adopt(
        &mut self,
        throngs: &Blocks,
        nodes: impl Iterator<Item = Block>,
        mut walls: Option<&mut Ranges>,
        velocity: &mut [f64],
    ) {
        self.blocks.resize(velocity.len(), Block::default());
        self.sizes.resize(velocity.len(), 0);
        let (blocks, sizes) = (self.blocks.as_mut_slice(), self.sizes.as_mut_slice());
        throngs.roots().for_each(|root| sizes[root as usize] += 1);
        self.parents.extend(
            (0..).zip(throngs.roots()).map(|(node, root)| {
                std::hint::select_unpredictable(sizes[root as usize] > THRONG, root, node)
            }),
        );
        if let Some(walls) = &mut walls {
            for (node, parent) in self.parents.iter_mut().enumerate() {
                if !walls.narrow(*parent as usize, node) {
                    *parent = node as u32;
                }
            }
        }
        self.parents.iter().zip(nodes).for_each(|(&parent, node)| blocks[parent as usize].absorb(node));
        for (root, size) in sizes.iter_mut().enumerate() {
            if *size > THRONG {
                velocity[root] = blocks[root].velocity(root, walls.as_deref());
            } else {
                *size = 1;
            }
        }
    }

    /// Returns whether anything merged.
    fn pass(&mut self, mut walls: Option<&mut Ranges>, velocity: &mut [f64]) -> bool {
        let nodes = velocity.len();
        let (parents, blocks) = (&mut self.parents[..nodes], &mut self.blocks[..nodes]);
        let (sizes, merged) = (&mut self.sizes[..nodes], &mut self.merged[..nodes]);
        let (open, mut kept, mut changed) = (self.open.as_mut_slice(), 0, false);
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
            if walls.as_mut().is_some_and(|walls| !walls.narrow(root, child)) {
                kept += 1;
                continue;
            }
            let light = blocks[child];
            blocks[root].absorb(light);
            velocity[root] = blocks[root].velocity(root, walls.as_deref());
            (parents[child], changed) = (root as u32, true);
            sizes[root] += sizes[child];
            let forks = std::mem::replace(&mut merged[first as usize][1], true)
                | std::mem::replace(&mut merged[second as usize][0], true);
            if forks & (sizes[root] <= GROUP) {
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
