//! The velocities that walls allow each node.

use super::touch::Contacts;
use crate::util::float::{clamped, greater, lesser};

#[derive(Debug, Default)]
pub(super) struct Ranges {
    pub(super) low: Vec<f64>,
    pub(super) high: Vec<f64>,
}

impl Ranges {
    /// What each node's own walls allow. One that `is_held` may also be slowed, but not pushed.
    pub(super) fn of_walls(
        &mut self,
        touches: &Contacts,
        before: &[f64],
        is_held: Option<&impl Fn(usize) -> bool>,
    ) {
        let Self { low, high } = self;
        for (range, unbounded) in [(&mut *low, f64::NEG_INFINITY), (&mut *high, f64::INFINITY)] {
            range.clear();
            range.resize(before.len(), unbounded);
        }
        for brace in &touches.braces {
            let node = brace.node as usize;
            if brace.positive {
                high[node] = lesser(high[node], brace.wall_velocity);
            } else {
                low[node] = greater(low[node], brace.wall_velocity);
            }
        }
        let Some(is_held) = is_held else { return };
        for node in (0..before.len()).filter(|&node| is_held(node)) {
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

    pub(super) fn propagate(&mut self, contacts: &[[u32; 2]]) {
        let (high, low) = (&mut self.high[..self.low.len()], self.low.as_mut_slice());
        for (&[a, b], &[c, d]) in contacts.iter().zip(contacts.iter().rev()) {
            low[b as usize] = greater(low[b as usize], low[a as usize]);
            high[c as usize] = lesser(high[c as usize], high[d as usize]);
        }
    }

    pub(super) fn clamp(&self, velocity: &mut [f64]) {
        for ((velocity, &low), &high) in velocity.iter_mut().zip(&self.low).zip(&self.high) {
            // Squeezed between two walls, it goes with the slower.
            let (free, squeezed) = (clamped(*velocity, low, high), clamped(0.0, high, low));
            *velocity = if low <= high { free } else { squeezed };
        }
    }
}
