//! Passes surplus momentum through a block, as far as its constraints let it. This is a maximum flow.

/// Drains may change direction so often. After that each goes on until it is stuck, which is sure to end.
const TURNS: usize = 64;
const UNREACHED: u32 = u32::MAX;

/// What passes from a constraint's first node to its second, and the limits of that.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pipe {
    pub(super) flow: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Pipe {
    /// Nothing more passes through it, either way.
    pub(super) fn shut(flow: f64) -> Self {
        Self { flow, least: flow, most: flow }
    }

    pub(super) fn is_shut(&self) -> bool {
        self.least == self.most
    }

    #[inline]
    fn room(&self, forward: bool) -> f64 {
        if forward { self.most - self.flow } else { self.flow - self.least }
    }

    /// Returns how much of `amount` had room. A full pipe is exactly at its limit.
    #[inline]
    fn pass(&mut self, forward: bool, amount: f64) -> f64 {
        let room = self.room(forward);
        if amount < room {
            self.flow += if forward { amount } else { -amount };
            return amount;
        }
        self.flow = if forward { self.most } else { self.least };
        room
    }
}

/// One end of a pipe.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) pipe: u32,
    /// Whether this is the pipe's first node.
    forward: bool,
}

#[derive(Debug, Default)]
pub(super) struct Network {
    pub(super) pipes: Vec<Pipe>,
    /// By node: the momentum that it has too much.
    pub(super) surplus: Vec<f64>,
    /// The nodes from this one on are walls, which take or give any amount.
    pub(super) first_wall: u32,
    /// Each node's, end to end.
    links: Vec<Link>,
    starts: Vec<u32>,
    /// By node: how many pipes from a drain it is.
    depths: Vec<u32>,
    queue: Vec<u32>,
}

impl Network {
    /// Takes the two nodes of each pipe.
    pub(super) fn connect(&mut self, nodes: usize, ends: &[[u32; 2]]) {
        self.starts.clear();
        self.starts.resize(nodes + 1, 0);
        ends.as_flattened().iter().for_each(|&node| self.starts[node as usize] += 1);
        (0..nodes).for_each(|node| self.starts[node + 1] += self.starts[node]);
        self.links.resize(2 * ends.len(), Link::default());
        for (pipe, &[a, b]) in (0..).zip(ends) {
            for (from, to, forward) in [(a, b, true), (b, a, false)] {
                self.starts[from as usize] -= 1;
                self.links[self.starts[from as usize] as usize] = Link { to, pipe, forward };
            }
        }
        self.surplus.resize(nodes, 0.0);
        self.depths.resize(nodes, 0);
    }

