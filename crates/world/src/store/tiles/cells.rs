//! A kind for each cell of an endless plane. A copy shares all but what is written to.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::page::{PAGE_BITS, PAGE_CELLS, Page};
use super::rect::Rect;
use crate::util::digest::digest;

const SECTOR_BITS: u32 = 3;
const SECTOR_SIDE: usize = 1 << SECTOR_BITS;

/// A square of pages. With these, the first write to a copy clones a short map.
#[derive(Clone, Debug)]
struct Sector([Option<Arc<Page>>; SECTOR_SIDE * SECTOR_SIDE]);

impl Sector {
    const EMPTY: Self = Self([const { None }; _]);

    #[inline]
    fn index([x, y]: [i64; 2]) -> usize {
        y as usize % SECTOR_SIDE * SECTOR_SIDE + x as usize % SECTOR_SIDE
    }
}

/// No page and no sector in it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    sectors: Arc<FxHashMap<[i64; 2], Arc<Sector>>>,
    pub(crate) pages: usize,
    /// How many are filled.
    pub(super) len: usize,
    /// The sum of a digest of each page and its place.
    pub(super) digest: u64,
}

impl Cells {
    #[inline]
    pub(super) fn get(&self, at: [i64; 2]) -> Option<u16> {
        self.page(at.map(|at| at >> PAGE_BITS))?.get(Page::index(at))
    }

    #[inline]
    pub(super) fn page(&self, place: [i64; 2]) -> Option<&Page> {
        self.sectors.get(&place.map(|at| at >> SECTOR_BITS))?.0[Sector::index(place)].as_deref()
    }

    /// Visits the filled cells of `rect`, until `visit` breaks. It passes over most pages that have none of these `kinds`.
    #[inline]
    pub(super) fn try_each<B>(
        &self,
        rect: Rect,
        kinds: u64,
        mut visit: impl FnMut([i64; 2], u16) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.try_each_page(rect, |place, page| match page.may_have(kinds) {
            true => page.try_each(rect.and(cells_of(place)), &mut visit),
            false => ControlFlow::Continue(()),
        })
    }

    pub(crate) fn each_page<'a>(&'a self, rect: Rect, mut visit: impl FnMut([i64; 2], &'a Page)) {
        _ = self.try_each_page::<Infallible>(rect, |place, page| {
            visit(place, page);
            ControlFlow::Continue(())
        });
    }

