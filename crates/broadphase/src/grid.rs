//! The editable grid: packed tiers of growing size, and a few loose boxes.

use std::convert::Infallible;
use std::ops::ControlFlow;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Vector};

use crate::Pairs;
use crate::tier::{GONE, Packer, Tier};

/// So many boxes may wait unpacked.
const LOOSE: usize = 16;
/// Each tier holds this many times the one before.
const GROWTH: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
enum Home {
    #[default]
    Nowhere,
    Loose(u32),
    Packed(u8, u32),
}

/// Boxes, each under a key of the caller's. Boxes *meet* if they share a point, so touching counts.
///
/// Keys index a table, so keep them small and dense, as a slab's are. New boxes gather in small tiers that
/// merge into larger ones as they fill: an edit costs a logarithm, averaged over many. The same calls
/// always give the same results in the same order.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    tiers: Vec<Tier>,
    loose: Vec<(u32, Aabb)>,
    homes: Vec<Home>,
    packer: Packer,
}

impl Grid {
    /// An empty grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.loose.len() + self.tiers.iter().map(|tier| tier.live).sum::<usize>()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box under `key`.
    pub fn get(&self, key: u32) -> Option<Aabb> {
        match *self.homes.get(key as usize)? {
            Home::Nowhere => None,
            Home::Loose(at) => Some(self.loose[at as usize].1),
            Home::Packed(tier, at) => Some(self.tiers[usize::from(tier)].boxes[at as usize]),
        }
    }

    /// Adds a box, in place of any that `key` had.
    pub fn insert(&mut self, key: u32, aabb: Aabb) {
        self.extend([(key, aabb)]);
    }

    /// Takes out the box under `key`.
    pub fn remove(&mut self, key: u32) -> Option<Aabb> {
        let aabb = self.get(key)?;
        match std::mem::take(&mut self.homes[key as usize]) {
            Home::Nowhere => {}
            Home::Loose(at) => {
                self.loose.swap_remove(at as usize);
                if let Some(&(moved, _)) = self.loose.get(at as usize) {
                    self.homes[moved as usize] = Home::Loose(at);
                }
            }
            Home::Packed(level, at) => {
                let tier = &mut self.tiers[usize::from(level)];
                tier.keys[at as usize] = GONE;
                tier.live -= 1;
                if tier.live * 4 <= tier.keys.len() {
                    self.merge(usize::from(level) + 1);
                }
            }
        }
        Some(aabb)
    }

    /// Replaces the contents with `boxes`, keyed by their index. This is the quick way to move them all.
    pub fn rebuild(&mut self, boxes: impl IntoIterator<Item = Aabb>) {
        self.tiers.iter_mut().for_each(Tier::clear);
        self.loose.clear();
        self.loose.extend((0..).zip(boxes));
        self.homes.resize(self.loose.len(), Home::Nowhere);
        self.merge(0);
    }

    /// Packs the grid into one tier if it has changed much since it last was, which speeds up searches.
    pub fn tidy(&mut self) {
        if !self.is_tidy() {
            self.merge(self.tiers.len());
        }
    }

    /// Whether [`tidy`](Self::tidy) would leave it as it is.
    pub fn is_tidy(&self) -> bool {
        let largest = self.tiers.iter().map(|tier| tier.live).max().unwrap_or(0);
        (self.len() - largest) * 16 <= largest
    }

