//! The exact boxes, by key. Tiers hold only keys, so packing them moves little.

use jostle_math::Aabb;

use crate::buffer;

/// Where a key is listed: in the tier of some level, among the loose keys, or nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Home(u8);

impl Home {
    pub(crate) const NOWHERE: Self = Self(u8::MAX);
    pub(crate) const LOOSE: Self = Self(u8::MAX - 1);

    pub(crate) fn tier(level: usize) -> Self {
        Self(level as u8)
    }

    pub(crate) fn level(self) -> Option<usize> {
        (self.0 < Self::LOOSE.0).then_some(self.0.into())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) boxes: Vec<Aabb>,
    /// A tier's entry is *stale* once its key has another home.
    pub(crate) homes: Vec<Home>,
}

impl Table {
    #[inline]
    pub(crate) fn home(&self, key: u32) -> Home {
        self.homes.get(key as usize).copied().unwrap_or(Home::NOWHERE)
    }

    #[inline]
    pub(crate) fn set(&mut self, key: u32, aabb: Aabb, home: Home) {
        let key = key as usize;
        if self.boxes.len() <= key {
            self.boxes.resize(key + 1, aabb);
            self.homes.resize(key + 1, Home::NOWHERE);
        }
        (self.boxes[key], self.homes[key]) = (aabb, home);
    }

    /// Replaces the contents with `boxes`, keyed by their index.
    pub(crate) fn replace(&mut self, boxes: &[Aabb], home: Home) {
        self.boxes.clear();
        buffer::reserve(&mut self.boxes, boxes.len());
        self.boxes.extend_from_slice(boxes);
        self.homes.clear();
        self.homes.resize(boxes.len(), home);
    }

    pub(crate) fn trim(&mut self) {
        let len = self.boxes.len();
        buffer::trim(&mut self.boxes, len);
        buffer::trim(&mut self.homes, len);
    }
}
