//! Where an agent fits, and from which cell it can go to which.
//!
//! Each cell has a *waypoint*: its middle, or the nearest place to that where the agent fits. So a door is found
//! wherever it lies among the cells, if the agent fits through it.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Length, Side, Vector};
use rustc_hash::FxHashMap;

use super::agent::{Agent, Surroundings};
use super::window::{Cell, CellRange, Window, beside};
use crate::store::Bodies;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ground {
    /// From anywhere in it, the agent can go half a cell in any direction.
    #[default]
    Open,
    /// A wall is nearer than that.
    Cluttered,
    /// The agent fits nowhere in it.
    Blocked,
}

#[derive(Debug)]
pub(super) struct NavMap {
    pub(super) agent: Agent,
    pub(super) window: Window,
    /// These two are by cell.
    ground: Vec<Ground>,
    /// A bit for each side towards which the agent can go from its waypoint to the next cell's.
    exits: Vec<u8>,
    /// The waypoints that are not in the middle.
    displaced: FxHashMap<Cell, Vector>,
}

impl NavMap {
    pub(super) fn new(bodies: &Bodies, agent: Agent, window: Window) -> Self {
        let (ground, exits) = (vec![Ground::Open; window.cells.len()], vec![0; window.cells.len()]);
        let mut navmap = Self { agent, window, ground, exits, displaced: FxHashMap::default() };
        navmap.survey(bodies, window.cells);
        navmap
    }

    /// Looks again where a static body has come or gone. Returns whether any exit has changed.
    pub(super) fn mend(&mut self, bodies: &Bodies, area: Aabb) -> bool {
        let cells = self.window.cells_in(area.grown(self.clearance()));
        cells.len() > 0 && self.survey(bodies, cells)
    }

    #[inline]
    pub(super) fn ground(&self, cell: Cell) -> Option<Ground> {
        self.window.cells.index(cell).map(|index| self.ground[index])
    }

    /// Whether the agent can go from a cell of the window to the next on `side`.
    #[inline]
    pub(super) fn has_exit(&self, cell: Cell, side: Side) -> bool {
        self.window.cells.index(cell).is_some_and(|index| self.exits[index] & (1 << side as u8) != 0)
    }

    /// Whether a wall, and not the end of the window, closes that `side` of a cell.
    #[inline]
    pub(super) fn is_walled(&self, cell: Cell, side: Side) -> bool {
        !self.has_exit(cell, side) && self.ground(beside(cell, side)).is_some()
    }

    /// Whether a wall towards `side` leaves room for only a few agents abreast.
    pub(super) fn is_narrow(&self, cell: Cell, side: Side) -> bool {
        const ABREAST: i64 = 6;
        let row = std::iter::successors(Some(cell), |&cell| Some(beside(cell, side)));
        row.take(self.cells_for(ABREAST).into()).any(|cell| self.is_walled(cell, side))
    }

    /// How many cells a row of so many `agents` takes.
    pub(super) fn cells_for(&self, agents: i64) -> u8 {
        let Agent { size, cell, .. } = self.agent;
        u8::try_from(size[X].max(size[Y]).steps() * agents / cell.steps() + 1).unwrap_or(u8::MAX)
    }

    #[inline]
    pub(super) fn waypoint(&self, cell: Cell) -> Option<Vector> {
        match self.ground(cell)? {
            Ground::Open => Some(self.window.middle(cell)),
            Ground::Cluttered => {
                Some(self.displaced.get(&cell).copied().unwrap_or_else(|| self.window.middle(cell)))
            }
            Ground::Blocked => None,
        }
    }

    /// A wall this near to a cell clutters it.
    fn clearance(&self) -> Vector {
        (self.agent.size + Vector::splat(self.agent.cell)) / 2 + Vector::splat(Length::STEP)
    }

    fn survey(&mut self, bodies: &Bodies, cells: CellRange) -> bool {
        let (mut around, window, agent) = (Surroundings::default(), self.window, self.agent);
        self.mark_ground(bodies, cells);
        for cell in cells.iter() {
            if self.ground(cell) == Some(Ground::Cluttered) {
                around.gather(bodies, &agent, agent.size, window.area(cell));
                match around.free_place(window.area(cell)) {
                    None => self.set_ground(cell, Ground::Blocked),
                    Some(place) if place == window.middle(cell) => _ = self.displaced.remove(&cell),
                    Some(place) => _ = self.displaced.insert(cell, place),
                }
            }
        }
        let mut has_changed = false;
        for cell in cells.grown(1).within(window.cells).iter() {
            let (exits, index) = (self.find_exits(bodies, cell, &mut around), self.index(cell));
            has_changed |= std::mem::replace(&mut self.exits[index], exits) != exits;
        }
        has_changed
    }

    /// Tells open ground from the rest, and blocks the cells that lie deep in one wall.
    fn mark_ground(&mut self, bodies: &Bodies, cells: CellRange) {
        let (window, agent, clearance) = (self.window, self.agent, self.clearance());
        cells.iter().for_each(|cell| self.set_ground(cell, Ground::Open));
        let area = window.area(cells.min).hull(window.area(cells.end));
        agent.each_wall(bodies, area.grown(clearance), |wall| {
            for cell in window.cells_in(wall.bounds().grown(clearance)).within(cells).iter() {
                if wall.is_solid() && wall.covers(window.area(cell)) {
                    self.set_ground(cell, Ground::Blocked);
                } else if self.ground(cell) == Some(Ground::Open) {
                    self.set_ground(cell, Ground::Cluttered);
                }
            }
        });
    }

    fn find_exits(&self, bodies: &Bodies, cell: Cell, around: &mut Surroundings) -> u8 {
        let (Some(from), window) = (self.waypoint(cell), &self.window) else { return 0 };
        let is_cluttered = |cell| self.ground(cell) == Some(Ground::Cluttered);
        if is_cluttered(cell) {
            let area = window.area(cell).grown(Vector::splat(self.agent.cell));
            around.gather(bodies, &self.agent, self.agent.size, area);
        }
        let mut has_exit = |side: Side| {
            let next = beside(cell, side);
            self.waypoint(next).is_some_and(|to| {
                !(is_cluttered(cell) && is_cluttered(next))
                    || around.is_clear(from, to - from)
                    || around.detour(from, to, window.area(next), side.axis()).is_some()
            })
        };
        Side::ALL.into_iter().map(|side| u8::from(has_exit(side)) << side as u8).sum()
    }

    fn set_ground(&mut self, cell: Cell, ground: Ground) {
        let index = self.index(cell);
        self.ground[index] = ground;
    }

    fn index(&self, cell: Cell) -> usize {
        self.window.cells.index(cell).expect("only cells of the window are surveyed")
    }
}
