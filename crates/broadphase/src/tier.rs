//! A set of keys packed in cell order. It can lose boxes, but only gains them by being packed again.

use std::ops::{ControlFlow, Range};

use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};

use crate::buffer;
use crate::layer::{LEAST_SLOTS, Layer, SLOTS_PER_BOX};
use crate::sieve::Sieve;
use crate::table::{Home, Table};

#[derive(Clone, Debug)]
pub(crate) struct Tier {
    pub(crate) home: Home,
    pub(crate) keys: Vec<u32>,
    pub(crate) sieve: Sieve,
    pub(crate) layers: Vec<Layer>,
    /// The first entry of each slot, and then the number of entries.
    pub(crate) starts: Vec<u32>,
    /// The entries that are not stale.
    pub(crate) live: usize,
}

impl Tier {
    pub(crate) fn new(home: Home) -> Self {
        Self { home, keys: vec![], sieve: Sieve::default(), layers: vec![], starts: vec![], live: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.keys.clear();
        self.layers.clear();
        self.live = 0;
    }

    /// Reserves space for `count` boxes of a few sizes, however they lie.
    pub(crate) fn reserve(&mut self, count: usize) {
        const LAYERS: usize = 8;
        buffer::reserve(&mut self.keys, count);
        buffer::reserve(&mut self.layers, LAYERS);
        buffer::reserve(&mut self.starts, count * SLOTS_PER_BOX + LAYERS * LEAST_SLOTS);
        self.sieve.reserve(count);
    }

    /// Gives back the memory of an empty tier, if it has space for many more than `count` boxes.
    pub(crate) fn trim(&mut self, count: usize) {
        if buffer::is_oversized(&self.keys, count) {
            *self = Self::new(self.home);
        }
    }

    /// Whether its entry for `key` is not stale.
    #[inline]
    pub(crate) fn holds(&self, table: &Table, key: u32) -> bool {
        self.live == self.keys.len() || table.homes[key as usize] == self.home
    }

    pub(crate) fn live_keys(&self, table: &Table) -> impl Iterator<Item = u32> {
        self.keys.iter().copied().filter(|&key| self.holds(table, key))
    }

    #[inline]
    pub(crate) fn views<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = View<'a>> {
        self.layers.iter().map(move |layer| View { table, tier: self, layer })
    }
}

/// A layer, with all that it takes to read its boxes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    pub(crate) table: &'a Table,
    pub(crate) tier: &'a Tier,
    pub(crate) layer: &'a Layer,
}

impl View<'_> {
    /// Visits each box that meets `area`.
    #[inline]
    pub(crate) fn search<B>(
        self,
        area: &Aabb,
        visit: &mut impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let layer = self.layer;
        if !layer.bounds.meets(*area) {
            return ControlFlow::Continue(());
        }
        let rows = layer.cells_around(area, Y);
        // A few rows cannot cost much more than the whole layer, so they are not worth pricing.
        let cost = if rows.end - rows.start <= 4 { 0 } else { layer.search_cost(area.size()) };
        if layer.is_quicker_whole(cost) {
            return self.scan_whole(area, visit);
        }
        self.sift_rows(rows, area, |entry, row| {
            let key = self.tier.keys[entry];
            self.confirm(key, row, area).map_or(ControlFlow::Continue(()), |aabb| visit(key, aabb))
        })
    }

    /// Visits each box that meets `area`, by testing them all.
    #[inline]
    pub(crate) fn scan_whole<B>(
        self,
        area: &Aabb,
        visit: &mut impl FnMut(u32, Aabb) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for &key in &self.tier.keys[self.layer.entries.clone()] {
            let aabb = self.table.boxes[key as usize];
            if aabb.meets(*area) && self.tier.holds(self.table, key) {
                visit(key, aabb)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the entries in the slots of `rows` whose coarse boxes meet `area`, each with the row that led to it.
    #[inline]
    pub(crate) fn sift_rows<B>(
        self,
        rows: Range<i64>,
        area: &Aabb,
        mut visit: impl FnMut(usize, i64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self { tier, layer, .. } = self;
        let (sieve, probe, columns) = (tier.sieve.columns(), layer.probe(area), layer.cells_around(area, X));
        for row in rows {
            for run in layer.runs(&tier.starts, row, &columns).filter(|run| !run.is_empty()) {
                // In a large grid the keys are a cache miss, which this overlaps with that of the coarse boxes.
                std::hint::black_box(tier.keys[run.start as usize]);
                for block in sieve.sift(run, probe.as_ref()) {
                    for entry in block {
                        visit(entry as usize, row)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The box of a key that came through the sieve, if it does meet `area`, is not stale and belongs to `row`.
    #[inline]
    pub(crate) fn confirm(self, key: u32, row: i64, area: &Aabb) -> Option<Aabb> {
        let aabb = self.table.boxes[key as usize];
        let is_in_row = || !self.layer.wraps || self.layer.row_of(&aabb) == row;
        (aabb.meets(*area) && self.tier.holds(self.table, key) && is_in_row()).then_some(aabb)
    }
}
