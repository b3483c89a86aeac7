//! The space set aside for each mover.

use jostle_broadphase::Grid;
use jostle_math::Aabb;

/// Which of a mover's cached pairs can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// Those from the last rebuild.
    Original,
    /// None: it has a new room, or new neighbours.
    Stale,
    /// Those that were found for it since.
    Patched,
}

/// A mover's *room* is a box that holds it for some ticks to come. Only rooms are in the grid, so neither
/// the grid nor the pairs found in it change until a body leaves its room. Rooms never decide a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms {
    pub(crate) boxes: Vec<Aabb>,
    pub(crate) grid: Grid,
    /// By mover index. It outlives removed movers, as cached pairs may still name them.
    pub(crate) pairing: Vec<Pairing>,
    pub(crate) stale: Vec<u32>,
}

impl Rooms {
    #[inline]
    pub(crate) fn mark_stale(&mut self, mover: u32) {
        if self.pairing.len() <= mover as usize {
            self.pairing.resize(mover as usize + 1, Pairing::Original);
        }
        if std::mem::replace(&mut self.pairing[mover as usize], Pairing::Stale) != Pairing::Stale {
            self.stale.push(mover);
        }
    }

    pub(crate) fn set(&mut self, mover: u32, room: Aabb) {
        self.boxes[mover as usize] = room;
        self.grid.insert(mover, room);
        self.mark_stale(mover);
    }

    pub(crate) fn push(&mut self, room: Aabb) {
        self.boxes.push(room);
        self.set(self.boxes.len() as u32 - 1, room);
    }

    /// The last mover takes the index of the one removed.
    pub(crate) fn swap_remove(&mut self, mover: u32) -> Aabb {
        let room = self.boxes.swap_remove(mover as usize);
        let last = self.boxes.len() as u32;
        self.grid.remove(last);
        self.mark_stale(last);
        if mover != last {
            self.set(mover, self.boxes[mover as usize]);
        }
        room
    }

    /// Starts over after the movers were renumbered, with `boxes` already in their new order.
    pub(crate) fn renumbered(&mut self) {
        self.grid.rebuild(&self.boxes);
        self.pairing.resize(self.pairing.len().max(self.boxes.len()), Pairing::Stale);
        self.pairing.fill(Pairing::Stale);
        self.stale.clear();
        self.stale.extend(0..self.pairing.len() as u32);
    }
}
