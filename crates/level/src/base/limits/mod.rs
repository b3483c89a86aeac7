//! Limits that keep a damaged file from taking all memory or time. `docs/levels.md` lists them.
//!
//! It may use `error`.

#[cfg(test)]
mod tests;

use crate::base::error::{Result, bail};

/// This crate's unit tests reach each limit with a file 4,096 times smaller.
const SHRINK: u32 = if cfg!(test) { 12 } else { 0 };

/// Bytes in one file.
pub(crate) const FILE_BYTES: u64 = 1 << (29 - SHRINK);
/// Elements and runs of text in one XML file.
pub(crate) const XML_NODES: u32 = 1 << (24 - SHRINK);
/// Layers, objects and the like in one Tiled file. Each can be written in three bytes, and takes hundreds.
pub(crate) const RECORDS: usize = 1 << (22 - SHRINK);
/// Groups within groups, or properties within properties.
pub(crate) const NESTING: usize = 50;
/// The size of any one number. Every tile id fits, flip bits included.
pub(crate) const MAGNITUDE: f64 = 1e10;

/// A limit on a total over one import.
pub(crate) struct Quota {
    limit: u64,
    used: u64,
    unit: &'static str,
}

impl Quota {
    pub(crate) const REFERENCED_BYTES: Self = Self::new(1 << 30, "bytes of referenced files");
    pub(crate) const PATTERN_TRIES: Self = Self::new(1 << 22, "file names tried against patterns");
    pub(crate) const CELLS: Self = Self::new(1 << 27, "cells");
    pub(crate) const TILES: Self = Self::new(1 << 24, "non-empty cells");
    pub(crate) const SHAPE_USES: Self = Self::new(1 << 24, "tile shapes over all layers and tile objects");
    pub(crate) const SHAPES: Self = Self::new(1 << 26, "selected tile shapes");
    pub(crate) const BOXES: Self = Self::new(1 << 22, "boxes, slopes and spawn points");
    pub(crate) const CORNERS_OF_ONE: Self = Self::new(1 << 18, "corners, crossings and cuts in one outline");
    pub(crate) const CORNERS: Self = Self::new(1 << 22, "corners, crossings and cuts in all outlines");
    pub(crate) const COMPARISONS: Self = Self::new(1 << 27, "comparisons between the edges of outlines");

    const fn new(limit: u64, unit: &'static str) -> Self {
        Self { limit: limit >> SHRINK, used: 0, unit }
    }

    /// Call this before allocating what it counts.
    pub(crate) fn spend(&mut self, amount: u64) -> Result<()> {
        self.used = self.used.saturating_add(amount);
        if self.used > self.limit {
            bail!("the level passes the limit of {} {}", self.limit, self.unit);
        }
        Ok(())
    }
}

/// The depth of whatever is nested in something at `depth`.
pub(crate) fn deeper(depth: usize) -> Result<usize> {
    if depth >= NESTING {
        bail!("nesting passes the limit of {NESTING} levels");
    }
    Ok(depth + 1)
}
