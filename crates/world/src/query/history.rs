//! Keeps the last few ticks: where the movers were, and how the shelves have changed since.

use std::collections::VecDeque;
use std::collections::vec_deque::Iter;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use jostle_broadphase::Grid;

use crate::id::Tick;
use crate::store::{Bodies, Collider, ShelfChange, Tiles};
use crate::util::compact::CompactSort;
use crate::util::stamp::Stamp;

/// What one step left.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    tick: Tick,
    /// Tells it from the same tick of another course of events.
    stamp: Stamp,
    pub(crate) movers: Vec<Collider>,
    /// Each body's first change since the frame before, in order of ids.
    pub(crate) shelf_changes: Vec<ShelfChange>,
    pub(crate) tiles: Tiles,
    /// Most ticks are never asked about, so it waits for the first query.
    grid: OnceLock<Grid>,
}

impl Frame {
    pub(crate) fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| {
            let mut grid = Grid::new();
            grid.set_tags(self.movers.iter().map(|mover| mover.tag()));
            grid.rebuild(&Vec::from_iter(self.movers.iter().map(|mover| mover.aabb)));
            grid
        })
    }

    fn capture(&mut self, tick: Tick, bodies: &mut Bodies) {
        (self.tick, self.stamp, self.grid) = (tick, Stamp::fresh(), OnceLock::new());
        self.tiles = bodies.statics.tiles.clone();
        self.movers.clear();
        self.movers.extend(bodies.movers.iter().map(|record| Collider::of(record, &bodies.properties)));
        self.shelf_changes.clone_from(&bodies.shelf_log.changes);
        self.shelf_changes.order_stably_by_key(|change| change.id);
        self.shelf_changes.dedup_by_key(|change| change.id);
        bodies.shelf_log.restart(true);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// How many ticks it reaches back from the last.
    pub(crate) depth: usize,
    /// One for each tick, oldest first, and after the first `kept` some spares.
    frames: VecDeque<Frame>,
    kept: usize,
}

impl History {
    pub(crate) fn set_depth(&mut self, depth: usize, bodies: &mut Bodies) {
        self.depth = depth;
        self.frames.truncate(self.kept);
        self.kept = if depth == 0 { 0 } else { self.kept.min(depth.saturating_add(1)) };
        self.frames.drain(..self.frames.len() - self.kept);
        if self.kept == 0 {
            bodies.shelf_log.restart(false);
        }
    }

    pub(crate) fn capture(&mut self, tick: Tick, bodies: &mut Bodies) {
        if self.depth == 0 {
            return;
        }
        if self.kept > self.depth {
            self.frames.rotate_left(1);
        } else {
            self.kept += 1;
            self.frames.resize_with(self.frames.len().max(self.kept), Frame::default);
        }
        self.frames[self.kept - 1].capture(tick, bodies);
    }

    /// Forgets the frames after `newest`, or all of them if that is not one.
    pub(crate) fn rewind(&mut self, newest: Option<Stamp>, bodies: &mut Bodies) {
        self.kept = self.kept().rposition(|frame| Some(frame.stamp) == newest).map_or(0, |at| at + 1);
        if self.kept == 0 {
            bodies.shelf_log.restart(false);
        }
    }

    pub(crate) fn newest(&self) -> Option<Stamp> {
        self.kept().next_back().map(|frame| frame.stamp)
    }

    pub(crate) fn ticks(&self) -> Option<RangeInclusive<Tick>> {
        Some(self.kept().next()?.tick..=self.kept().next_back()?.tick)
    }

    /// The frame of `tick`, and those after it.
    pub(crate) fn since(&self, tick: Tick) -> Option<(&Frame, Iter<'_, Frame>)> {
        let mut frames = self.kept();
        let age = tick.0.checked_sub(self.frames.front()?.tick.0)?;
        Some((frames.nth(usize::try_from(age).ok()?)?, frames))
    }

    fn kept(&self) -> Iter<'_, Frame> {
        self.frames.range(..self.kept)
    }
}