    /// The keys, with those of boxes that lie near each other mostly together.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.tiers.iter().flat_map(Tier::items).chain(self.loose.iter().copied()).map(|(key, _)| key)
    }

    /// Visits each box that meets `area`.
    #[inline]
    pub fn search(&self, area: Aabb, mut visit: impl FnMut(u32, Aabb)) {
        _ = self.try_search::<Infallible>(area, |key, aabb| {
            visit(key, aabb);
            ControlFlow::Continue(())
        });
    }

    /// Visits each box that meets `area`, until `visit` breaks.
    #[inline]
    pub fn try_search<B>(
        &self,
        area: Aabb,
        mut visit: impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for tier in &self.tiers {
            for layer in &tier.layers {
                tier.search(layer, &area, &mut visit)?;
            }
        }
        self.loose.iter().filter(|(_, aabb)| aabb.meets(area)).try_for_each(|&(key, aabb)| visit(key, aabb))
    }

    /// Visits each box that `from` meets as it moves `by`, and some that it passes near.
    ///
    /// `visit` returns how much of the move is still of interest, as a fraction: 1 to see everything, or
    /// the time of the best hit so far to skip most of what lies beyond it.
    pub fn search_along(&self, from: Aabb, by: Vector, mut visit: impl FnMut(u32, Aabb) -> f64) {
        let mut limit = 1.0;
        let mut visit = |key, aabb| if is_off_line(from, by, aabb) { 1.0 } else { visit(key, aabb) };
        for tier in &self.tiers {
            for layer in &tier.layers {
                tier.search_along(layer, (from, by), &mut limit, &mut visit);
            }
        }
        for &(key, aabb) in self.loose.iter().filter(|(_, aabb)| aabb.meets(from.swept(by))) {
            visit(key, aabb);
        }
    }

    /// The pairs of boxes that meet. This packs the grid, which is why it takes `&mut self`.
    pub fn pairs(&mut self) -> Pairs<'_> {
        if !self.loose.is_empty() || self.tiers.iter().filter(|tier| tier.live > 0).count() > 1 {
            self.merge(self.tiers.len());
        }
        Pairs::new(self.tiers.iter().find(|tier| tier.live > 0))
    }

    /// Packs the loose boxes and the first `tiers` tiers together, with each further tier that they outgrow.
    fn merge(&mut self, tiers: usize) {
        let absorb = |loose: &mut Vec<_>, tier: &mut Tier| {
            loose.extend(tier.items());
            tier.clear();
        };
        self.tiers[..tiers].iter_mut().for_each(|tier| absorb(&mut self.loose, tier));
        let (mut level, mut capacity) = (0, LOOSE * GROWTH);
        loop {
            if level == self.tiers.len() {
                self.tiers.push(Tier::default());
            }
            absorb(&mut self.loose, &mut self.tiers[level]);
            if self.loose.len() <= capacity {
                break;
            }
            (level, capacity) = (level + 1, capacity.saturating_mul(GROWTH));
        }
        self.tiers[level].pack(&self.loose, &mut self.packer);
        self.loose.clear();
        for (at, &key) in (0..).zip(&self.tiers[level].keys) {
            self.homes[key as usize] = Home::Packed(level as u8, at);
        }
    }
}

impl Extend<(u32, Aabb)> for Grid {
    /// Inserts many boxes for less than one at a time would cost.
    fn extend<I: IntoIterator<Item = (u32, Aabb)>>(&mut self, items: I) {
        for (key, aabb) in items {
            self.remove(key);
            if self.homes.len() <= key as usize {
                self.homes.resize(key as usize + 1, Home::Nowhere);
            }
            self.homes[key as usize] = Home::Loose(self.loose.len() as u32);
            self.loose.push((key, aabb));
        }
        if self.loose.len() > LOOSE {
            self.merge(0);
        }
    }
}

/// Whether `aabb` lies clear of the line along which `from` moves, by more than any rounding.
#[inline]
fn is_off_line(from: Aabb, by: Vector, aabb: Aabb) -> bool {
    let difference = aabb.minkowski_difference(from);
    let floats = |vector: Vector| (vector[X].steps() as f64, vector[Y].steps() as f64);
    let ((x, y), (width, height), (run, rise)) =
        (floats(difference.min + difference.max), floats(difference.size()), floats(by));
    let rounding = 1e-12 * ((run * y).abs() + (rise * x).abs());
    (run * y - rise * x).abs() > run.abs() * height + rise.abs() * width + rounding
}
