//! A box around each mover that holds it for some ticks to come.

use jostle_broadphase::{Grid, Tag};
use jostle_math::Aabb;

use super::bodies::Bodies;
use super::record::Record;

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
        mark(&mut self.stale, &mut self.is_stale, mover);
    }

    /// Marks those that meet `area`.
    pub(crate) fn mark_stale_in(&mut self, area: Aabb) {
        let Self { grid, stale, is_stale, .. } = self;
        grid.search(area, |mover, _| mark(stale, is_stale, mover));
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

    pub(super) fn set_all(&mut self, fat_boxes: &[(u32, Aabb)]) {
        for &(mover, fat_box) in fat_boxes {
            self.boxes[mover as usize] = fat_box;
            self.mark_stale(mover);
        }
        self.grid.extend(fat_boxes.iter().copied());
    }

    /// The last mover takes the index of the one removed.
    pub(crate) fn swap_remove(&mut self, mover: u32) -> Aabb {
        let fat_box = self.boxes.swap_remove(mover as usize);
        let last = self.boxes.len() as u32;
        self.grid.remove(last);
        self.mark_stale(last);
        if mover != last {
            self.file_all([(mover, self.grid.tag(last))]);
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

    /// Gives its own box to each mover that is not in its fat box. If many are not, all get theirs.
    pub(super) fn refit(&mut self, bodies: &Bodies) {
        let is_out = |(record, fat_box): (&Record, &Aabb)| !fat_box.contains(record.aabb);
        if bodies.movers.iter().zip(&self.boxes).filter(|&pair| is_out(pair)).count() * 4 > self.boxes.len() {
            return self.reset(bodies);
        }
        for (mover, record) in (0..).zip(&bodies.movers) {
            if is_out((record, &self.boxes[mover as usize])) {
                self.set(mover, record.aabb);
            }
        }
    }

    pub(super) fn file_all(&mut self, movers: impl IntoIterator<Item = (u32, Tag)>) {
        let Self { boxes, grid, stale, is_stale } = self;
        let marked = movers.into_iter().inspect(|&(mover, _)| mark(stale, is_stale, mover));
        grid.extend_tagged(marked.map(|(mover, tag)| (mover, boxes[mover as usize], tag)));
    }

    pub(super) fn mark_all_stale(&mut self) {
        self.is_stale.resize(self.is_stale.len().max(self.boxes.len()), true);
        self.is_stale.fill(true);
        self.stale.clear();
        self.stale.extend(0..self.is_stale.len() as u32);
    }
}

#[inline]
fn mark(stale: &mut Vec<u32>, is_stale: &mut Vec<bool>, mover: u32) {
    if is_stale.len() <= mover as usize {
        is_stale.resize(mover as usize + 1, false);
    }
    if !std::mem::replace(&mut is_stale[mover as usize], true) {
        stale.push(mover);
    }
}