    #[inline]
    pub(super) fn links(&self, node: u32) -> &[Link] {
        &self.links[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// How much of a node's surplus, or lack, has no room in its own pipes.
    pub(super) fn excess(&self, node: u32) -> f64 {
        let surplus = self.surplus[node as usize];
        let room = |link: &Link| self.pipes[link.pipe as usize].room(link.forward == (surplus > 0.0));
        surplus.abs() - self.links(node).iter().map(room).sum::<f64>()
    }

    /// Evens out the surpluses of `block`. If more than `tolerance` is stuck, it shuts the full pipes that hold that
    /// back, and returns true.
    pub(super) fn balance(&mut self, block: &[u32], tolerance: f64) -> bool {
        let trace = tolerance / block.len() as f64;
        // Surplus that is pushed gathers on few nodes, and so does a lack that is pulled. Then they soon cancel.
        let (mut sign, mut idle) = (1.0, 0);
        for turn in 0.. {
            idle = if self.drain(block, sign, trace) { 0 } else { idle + 1 };
            if idle > 0 && self.cut(block, sign, tolerance) {
                return true;
            }
            if idle == 2 {
                break;
            }
            if turn < TURNS || idle > 0 {
                sign = -sign;
            }
        }
        false
    }

    /// Passes each surplus of this `sign` towards the nearest drain, which is a wall or a surplus of the other sign.
    /// Returns whether any had a way.
    fn drain(&mut self, block: &[u32], sign: f64, trace: f64) -> bool {
        let Self { pipes, surplus, first_wall, links, starts, depths, queue } = self;
        let links = |node: u32| &links[starts[node as usize] as usize..starts[node as usize + 1] as usize];
        let pushes = sign > 0.0;
        let mut sources = 0;
        queue.clear();
        for &node in block {
            let own = if node < *first_wall { sign * surplus[node as usize] } else { f64::NEG_INFINITY };
            depths[node as usize] = if own < -trace { 0 } else { UNREACHED };
            queue.extend((own < -trace).then_some(node));
            sources += usize::from(own > trace);
        }

        let (drains, mut next, mut unreached) = (queue.len(), 0, sources);
        while unreached > 0
            && let Some(&node) = queue.get(next)
        {
            for link in links(node) {
                let to = link.to as usize;
                if depths[to] == UNREACHED && pipes[link.pipe as usize].room(link.forward != pushes) > 0.0 {
                    depths[to] = depths[node as usize] + 1;
                    unreached -= usize::from(sign * surplus[to] > trace);
                    queue.push(link.to);
                }
            }
            next += 1;
        }

        for &node in queue[drains..].iter().rev() {
            let (mut left, nearer) = (sign * surplus[node as usize], depths[node as usize] - 1);
            if left > trace {
                for link in links(node).iter().filter(|link| depths[link.to as usize] == nearer) {
                    let passed = pipes[link.pipe as usize].pass(link.forward == pushes, left);
                    surplus[link.to as usize] += sign * passed;
                    left -= passed;
                }
                surplus[node as usize] = sign * left;
            }
        }
        unreached < sources
    }

    /// After a drain that found no way, cuts off the nodes that it did not reach, if they hold enough.
    fn cut(&mut self, block: &[u32], sign: f64, tolerance: f64) -> bool {
        let Self { pipes, surplus, links, starts, depths, .. } = self;
        let stuck = || block.iter().map(|&node| node as usize).filter(|&node| depths[node] == UNREACHED);
        if !stuck().any(|node| sign * surplus[node] > tolerance / block.len() as f64)
            || stuck().map(|node| sign * surplus[node]).sum::<f64>() <= tolerance
        {
            return false;
        }
        let mut is_cut = false;
        for link in stuck().flat_map(|node| &links[starts[node] as usize..starts[node + 1] as usize]) {
            let pipe = &mut pipes[link.pipe as usize];
            if !pipe.is_shut() && depths[link.to as usize] != UNREACHED {
                (*pipe, is_cut) = (Pipe::shut(pipe.flow), true);
            }
        }
        is_cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of four, with 5 too much on one node and 5 too little across from it.
    fn ring(limits: [f64; 4]) -> (bool, Network) {
        let mut network = Network { first_wall: 4, ..Network::default() };
        network.connect(4, &[[0, 1], [1, 2], [0, 3], [3, 2]]);
        network.pipes = limits.map(|most| Pipe { flow: 0.0, least: -most, most }).to_vec();
        network.surplus = vec![5.0, 0.0, -5.0, 0.0];
        (network.balance(&[0, 1, 2, 3], 1e-12), network)
    }

    #[test]
    fn a_load_that_no_one_way_can_bear_is_shared() {
        let (is_cut, network) = ring([9.0, 2.0, 3.0, 9.0]);
        assert_eq!((is_cut, network.surplus), (false, vec![0.0; 4]));
    }

    #[test]
    fn too_much_is_cut_off_at_the_narrowest_place() {
        let (is_cut, network) = ring([9.0, 1.0, 3.0, 9.0]);
        let shut = network.pipes.iter().map(|pipe| pipe.is_shut().then_some(pipe.flow));
        assert_eq!((is_cut, Vec::from_iter(shut)), (true, vec![None, Some(1.0), Some(3.0), None]));
    }
}
