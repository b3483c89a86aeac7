//! The editable grid: packed tiers of growing size, and a few loose boxes.

use std::convert::Infallible;
use std::ops::ControlFlow;

use jostle_math::{Aabb, Vector};

use crate::pack::Packer;
use crate::path::is_off_line;
use crate::table::{Home, Table};
use crate::tag::{Tag, Tags};
use crate::threads::{Threads, Wrapper};
use crate::tier::Tier;
use crate::{Pairs, buffer};

/// WebAssembly is a download, so there every search shares one copy of the code, and takes its closures as `dyn`.
const IS_COMPACT: bool = cfg!(target_family = "wasm");

/// So many boxes may wait unpacked.
const LOOSE: usize = 16;
/// Each tier holds this many times the one before.
const GROWTH: usize = 6;
/// Space is kept for one box in this many to move between rebuilds.
const MOVING: usize = 3;

/// Boxes, each under a key of the caller's. Boxes *meet* if they share a point, so touching counts.
///
/// Keys index a table, so keep them small and dense, as a slab's are. New boxes gather in small tiers that
/// merge into larger ones as they fill: an edit costs a logarithm, averaged over many. The same calls
/// always give the same results in the same order.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    table: Table,
    tags: Tags,
    tiers: Vec<Tier>,
    packer: Packer,
}

impl Grid {
    /// An empty grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.packer.loose.len() + self.tiers.iter().map(|tier| tier.live).sum::<usize>()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box under `key`.
    pub fn get(&self, key: u32) -> Option<Aabb> {
        (self.table.home(key) != Home::NOWHERE).then(|| self.table.boxes[key as usize])
    }

    /// Adds a box, in place of any that `key` had.
    pub fn insert(&mut self, key: u32, aabb: Aabb) {
        self.extend([(key, aabb)]);
    }

    /// Takes out the box under `key`.
    pub fn remove(&mut self, key: u32) -> Option<Aabb> {
        let aabb = self.get(key)?;
        match std::mem::replace(&mut self.table.homes[key as usize], Home::NOWHERE).level() {
            None => self.packer.loose.retain(|&loose| loose != key),
            Some(level) => {
                self.tiers[level].live -= 1;
                self.drop_stale();
            }
        }
        Some(aabb)
    }

    /// Replaces the contents with `boxes`, keyed by their index. This is the quick way to move them all.
    pub fn rebuild(&mut self, boxes: &[Aabb]) {
        self.rebuild_on(Threads::CALLER, boxes);
    }

    /// As [`rebuild`](Self::rebuild), on rayon. The grid comes out the same on any number of threads.
    pub fn par_rebuild(&mut self, boxes: &[Aabb]) {
        // Entering the pool once spares each pass a wait for it.
        rayon::scope(|_| self.rebuild_on(Threads::POOL, boxes));
    }

    /// As [`rebuild`](Self::rebuild), perhaps `on_pool`, with a `wrapper` around each chunk of the work.
    #[doc(hidden)] // For the world's spans.
    pub fn rebuild_in_chunks(&mut self, boxes: &[Aabb], on_pool: bool, wrapper: Wrapper) {
        self.rebuild_on(Threads { on_pool, wrapper }, boxes);
    }

    /// Inserts many boxes, each with a tag that says which others it may meet. [`pairs`](Self::pairs) then leaves
    /// out most of those that may not.
    #[doc(hidden)]
    pub fn extend_tagged(&mut self, items: impl IntoIterator<Item = (u32, Aabb, Tag)>) {
        for (key, aabb, tag) in items {
            self.tags.set(key, tag);
            self.loosen(key, aabb);
        }
        self.pack_loose();
    }

    /// Gives each key its tag, in order, before a rebuild.
    #[doc(hidden)]
    pub fn set_tags(&mut self, tags: impl IntoIterator<Item = Tag>) {
        self.tags.clear();
        (0..).zip(tags).for_each(|(key, tag)| self.tags.set(key, tag));
    }

    /// The tag of `key`.
    #[doc(hidden)]
    #[inline]
    pub fn tag(&self, key: u32) -> Tag {
        self.tags.get(key)
    }

