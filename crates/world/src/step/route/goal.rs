//! The two fields that lead to one target.
//!
//! The *near* one leads to the target's cell, and is small. The *far* one covers the whole window, but leads only
//! to a *hub* near the target, which stays the same while that moves within a block of cells. So a running target
//! costs a small field every few ticks, and a large one far less often.

use std::sync::OnceLock;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Vector};

use super::agent::Surroundings;
use super::field::Field;
use super::navmap::{Ground, NavMap};
use super::window::{Cell, CellRange};
use crate::store::Bodies;

/// How many cells the near field reaches.
const NEAR: i32 = 28;
/// The side of a block, in cells.
const HUB_BLOCK: i32 = 16;
/// The hub is no more cells from the goal than this, so it is well within the near field.
const HUB: f32 = 0.75 * HUB_BLOCK as f32;
/// How many cells the start of a far field reaches.
const START: i32 = 72;
/// A waypoint that stands in for a hidden target is no more cells from it than this.
const STAND_IN: i32 = 16;
/// Where the target is in a wall, chasers stop no more cells from it than this.
const LARGEST_GOAL: i32 = 64;

/// The target's cell, and the cells from which a chaser can head straight for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    cell: Cell,
    sources: Vec<Cell>,
}

#[derive(Debug)]
pub(super) struct NearField {
    pub(super) field: Field,
    pub(super) hub: Cell,
}

/// It is made when a chaser first needs it. In a large window, its start serves those that are not very far.
#[derive(Debug, Default)]
pub(super) struct FarField {
    start: OnceLock<Field>,
    whole: OnceLock<Field>,
}

impl FarField {
    /// The part to read at `cell`.
    #[inline]
    pub(super) fn at(&self, navmap: &NavMap, hub: Cell, cell: Cell) -> &Field {
        let part = CellRange::of(hub).grown(START);
        if navmap.window.cells.len() > 4 * part.len() && part.index(cell).is_some() {
            let start = self.start.get_or_init(|| Field::new(navmap, hub, &[hub], START));
            if start.way(cell).is_some() {
                return start;
            }
        }
        self.whole.get_or_init(|| Field::new(navmap, hub, &[hub], i32::MAX / 2))
    }
}

impl Goal {
    /// A target may be too near a wall for the agent to fit, or in one. If no waypoint has it in sight, the
    /// nearest ones stand in for it.
    pub(super) fn at(bodies: &Bodies, navmap: &NavMap, target: Vector) -> Option<Self> {
        let (NavMap { agent, window, .. }, cell) = (navmap, navmap.window.cell_at(target));
        if navmap.ground(cell) == Some(Ground::Open) {
            return Some(Self { cell, sources: vec![cell] });
        }
        let mut goal = Aabb::at(target);
        agent.each_wall(bodies, goal, |wall| {
            goal = if wall.is_solid() && wall.holds(target) { goal.hull(wall.bounds()) } else { goal };
        });
        let area = goal.grown(agent.size / 2 + Vector::splat(agent.cell / 2));
        let cells = window.cells_in(area).within(CellRange::of(cell).grown(LARGEST_GOAL));
        let mut around = Surroundings::default();
        around.gather(bodies, agent, Vector::ZERO, window.area(cells.min).hull(window.area(cells.end)));
        let sees_goal = |from: Vector| around.is_clear(from, from.highest(goal.min).lowest(goal.max) - from);
        let sources =
            Vec::from_iter(cells.iter().filter(|&cell| navmap.waypoint(cell).is_some_and(sees_goal)));
        let sources = if sources.is_empty() { nearest_waypoints(navmap, cell) } else { sources };
        (!sources.is_empty()).then_some(Self { cell, sources })
    }

    pub(super) fn near_field(&self, navmap: &NavMap) -> NearField {
        let field = Field::new(navmap, self.cell, &self.sources, NEAR);
        let middle = self.cell.map(|at| at / HUB_BLOCK * HUB_BLOCK + HUB_BLOCK / 2);
        let near = field.cells.iter().filter(|&cell| field.distance(cell) <= HUB);
        let hub = near.min_by_key(|cell| (cell[X] - middle[X]).abs() + (cell[Y] - middle[Y]).abs());
        NearField { hub: hub.unwrap_or(self.cell), field }
    }
}

fn nearest_waypoints(navmap: &NavMap, to: Cell) -> Vec<Cell> {
    let distance = |cell: &Cell| (cell[X] - to[X]).abs().max((cell[Y] - to[Y]).abs());
    let near = || CellRange::of(to).grown(STAND_IN).iter().filter(|&cell| navmap.waypoint(cell).is_some());
    let least = near().map(|cell| distance(&cell)).min();
    near().filter(|cell| Some(distance(cell)) == least).collect()
}
