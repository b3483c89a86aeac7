//! A part of the plane, as rectangles that are added and cut away.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use jostle_broadphase::Grid;
use jostle_math::{Aabb, Axis};

use crate::error::Error;
use crate::geometry::Shape;
use crate::limits;
use crate::util::digest::digest;

/// An edit takes a pass over them.
const MOST_PIECES: usize = 1 << 14;

/// A copy takes constant time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region(Option<Arc<Pieces>>);

#[derive(Debug)]
struct Pieces {
    /// In order. There is at least one.
    boxes: Vec<Aabb>,
    digest: u64,
    /// Several edits mostly come between two steps, so it waits for the first search.
    grid: OnceLock<Grid>,
}

impl Region {
    pub(crate) fn new(mut boxes: Vec<Aabb>) -> Result<Self, Error> {
        limits::count("rectangles in the suspended region", boxes.len(), MOST_PIECES)?;
        boxes.sort();
        let corners = |it: &Aabb| [it.min[Axis::X], it.min[Axis::Y], it.max[Axis::X], it.max[Axis::Y]];
        let digests = boxes.iter().map(|piece| digest(corners(piece).map(|at| at.steps() as u64)));
        let digest = digests.fold(0, u64::wrapping_add);
        Ok(Self((!boxes.is_empty()).then(|| Arc::new(Pieces { boxes, digest, grid: OnceLock::new() }))))
    }

    pub(crate) fn pieces(&self) -> &[Aabb] {
        self.0.as_ref().map_or(&[], |pieces| &pieces.boxes)
    }

    /// It is 0 if the region is empty.
    pub(crate) fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |pieces| pieces.digest)
    }

    #[inline]
    pub(crate) fn meets(&self, area: Aabb) -> bool {
        self.0.as_ref().is_some_and(|pieces| {
            let grid = pieces.grid.get_or_init(|| {
                let mut grid = Grid::new();
                grid.rebuild(&pieces.boxes);
                grid
            });
            grid.try_search(area, |_, _| ControlFlow::Break(())).is_break()
        })
    }

    pub(crate) fn with(&self, area: Aabb) -> Result<Self, Error> {
        let mut boxes = self.outside(area);
        boxes.push(area);
        Self::new(boxes)
    }

    pub(crate) fn without(&self, area: Aabb) -> Result<Self, Error> {
        Self::new(self.outside(area))
    }

    fn outside(&self, area: Aabb) -> Vec<Aabb> {
        let mut boxes = Vec::with_capacity(self.pieces().len() + 4);
        for &(mut piece) in self.pieces() {
            if !Shape::solid(piece).overlaps(Shape::solid(area)) {
                boxes.push(piece);
                continue;
            }
            for axis in Axis::BOTH {
                let [mut before, mut after] = [piece; 2];
                (before.max[axis], after.min[axis]) = (area.min[axis], area.max[axis]);
                // A sliver that rounding has left would stop all that crosses it.
                boxes.extend(
                    [before, after].into_iter().filter(|rest| limits::size(rest.size().to_dvec2()).is_ok()),
                );
                piece.min[axis] = piece.min[axis].max(area.min[axis]);
                piece.max[axis] = piece.max[axis].min(area.max[axis]);
            }
        }
        boxes
    }
}
