//! Where the cells of a grid lie in the world.

use jostle_math::{Aabb, Axis, Vector};

use super::rect::Rect;
use crate::cell::CELL_RANGE;
use crate::error::Error;
use crate::limits::{self, RANGE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The box of cell (0, 0).
    pub(crate) first: Aabb,
    /// The cells that have ids, and lie within the world's range.
    pub(crate) range: Rect,
}

impl Layout {
    pub(crate) fn new(first: Aabb) -> Self {
        let cells_in = |axis: Axis, distance: i64| (distance / first.size()[axis].steps()).min(CELL_RANGE);
        let min = Axis::BOTH.map(|axis| -cells_in(axis, (first.min[axis] + RANGE).steps()));
        let max = Axis::BOTH.map(|axis| cells_in(axis, (RANGE - first.min[axis]).steps()) - 1);
        Self { first, range: Rect { min, max } }
    }

    /// Refuses a `rect` that goes out of range.
    pub(crate) fn check(&self, rect: Rect) -> Result<(), Error> {
        for (axis, name) in [(Axis::X, "a cell's column"), (Axis::Y, "a cell's row")] {
            for at in [rect.min[axis], rect.max[axis]] {
                limits::number(name, at as f64, self.range.min[axis] as f64, self.range.max[axis] as f64)?;
            }
        }
        Ok(())
    }

    /// The `min` of a cell.
    #[inline]
    pub(super) fn corner(&self, at: [i64; 2]) -> Vector {
        self.first.min + Vector::from_fn(|axis| self.first.size()[axis] * at[axis])
    }

    /// The box of the cells of `rect` that are in range, of which there are some.
    pub(crate) fn aabb(&self, rect: Rect) -> Aabb {
        let Rect { min, max } = rect.and(self.range);
        Aabb { min: self.corner(min), max: self.corner(max) + self.first.size() }
    }

    /// The column or row that holds a coordinate, given in steps.
    #[inline]
    pub(super) fn line_at(&self, axis: Axis, steps: i64) -> i64 {
        (steps - self.first.min[axis].steps()).div_euclid(self.first.size()[axis].steps())
    }

    /// The cells whose boxes meet `area`.
    #[inline]
    pub(crate) fn meeting(&self, area: Aabb) -> Rect {
        let min = Axis::BOTH.map(|axis| self.line_at(axis, area.min[axis].steps() - 1));
        Rect { min, max: Axis::BOTH.map(|axis| self.line_at(axis, area.max[axis].steps())) }.and(self.range)
    }
}
