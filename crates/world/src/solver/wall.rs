//! The bodies that members cannot move, and the limits that those set.

use std::ops::Index;

use jostle_math::{Axis, Length, Side};

use super::view::View;
use crate::geometry::{Displacement, Motion, Shape};
use crate::store::{Place, PropertyKey};

/// A body within one member's reach, which that member cannot move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub(crate) shape: Shape,
    pub(crate) moved: Displacement,
    pub(crate) properties: PropertyKey,
    pub(crate) place: Place,
    pub(crate) member: u32,
}

impl Wall {
    pub(crate) fn new(view: View, member: u32, place: Place) -> Self {
        let record = &view.bodies[place];
        Self {
            shape: record.shape(&view.bodies.properties),
            moved: record.wanted,
            properties: record.properties,
            place,
            member,
        }
    }

    #[inline]
    pub(super) fn end(&self) -> Shape {
        self.shape.shifted(self.moved.get())
    }
}

/// A wall's limit on a node's move: at most `limit` if the wall is on its positive side, else at least.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallConstraint {
    /// Until a lane takes the stop over, the member.
    pub(super) node: u32,
    pub(super) wall: u32,
    pub(super) limit: Length,
    pub(super) positive: bool,
    /// Whether the two touch as the tick starts.
    pub(super) touching: bool,
    /// Whether the member begins inside the wall.
    pub(super) inside: bool,
    /// Whether the member stands on it.
    pub(super) is_down: bool,
    /// Whether the member just arrives at a corner that it may be nudged past in the next tick.
    pub(super) grazing: bool,
}

impl WallConstraint {
    /// The stop that keeps one `side` of a member out of a wall.
    #[inline(always)]
    pub(super) fn new(own: Shape, down: Option<Side>, side: Side, wall: &Wall, index: u32) -> Self {
        let (axis, positive) = (side.axis(), side.is_positive());
        let distance = own.move_to_touch(side, wall.shape);
        let (limit, touching) = (wall.moved.on(axis) + distance, distance == Length::ZERO);
        Self {
            node: wall.member,
            wall: index,
            limit,
            positive,
            touching,
            inside: false,
            is_down: down == Some(side),
            grazing: false,
        }
    }

    #[inline]
    pub(super) fn slack(&self, moved: &[Length]) -> Length {
        let room = self.limit - moved[self.node as usize];
        if self.positive { room } else { -room }
    }
}

/// A batch's walls, and their stops, filed by the same rule as [`PairLists`](super::PairLists).
#[derive(Debug, Default)]
pub(crate) struct Walls {
    all: Vec<Wall>,
    stops: [Vec<WallConstraint>; 4],
    /// Whether any is kinematic or a conveyor.
    pub(super) any_moves: bool,
}

impl Walls {
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.stops.iter_mut().for_each(Vec::clear);
        self.any_moves = false;
    }

    /// Adds walls of the member that is `mover`.
    #[inline]
    pub(crate) fn extend(&mut self, view: View, mover: u32, walls: impl IntoIterator<Item = Wall>) {
        let (motion, table) = (view.motion(mover), &view.bodies.properties);
        let own = Shape::solid(motion.aabb);
        let down = table[view.bodies.movers[mover as usize].properties].down(view.settings);
        for wall in walls {
            let (index, properties) = (self.all.len() as u32, &table[wall.properties]);
            self.all.push(wall);
            self.any_moves |= wall.place.mover().is_some() | properties.is_carrier();
            let Some(separation) = motion.separation(&Motion::moving(wall.shape.bounds(), wall.moved.get()))
            else {
                if let Some(push) = own.shortest_push(wall.shape).filter(|_| wall.shape.is_solid()) {
                    let stop = WallConstraint::new(own, down, push.towards.opposite(), &wall, index);
                    self.stops[push.towards.axis() as usize * 2]
                        .push(WallConstraint { inside: true, ..stop });
                }
                continue;
            };
            let sides = [Side::PosX, Side::PosY].map(|side| own.gap(side, wall.shape) >= Length::ZERO);
            let side = Side::new(separation.axis, sides[separation.axis]);
            // The sweep minds the face of a one-way body that is watched.
            if !separation.certain || wall.shape.stops(side) {
                self.stops[separation.list()].push(WallConstraint::new(own, down, side, &wall, index));
            }
        }
    }

    pub(super) fn certain(&self, axis: Axis) -> &[WallConstraint] {
        &self.stops[axis as usize * 2]
    }

    pub(super) fn watched(&self, axis: Axis) -> &[WallConstraint] {
        &self.stops[axis as usize * 2 + 1]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Wall> {
        self.all.iter()
    }
}

impl Index<usize> for Walls {
    type Output = Wall;

    #[inline]
    fn index(&self, index: usize) -> &Wall {
        &self.all[index]
    }
}