    /// Visits the pages that `rect` reaches into, in no fixed order. Empty space costs nothing.
    #[inline]
    fn try_each_page<'a, B>(
        &'a self,
        rect: Rect,
        mut visit: impl FnMut([i64; 2], &'a Page) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if rect.is_empty() {
            return ControlFlow::Continue(());
        }
        let pages = rect.coarse(PAGE_BITS);
        let sectors = pages.coarse(SECTOR_BITS);
        let (mut wanted, mut held) = (sectors.places(), self.sectors.iter());
        let is_vast = sectors.len() > self.sectors.len() as u64;
        while let Some((&place, sector)) =
            if is_vast { held.next() } else { wanted.find_map(|place| self.sectors.get_key_value(&place)) }
        {
            let part = pages.and(Rect::at(place).fine(SECTOR_BITS));
            for place in (!part.is_empty()).then(|| part.places()).into_iter().flatten() {
                if let Some(page) = &sector.0[Sector::index(place)] {
                    visit(place, page)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the place of each page that the two do not share.
    pub(super) fn each_unshared_page(&self, other: &Self, mut visit: impl FnMut([i64; 2])) {
        if Arc::ptr_eq(&self.sectors, &other.sectors) {
            return;
        }
        let only_other = other.sectors.keys().filter(|place| !self.sectors.contains_key(*place));
        for place in self.sectors.keys().chain(only_other) {
            let sectors = [self, other].map(|cells| cells.sectors.get(place));
            if sectors[0].map(Arc::as_ptr) != sectors[1].map(Arc::as_ptr) {
                for place in Rect::at(*place).fine(SECTOR_BITS).places() {
                    let [a, b] = sectors.map(|it| it?.0[Sector::index(place)].as_ref().map(Arc::as_ptr));
                    if a != b {
                        visit(place);
                    }
                }
            }
        }
    }

    /// How many pages it would gain if all of `rect` were filled.
    pub(super) fn pages_lacking(&self, rect: Rect) -> u64 {
        let mut lacking = rect.coarse(PAGE_BITS).len();
        self.each_page(rect, |_, _| lacking -= 1);
        lacking
    }

    /// Returns whether any cell changed.
    pub(super) fn fill(&mut self, rect: Rect, kind: Option<u16>) -> bool {
        // The pages that it makes are of at most nine patterns, and those alike are one page.
        let (mut made, mut has_changed) = (SmallVec::<[([usize; 2], Arc<Page>); 9]>::new(), false);
        let mut fill_page = |cells: &mut Self, place| {
            let (part, old) = (rect.and(cells_of(place)), cells.page(place));
            if old.is_some() && part != cells_of(place) {
                has_changed |= cells.paint_page(place, rect, |_| kind);
            } else if old.is_none_or(|page| (0..PAGE_CELLS).any(|at| page.get(at) != kind)) {
                let pattern = [part.min, part.max].map(Page::index);
                let index = made.iter().position(|(known, _)| *known == pattern).unwrap_or_else(|| {
                    let mut page = Page::EMPTY;
                    part.places().for_each(|at| page.set(Page::index(at), kind));
                    made.push((pattern, Arc::new(page)));
                    made.len() - 1
                });
                cells.put_page(place, Arc::clone(&made[index].1));
                has_changed = true;
            }
        };
        if kind.is_some() {
            rect.coarse(PAGE_BITS).places().for_each(|place| fill_page(self, place));
        } else {
            let mut held = SmallVec::<[_; 4]>::new();
            self.each_page(rect, |place, _| held.push(place));
            held.into_iter().for_each(|place| fill_page(self, place));
        }
        has_changed
    }

    /// As [`fill`](Self::fill), with a kind for each cell.
    pub(super) fn paint(&mut self, rect: Rect, kind_at: impl Fn([i64; 2]) -> Option<u16> + Copy) -> bool {
        rect.coarse(PAGE_BITS).places().fold(false, |any, place| any | self.paint_page(place, rect, kind_at))
    }

    fn paint_page(&mut self, place: [i64; 2], rect: Rect, kind_at: impl Fn([i64; 2]) -> Option<u16>) -> bool {
        let (part, old) = (rect.and(cells_of(place)), self.page(place).unwrap_or(&Page::EMPTY));
        let differs = part.places().any(|at| old.get(Page::index(at)) != kind_at(at));
        if differs {
            self.edit_page(place, |slot| {
                let page = Arc::make_mut(slot.get_or_insert_with(|| Arc::new(Page::EMPTY)));
                part.places().for_each(|at| page.set(Page::index(at), kind_at(at)));
            });
        }
        differs
    }

    pub(super) fn put_page(&mut self, place: [i64; 2], page: Arc<Page>) {
        self.edit_page(place, |slot| *slot = Some(page));
    }

    fn edit_page(&mut self, place: [i64; 2], edit: impl FnOnce(&mut Option<Arc<Page>>)) {
        let (sectors, key) = (Arc::make_mut(&mut self.sectors), place.map(|at| at >> SECTOR_BITS));
        let sector = Arc::make_mut(sectors.entry(key).or_insert_with(|| Arc::new(Sector::EMPTY)));
        let slot = &mut sector.0[Sector::index(place)];
        let tally = |slot: &Option<Arc<Page>>| {
            let page = slot.as_deref().filter(|page| page.len() > 0);
            page.map_or((0, 0, 0), |it| {
                (1, it.len(), digest([place[0] as u64, place[1] as u64, it.digest()]))
            })
        };
        let before = tally(slot);
        edit(slot);
        let after = tally(slot);
        self.pages = self.pages + after.0 - before.0;
        self.len = self.len + after.1 - before.1;
        self.digest = self.digest.wrapping_add(after.2).wrapping_sub(before.2);
        if after.0 == 0 {
            *slot = None;
            if sector.0.iter().all(Option::is_none) {
                sectors.remove(&key);
            }
        }
    }
}

/// The cells of the page at a `place`.
#[inline]
pub(super) fn cells_of(place: [i64; 2]) -> Rect {
    Rect::at(place).fine(PAGE_BITS)
}
