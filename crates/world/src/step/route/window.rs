//! The cells that a route covers.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Side, Vector};

use super::agent::Agent;

/// A window extends at least this many cells from its target, where there are walls that far.
const RADIUS: i64 = 256;
/// It stays as it is while the target stays in a block of this many cells.
const WINDOW_BLOCK: i64 = 64;
/// It has this many free cells outside the outermost walls.
const BORDER: i64 = 6;

/// A column and a row of a [`Window`], or of the space around it.
pub(super) type Cell = [i32; 2];

/// Its cells line up with the lowest corner of the walls, so a world is routed alike wherever it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Window {
    origin: Vector,
    cell: Length,
    pub(super) cells: CellRange,
}

/// The cells from `min` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct CellRange {
    pub(super) min: Cell,
    pub(super) end: Cell,
}

impl Window {
    /// `walls` is the hull of all that block the agent. `None` if the target is not in the world's `bounds`.
    pub(super) fn around(target: Vector, agent: &Agent, walls: Aabb, bounds: Aabb) -> Option<Self> {
        let index = |at: Vector, axis| (at - walls.min)[axis].steps().div_euclid(agent.cell.steps());
        let span = |axis| {
            let border = BORDER + agent.size[axis].steps() / agent.cell.steps();
            let (goal, mut min, mut end) =
                (index(target, axis), -border, index(walls.max, axis) + 1 + border);
            let block = goal.div_euclid(WINDOW_BLOCK) * WINDOW_BLOCK;
            if !(min..end).contains(&goal) {
                (min, end) = (min.min(block), end.max(block + WINDOW_BLOCK));
            }
            if end - min > 2 * RADIUS + WINDOW_BLOCK {
                (min, end) = (min.max(block - RADIUS), end.min(block + WINDOW_BLOCK + RADIUS));
            }
            (min, end) = (min.max(index(bounds.min, axis)), end.min(index(bounds.max, axis) + 1));
            (min..end).contains(&goal).then_some((min, (end - min) as i32))
        };
        let spans = [span(X)?, span(Y)?];
        let origin = Vector::from_fn(|axis| walls.min[axis] + agent.cell * spans[axis].0);
        Some(Self {
            origin,
            cell: agent.cell,
            cells: CellRange { min: [0; 2], end: spans.map(|(_, count)| count) },
        })
    }

    /// The cell of a point, or one far outside.
    #[inline]
    pub(super) fn cell_at(&self, point: Vector) -> Cell {
        const FAR: i64 = 1 << 20;
        let on =
            |axis| (point - self.origin)[axis].steps().div_euclid(self.cell.steps()).clamp(-FAR, FAR) as i32;
        [on(X), on(Y)]
    }

    /// Those of its cells that meet `area`, or only touch it from above.
    pub(super) fn cells_in(&self, area: Aabb) -> CellRange {
        CellRange::of(self.cell_at(area.min)).hull(CellRange::of(self.cell_at(area.max))).within(self.cells)
    }

    #[inline]
    pub(super) fn area(&self, cell: Cell) -> Aabb {
        let min = self.origin + Vector::from_fn(|axis| self.cell * cell[axis].into());
        Aabb { min, max: min + Vector::splat(self.cell) }
    }

    #[inline]
    pub(super) fn middle(&self, cell: Cell) -> Vector {
        self.area(cell).min + Vector::splat(self.cell / 2)
    }
}

impl CellRange {
    pub(super) fn of(cell: Cell) -> Self {
        Self { min: cell, end: cell.map(|at| at + 1) }
    }

    pub(super) fn grown(self, by: i32) -> Self {
        Self { min: self.min.map(|at| at - by), end: self.end.map(|at| at + by) }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        let min = Axis::BOTH.map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, end: Axis::BOTH.map(|axis| self.end[axis].max(other.end[axis])) }
    }

    pub(super) fn within(self, other: Self) -> Self {
        let min = Axis::BOTH.map(|axis| self.min[axis].max(other.min[axis]));
        Self { min, end: Axis::BOTH.map(|axis| self.end[axis].min(other.end[axis]).max(min[axis])) }
    }

    pub(super) fn len(self) -> usize {
        (self.end[X] - self.min[X]) as usize * (self.end[Y] - self.min[Y]) as usize
    }

    /// Row by row, which is the order of [`index`](Self::index).
    pub(super) fn iter(self) -> impl Iterator<Item = Cell> {
        (self.min[Y]..self.end[Y])
            .flat_map(move |row| (self.min[X]..self.end[X]).map(move |column| [column, row]))
    }

    #[inline]
    pub(super) fn index(self, cell: Cell) -> Option<usize> {
        let offset = |to: Cell| ((to[X] - self.min[X]) as u32, (to[Y] - self.min[Y]) as u32);
        let ((column, row), (columns, rows)) = (offset(cell), offset(self.end));
        (column < columns && row < rows).then(|| row as usize * columns as usize + column as usize)
    }
}

#[inline]
pub(super) fn beside(mut cell: Cell, side: Side) -> Cell {
    cell[side.axis()] += if side.is_positive() { 1 } else { -1 };
    cell
}
