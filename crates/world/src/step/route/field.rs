//! How far each cell is from a goal, by the fast marching method.
//!
//! It is Dijkstra's search, but a cell's distance comes from its nearest neighbour on each axis at once. So the
//! distances grow in circles, not in octagons, and their slope points along the shortest way at any angle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, DVec2, Side};

use super::navmap::NavMap;
use super::window::{Cell, CellRange, beside};
use crate::util::float::{greater, unit};

/// A door's queue is taken to be so many bodies long.
const QUEUE: i64 = 16;
/// The cosine of the angle by which a slope may be off the true way, 11°.
const STRAIGHT: f64 = 0.98;

/// What the way from a cell passes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passing {
    Nothing,
    WallOnLeft,
    WallOnRight,
    /// With how many more cells back its queue reaches. Within that, a wall beside the way does not count.
    Door(u8),
}

/// Which way to go from a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// Scaled to the range of its type. It is zero at the goal.
    slope: [i16; 2],
    /// Whether the slope only points at the goal, so that nothing is in the way.
    pub(super) is_straight: bool,
    pub(super) passing: Passing,
}

impl Way {
    /// Of length 1. `None` at the goal.
    #[inline]
    pub(super) fn downhill(self) -> Option<DVec2> {
        (self.slope != [0; 2])
            .then(|| DVec2::new(self.slope[X].into(), self.slope[Y].into()) * (1.0 / f64::from(i16::MAX)))
    }
}

#[derive(Debug)]
pub(super) struct Field {
    pub(super) cells: CellRange,
    /// In cells; infinite where there is no way, or it is past the limit.
    distances: Vec<f32>,
    ways: Vec<Option<Way>>,
}

impl Field {
    /// Spreads for `limit` cells from `sources`, which are at or beside the `goal`.
    pub(super) fn new(navmap: &NavMap, goal: Cell, sources: &[Cell], limit: i32) -> Self {
        let around = sources.iter().map(|&cell| CellRange::of(cell).grown(limit)).reduce(CellRange::hull);
        let cells = around.unwrap_or_default().within(navmap.window.cells);
        let mut field =
            Self { cells, distances: vec![f32::INFINITY; cells.len()], ways: vec![None; cells.len()] };
        // The bits of a float that is not negative sort as the float does.
        let entry = |[column, row]: Cell, distance: f32| {
            Reverse((u64::from(distance.to_bits()) << 32) | ((row as u64) << 16) | column as u64)
        };
        let mut front = BinaryHeap::from_iter(sources.iter().map(|&cell| entry(cell, 0.0)));
        while let Some(Reverse(next)) = front.pop() {
            let (cell, distance) =
                ([next as u16, (next >> 16) as u16].map(i32::from), f32::from_bits((next >> 32) as u32));
            if distance > limit as f32 {
                break;
            }
            let Some(index) = cells.index(cell).filter(|&index| field.distances[index].is_infinite()) else {
                continue;
            };
            field.distances[index] = distance;
            field.ways[index] = Some(field.find_way(navmap, goal, cell));
            for side in Side::ALL {
                let from = beside(cell, side);
                if field.distance(from).is_infinite() && navmap.has_exit(from, side.opposite()) {
                    let (across, _) = field.nearer_neighbour(navmap, from, side.axis().other());
                    front.push(entry(from, arrival(distance, across)));
                }
            }
        }
        field
    }

    #[inline]
    pub(super) fn distance(&self, cell: Cell) -> f32 {
        self.cells.index(cell).map_or(f32::INFINITY, |index| self.distances[index])
    }

    #[inline]
    pub(super) fn way(&self, cell: Cell) -> Option<Way> {
        self.ways[self.cells.index(cell)?]
    }

    /// The cells below it must be done.
    fn find_way(&self, navmap: &NavMap, goal: Cell, cell: Cell) -> Way {
        let slope = unit(self.slope(navmap, cell));
        let straight = unit(DVec2::new((goal[X] - cell[X]).into(), (goal[Y] - cell[Y]).into()));
        let scaled = slope * f64::from(i16::MAX);
        Way {
            slope: [scaled.x as i16, scaled.y as i16],
            is_straight: slope.dot(straight) >= STRAIGHT,
            passing: self.find_passing(navmap, cell, slope),
        }
    }

    /// Which way is downhill, at any length; zero at the goal.
    #[inline]
    fn slope(&self, navmap: &NavMap, cell: Cell) -> DVec2 {
        let own = self.distance(cell);
        let on = |axis| {
            let (distance, sign) = self.nearer_neighbour(navmap, cell, axis);
            sign * greater(0.0, (own - distance).into())
        };
        DVec2::new(on(X), on(Y))
    }

    /// What the cell has beside it, or else the same as further down.
    #[inline]
    fn find_passing(&self, navmap: &NavMap, cell: Cell, slope: DVec2) -> Passing {
        let below = |axis: Axis| match slope[axis] {
            0.0 => Passing::Nothing,
            part => self
                .way(beside(cell, Side::new(axis, part > 0.0)))
                .map_or(Passing::Nothing, |way| way.passing),
        };
        let main = if slope.x.abs() > slope.y.abs() { X } else { Y };
        let below =
            Some(below(main)).filter(|&it| it != Passing::Nothing).unwrap_or_else(|| below(main.other()));
        let wall = [false, true].map(|positive| Side::new(main.other(), positive));
        let wall = wall.into_iter().find(|&side| slope != DVec2::ZERO && navmap.is_walled(cell, side));
        match (wall, below) {
            (Some(side), _) if navmap.is_narrow(cell, side.opposite()) => {
                Passing::Door(navmap.cells_for(QUEUE))
            }
            (_, Passing::Door(left @ 1..)) => Passing::Door(left - 1),
            (Some(side), _) if slope.perp_dot(side.normal()) > 0.0 => Passing::WallOnLeft,
            (Some(_), _) => Passing::WallOnRight,
            (None, below) => below,
        }
    }

    /// The least distance of the cells on `axis` that the agent can go to, and the sign of the way there.
    #[inline(always)]
    fn nearer_neighbour(&self, navmap: &NavMap, cell: Cell, axis: Axis) -> (f32, f64) {
        let before = self.distance_beyond(navmap, cell, Side::new(axis, false));
        let after = self.distance_beyond(navmap, cell, Side::new(axis, true));
        if after < before { (after, 1.0) } else { (before, -1.0) }
    }

    #[inline(always)]
    fn distance_beyond(&self, navmap: &NavMap, cell: Cell, side: Side) -> f32 {
        if navmap.has_exit(cell, side) { self.distance(beside(cell, side)) } else { f32::INFINITY }
    }
}

/// When a straight front gets to a cell, having passed its neighbours on the two axes at these times.
#[inline]
fn arrival(along: f32, across: f32) -> f32 {
    let lead = along - across;
    if lead.abs() < 1.0 { (along + across + (2.0 - lead * lead).sqrt()) * 0.5 } else { along + 1.0 }
}
