//! The velocities that walls allow each node.

use super::contacts::WallContact;
use crate::util::float::{clamped, greater, lesser};

#[derive(Debug, Default)]
pub(super) struct VelocityRanges {
    pub(super) low: Vec<f64>,
    pub(super) high: Vec<f64>,
}

impl VelocityRanges {
    /// What each node's own walls allow. One that is `unpushable` may also be slowed, but not pushed.
    pub(super) fn of_walls(&mut self, walls: &[WallContact], before: &[f64], unpushable: &[u32]) {
        let Self { low, high } = self;
        for (range, unbounded) in [(&mut *low, f64::NEG_INFINITY), (&mut *high, f64::INFINITY)] {
            range.clear();
            range.resize(before.len(), unbounded);
        }
        for wall in walls {
            let node = wall.node as usize;
            if wall.positive {
                high[node] = lesser(high[node], wall.wall_velocity);
            } else {
                low[node] = greater(low[node], wall.wall_velocity);
            }
        }
        for node in unpushable.iter().map(|&node| node as usize) {
            let own = clamped(before[node], low[node], high[node]);
            (low[node], high[node]) =
                (greater(low[node], lesser(own, 0.0)), lesser(high[node], greater(own, 0.0)));
        }
    }

    /// Narrows the range of `root` to what `child` allows too, unless that leaves nothing.
    #[inline]
    pub(super) fn narrow(&mut self, root: usize, child: usize) -> bool {
        let (low, high) =
            (greater(self.low[root], self.low[child]), lesser(self.high[root], self.high[child]));
        if low <= high {
            (self.low[root], self.high[root]) = (low, high);
        }
        low <= high
    }

    #[inline]
    pub(super) fn clamped(&self, node: usize, velocity: f64) -> f64 {
        clamped(velocity, self.low[node], self.high[node])
    }

    /// Carries the ranges through the `pairs` that touch, and brings each velocity within its own.
    pub(super) fn enforce(&mut self, pairs: &[[u32; 2]], velocity: &mut [f64]) {
        let (high, low) = (&mut self.high[..self.low.len()], self.low.as_mut_slice());
        for (&[a, b], &[c, d]) in pairs.iter().zip(pairs.iter().rev()) {
            low[b as usize] = greater(low[b as usize], low[a as usize]);
            high[c as usize] = lesser(high[c as usize], high[d as usize]);
        }
        for ((velocity, &low), &high) in velocity.iter_mut().zip(&self.low).zip(&self.high) {
            // Squeezed between two walls, it goes with the slower.
            let (free, squeezed) = (clamped(*velocity, low, high), clamped(0.0, high, low));
            *velocity = if low <= high { free } else { squeezed };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enforced(walls: &[(u32, bool, f64)], unpushable: &[u32], before: [f64; 3]) -> [f64; 3] {
        let wall =
            |&(node, positive, wall_velocity)| WallContact { node, constraint: 0, positive, wall_velocity };
        let (mut ranges, mut velocity) = (VelocityRanges::default(), before);
        ranges.of_walls(&Vec::from_iter(walls.iter().map(wall)), &before, unpushable);
        ranges.enforce(&[[0, 1], [1, 2]], &mut velocity);
        velocity
    }

    #[test]
    fn a_floor_holds_up_a_stack_and_holds_down_nothing() {
        assert_eq!(enforced(&[(0, false, 1.0)], &[], [-3.0, -3.0, 7.0]), [1.0, 1.0, 7.0]);
    }

    #[test]
    fn a_row_between_two_walls_goes_with_the_slower() {
        assert_eq!(enforced(&[(0, false, 5.0), (2, true, 2.0)], &[], [0.0; 3]), [2.0; 3]);
    }

    #[test]
    fn an_unpushable_node_is_a_wall_at_its_own_speed() {
        assert_eq!(enforced(&[], &[1], [9.0, 2.0, 3.0]), [2.0, 2.0, 3.0]);
    }
}
