//! A box around each mover that holds it for some ticks to come.

use jostle_broadphase::{Grid, Tag};
use jostle_math::Aabb;

use super::bodies::Bodies;

/// Only fat boxes are in the movers' grid, so neither the grid nor the pairs found in it change until a body
/// leaves its own. They never decide a result.
#[derive(Debug, Default)]
pub(crate) struct FatBoxes {
    pub(crate) boxes: Vec<Aabb>,
    pub(crate) grid: Grid,
    /// The movers whose cached pairs cannot be trusted: they have a new fat box or new neighbours, or are gone.
    pub(crate) stale: Vec<u32>,
    /// By mover index. It outlives removed movers, as cached pairs may still name them.
    pub(crate) is_stale: Vec<bool>,
}

impl FatBoxes {
    #[inline]
    pub(crate) fn mark_stale(&mut self, mover: u32) {
        if self.is_stale.len() <= mover as usize {
            self.is_stale.resize(mover as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_stale[mover as usize], true) {
            self.stale.push(mover);
        }
    }

    /// Notes that every cached pair is right again.
    pub(crate) fn freshen(&mut self) {
        self.stale.drain(..).for_each(|mover| self.is_stale[mover as usize] = false);
        self.is_stale.truncate(self.boxes.len());
    }

    pub(crate) fn set(&mut self, mover: u32, fat_box: Aabb) {
        self.boxes[mover as usize] = fat_box;
        self.grid.insert(mover, fat_box);
        self.mark_stale(mover);
    }

    pub(super) fn push(&mut self, fat_box: Aabb, tag: Tag) {
        self.boxes.push(fat_box);
        self.file(self.boxes.len() as u32 - 1, tag);
    }

    /// The last mover takes the index of the one removed.
    pub(crate) fn swap_remove(&mut self, mover: u32) -> Aabb {
        let fat_box = self.boxes.swap_remove(mover as usize);
        let last = self.boxes.len() as u32;
        self.grid.remove(last);
        self.mark_stale(last);
        if mover != last {
            self.file(mover, self.grid.tag(last));
        }
        fat_box
    }

    /// Gives each mover its own box.
    pub(super) fn reset(&mut self, bodies: &Bodies) {
        self.boxes.clear();
        self.boxes.extend(bodies.movers.iter().map(|record| record.aabb));
        self.grid.set_tags(bodies.movers.iter().map(|record| record.tag(&bodies.properties)));
        self.grid.rebuild(&self.boxes);
        self.mark_all_stale();
    }

    fn file(&mut self, mover: u32, tag: Tag) {
        self.grid.extend_tagged([(mover, self.boxes[mover as usize], tag)]);
        self.mark_stale(mover);
    }

    pub(super) fn mark_all_stale(&mut self) {
        self.is_stale.resize(self.is_stale.len().max(self.boxes.len()), true);
        self.is_stale.fill(true);
        self.stale.clear();
        self.stale.extend(0..self.is_stale.len() as u32);
    }
}