    /// Packs the grid into one tier if it has changed much since it last was, which speeds up searches.
    #[doc(hidden)] // The world's upkeep, which no result depends on.
    pub fn tidy(&mut self) {
        if !self.is_tidy() {
            self.merge(self.tiers.len());
        }
    }

    /// Whether [`tidy`](Self::tidy) would leave it as it is.
    #[doc(hidden)] // The world's upkeep, which no result depends on.
    pub fn is_tidy(&self) -> bool {
        let largest = self.tiers.iter().map(|tier| tier.live).max().unwrap_or(0);
        (self.len() - largest) * 16 <= largest
    }

    /// The keys, with those of boxes that lie near each other mostly together.
    #[doc(hidden)] // The world's upkeep, which no result depends on.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        let packed = self.tiers.iter().flat_map(|tier| tier.live_keys(&self.table));
        packed.chain(self.packer.loose.iter().copied())
    }

    /// Visits each box that meets `area`.
    #[inline]
    pub fn search(&self, area: Aabb, visit: impl FnMut(u32, Aabb)) {
        self.search_among(|_| true, area, visit);
    }

    /// As [`search`](Self::search), but it passes over most boxes whose tags are not `wanted`. That is asked of
    /// unions of tags, so it must hold for one if it does for any part.
    #[doc(hidden)]
    #[inline]
    pub fn search_among(&self, wanted: impl Fn(Tag) -> bool, area: Aabb, mut visit: impl FnMut(u32, Aabb)) {
        _ = self.try_search_among::<Infallible>(wanted, area, |key, aabb| {
            visit(key, aabb);
            ControlFlow::Continue(())
        });
    }

    /// Visits each box that meets `area`, until `visit` breaks.
    #[inline]
    pub fn try_search<B>(
        &self,
        area: Aabb,
        visit: impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.try_search_among(|_| true, area, visit)
    }

    /// As [`search_among`](Self::search_among), until `visit` breaks.
    #[doc(hidden)]
    #[inline]
    pub fn try_search_among<B>(
        &self,
        wanted: impl Fn(Tag) -> bool,
        area: Aabb,
        mut visit: impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if IS_COMPACT {
            let visit: &mut dyn FnMut(u32, Aabb) -> _ = &mut visit;
            return self.search_tiers(&wanted as &dyn Fn(Tag) -> bool, area, visit);
        }
        self.search_tiers(wanted, area, visit)
    }

    #[inline]
    fn search_tiers<B>(
        &self,
        wanted: impl Fn(Tag) -> bool,
        area: Aabb,
        mut visit: impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for tier in &self.tiers {
            for view in tier.views(&self.table).filter(|view| wanted(view.layer.tag)) {
                view.search(&area, &mut visit)?;
            }
        }
        self.loose_in(area).try_for_each(|(key, aabb)| visit(key, aabb))
    }

    /// Visits each box that `from` meets as it moves `by`, and some that it passes near.
    ///
    /// `visit` returns how much of the move is still of interest, as a fraction: 1 to see everything, or
    /// that of the best hit so far to skip most of what lies beyond it. `by` must be within
    /// ±[`Length::MAX`](jostle_math::Length::MAX).
    pub fn search_along(&self, from: Aabb, by: Vector, visit: impl FnMut(u32, Aabb) -> f64) {
        self.search_along_among(|_| true, from, by, visit);
    }

    /// As [`search_along`](Self::search_along), [among](Self::search_among) the `wanted`.
    #[doc(hidden)]
    pub fn search_along_among(
        &self,
        wanted: impl Fn(Tag) -> bool,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(u32, Aabb) -> f64,
    ) {
        if IS_COMPACT {
            let visit: &mut dyn FnMut(u32, Aabb) -> f64 = &mut visit;
            return self.search_tiers_along(&wanted as &dyn Fn(Tag) -> bool, from, by, visit);
        }
        self.search_tiers_along(wanted, from, by, visit);
    }

    fn search_tiers_along(
        &self,
        wanted: impl Fn(Tag) -> bool,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(u32, Aabb) -> f64,
    ) {
        let mut limit = 1.0;
        for tier in &self.tiers {
            for view in tier.views(&self.table).filter(|view| wanted(view.layer.tag)) {
                view.search_along((from, by), &mut limit, &mut visit);
            }
        }
        for (key, aabb) in self.loose_in(from.swept(by)).filter(|&(_, aabb)| !is_off_line(from, by, aabb)) {
            visit(key, aabb);
        }
    }

    /// The pairs of boxes that meet. This packs the grid, which is why it takes `&mut self`.
    pub fn pairs(&mut self) -> Pairs<'_> {
        let len = self.len();
        if !self.tiers.iter().any(|tier| tier.live == len && tier.keys.len() == len) {
            self.merge(self.tiers.len());
        }
        Pairs::new(&self.table, self.tiers.iter().find(|tier| tier.live > 0))
    }

    #[inline]
    fn loosen(&mut self, key: u32, aabb: Aabb) {
        let home = self.table.home(key);
        if let Some(level) = home.level() {
            self.tiers[level].live -= 1;
        }
        if home != Home::LOOSE {
            self.packer.loose.push(key);
        }
        self.table.set(key, aabb, Home::LOOSE);
    }

    fn pack_loose(&mut self) {
        self.drop_stale();
        if self.packer.loose.len() > LOOSE {
            self.merge(0);
        }
    }

    #[inline]
    fn loose_in(&self, area: Aabb) -> impl Iterator<Item = (u32, Aabb)> {
        let loose = self.packer.loose.iter().map(|&key| (key, self.table.boxes[key as usize]));
        loose.filter(move |(_, aabb)| aabb.meets(area))
    }

    fn rebuild_on(&mut self, threads: Threads, boxes: &[Aabb]) {
        let count = boxes.len();
        let level = (0..).find(|&level| count <= capacity(level)).expect("capacity saturates");
        for (other, tier) in self.tiers.iter_mut().enumerate() {
            tier.clear();
            tier.trim(if other == level { count } else { count / MOVING });
        }
        self.packer.loose.clear();
        buffer::reserve(&mut self.packer.loose, count);
        self.packer.loose.extend(0..count as u32);
        self.add_tiers_up_to(level);
        self.tiers[level].reserve(count);
        let copy = || self.table.replace(boxes, Home::tier(level));
        self.packer.pack(&mut self.tiers[level], (boxes, &self.tags), threads, copy);
        self.packer.trim(count);
        self.table.trim();
    }

    /// Packs again if three quarters of some tier are stale.
    fn drop_stale(&mut self) {
        let is_sparse = |tier: &Tier| !tier.keys.is_empty() && tier.live * 4 <= tier.keys.len();
        if let Some(level) = self.tiers.iter().rposition(is_sparse) {
            self.merge(level + 1);
        }
    }

    /// Packs the loose boxes and the first `tiers` tiers together, with each further tier that they outgrow.
    fn merge(&mut self, tiers: usize) {
        (0..tiers).for_each(|level| self.unpack(level));
        let mut level = 0;
        loop {
            self.add_tiers_up_to(level);
            self.unpack(level);
            if self.packer.loose.len() <= capacity(level) {
                break;
            }
            level += 1;
        }
        let Self { table, tags, tiers, packer } = self;
        let tier = &mut tiers[level];
        tier.reserve(packer.loose.len().max(table.boxes.len() / MOVING).min(capacity(level)));
        packer.loose.iter().for_each(|&key| table.homes[key as usize] = tier.home);
        packer.pack(tier, (&table.boxes, tags), Threads::CALLER, || {});
    }

    fn unpack(&mut self, level: usize) {
        let tier = &mut self.tiers[level];
        self.packer.loose.extend(tier.live_keys(&self.table));
        tier.clear();
    }

    fn add_tiers_up_to(&mut self, level: usize) {
        self.tiers.extend((self.tiers.len()..=level).map(|level| Tier::new(Home::tier(level))));
    }
}

impl Extend<(u32, Aabb)> for Grid {
    /// Inserts many boxes for less than one at a time would cost.
    fn extend<I: IntoIterator<Item = (u32, Aabb)>>(&mut self, items: I) {
        items.into_iter().for_each(|(key, aabb)| self.loosen(key, aabb));
        self.pack_loose();
    }
}

/// The most boxes that the tier of `level` takes.
fn capacity(level: usize) -> usize {
    GROWTH.saturating_pow(level as u32 + 1).saturating_mul(LOOSE)
}
