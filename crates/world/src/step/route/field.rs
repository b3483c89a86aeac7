//! How far each cell is from a goal, by the fast marching method.
//!
//! It is Dijkstra's search, but a cell's distance comes from its nearest neighbour on each axis at once. So the
//! distances grow in circles, not in octagons, and their slope points along the shortest way at any angle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, DVec2, Side};

use super::terrain::Terrain;
use super::window::{Cell, CellRange, beside};
use crate::util::float::{greater, length};

#[derive(Debug)]
pub(super) struct Field {
    pub(super) cells: CellRange,
    /// In cells; infinite where there is no way, or it is past the limit.
    distances: Vec<f32>,
    /// On which hand the way passes its next wall: 1 for the left, -1 for the right, and 0 for neither.
    hands: Vec<i8>,
}

impl Field {
    /// Spreads from `sources`, each with its own distance, for `limit` cells.
    pub(super) fn new(terrain: &Terrain, sources: &[(Cell, f32)], limit: i32) -> Self {
        let around =
            sources.iter().map(|&(cell, _)| CellRange::of(cell).grown(limit)).reduce(CellRange::hull);
        let cells = around.unwrap_or_default().within(terrain.window.cells);
        let mut field =
            Self { cells, distances: vec![f32::INFINITY; cells.len()], hands: vec![0; cells.len()] };
        // The bits of a float that is not negative sort as the float does.
        let entry = |[column, row]: Cell, distance: f32| {
            Reverse((u64::from(distance.to_bits()) << 32) | ((row as u64) << 16) | column as u64)
        };
        let mut front = BinaryHeap::from_iter(sources.iter().map(|&(cell, distance)| entry(cell, distance)));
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
            field.hands[index] = field.find_hand(terrain, cell);
            for side in Side::ALL {
                let from = beside(cell, side);
                if field.distance(from).is_infinite() && terrain.has_exit(from, side.opposite()) {
                    let (across, _) = field.nearer_neighbour(terrain, from, side.axis().other());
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
    pub(super) fn hand(&self, cell: Cell) -> i8 {
        self.cells.index(cell).map_or(0, |index| self.hands[index])
    }

    /// Which way is downhill, at any length; zero at the goal.
    #[inline]
    pub(super) fn slope(&self, terrain: &Terrain, cell: Cell) -> DVec2 {
        let own = self.distance(cell);
        let on = |axis| {
            let (distance, sign) = self.nearer_neighbour(terrain, cell, axis);
            sign * greater(0.0, (own - distance).into())
        };
        DVec2::new(on(X), on(Y))
    }

    /// That of a wall beside the cell, or else the same as further down.
    #[inline]
    fn find_hand(&self, terrain: &Terrain, cell: Cell) -> i8 {
        let slope = self.slope(terrain, cell);
        let walls = Side::ALL.into_iter().filter(|&side| terrain.is_walled(cell, side));
        let leftwards = slope.perp_dot(walls.map(Side::normal).sum());
        // One that it only heads away from is not beside it.
        if leftwards.abs() > 0.7 * length(slope) {
            return if leftwards > 0.0 { 1 } else { -1 };
        }
        let below = |axis: Axis| {
            if slope[axis] == 0.0 { 0 } else { self.hand(beside(cell, Side::new(axis, slope[axis] > 0.0))) }
        };
        let (main, other) =
            if slope.x.abs() > slope.y.abs() { (below(X), below(Y)) } else { (below(Y), below(X)) };
        if main != 0 { main } else { other }
    }

    /// The least distance of the cells on `axis` that the agent can go to, and the sign of the way there.
    #[inline]
    fn nearer_neighbour(&self, terrain: &Terrain, cell: Cell, axis: Axis) -> (f32, f64) {
        let [before, after] = [false, true].map(|positive| {
            let side = Side::new(axis, positive);
            if terrain.has_exit(cell, side) { self.distance(beside(cell, side)) } else { f32::INFINITY }
        });
        if after < before { (after, 1.0) } else { (before, -1.0) }
    }
}

/// When a straight front gets to a cell, having passed its neighbours on the two axes at these times.
#[inline]
fn arrival(along: f32, across: f32) -> f32 {
    let lead = along - across;
    if lead.abs() < 1.0 { (along + across + (2.0 - lead * lead).sqrt()) * 0.5 } else { along + 1.0 }
}
