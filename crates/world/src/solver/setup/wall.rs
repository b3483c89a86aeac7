//! The bodies that members cannot move, and the limits that those set.

use std::ops::Index;

use jostle_math::{Axis, Length, Push, Side, Vector};

use super::terrain::Terrains;
use super::view::View;
use crate::geometry::{Displacement, Motion, Shape};
use crate::solver::kernel::WallConstraint;
use crate::store::{Place, PropertyKey};

/// A body within one member's reach, which that member cannot move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub(crate) shape: Shape,
    pub(crate) moved: Displacement,
    pub(crate) property_key: PropertyKey,
    pub(crate) place: Place,
    pub(crate) member: u32,
}

impl Wall {
    pub(crate) fn new(view: View, member: u32, place: Place) -> Self {
        let record = &view.bodies.at(place);
        Self {
            shape: record.shape(&view.bodies.properties),
            moved: record.free_move(),
            property_key: record.property_key,
            place,
            member,
        }
    }

    /// The constraint that keeps one `side` of its member out of it. `index` is its own among the batch's walls.
    #[inline(always)]
    pub(crate) fn constraint(
        &self,
        index: u32,
        member: Shape,
        down: Option<Side>,
        side: Side,
    ) -> WallConstraint {
        let distance = member.move_to_touch(side, self.shape);
        WallConstraint {
            node: self.member,
            wall: index,
            limit: self.moved.on(side.axis()) + distance,
            positive: side.is_positive(),
            touching: distance == Length::ZERO,
            is_down: down == Some(side),
            ..WallConstraint::default()
        }
    }

    #[inline]
    pub(crate) fn end(&self) -> Shape {
        self.shape.shifted(self.moved.get())
    }
}

/// A batch's walls, and their constraints, filed by the same rule as [`PairLists`](super::PairLists).
#[derive(Debug, Default)]
pub(crate) struct Walls {
    all: Vec<Wall>,
    constraints: [Vec<WallConstraint>; 4],
    /// Whether any is kinematic or a conveyor.
    pub(crate) any_moves: bool,
    /// By axis: whether any may set a member going along it.
    stirs: [bool; 2],
    pub(crate) any_one_way: bool,
    pub(crate) terrains: Terrains,
}

impl Walls {
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.terrains.clear();
        self.constraints.iter_mut().for_each(Vec::clear);
        (self.any_moves, self.stirs, self.any_one_way) = (false, [false; 2], false);
    }

    /// Adds walls of the member that is `mover`.
    #[inline]
    pub(crate) fn extend(&mut self, view: View, mover: u32, walls: impl IntoIterator<Item = Wall>) {
        let (motion, table) = (view.motion(mover), &view.bodies.properties);
        let own = Shape::solid(motion.aabb);
        let down = table[view.bodies.movers[mover as usize].property_key].down(view.settings);
        let slips = view.grants.slips_of(mover);
        for wall in walls {
            let index = self.push(view, wall);
            if let Some(slip) = slips.iter().find(|slip| slip.wall == wall.place) {
                let constraint = wall.constraint(index, own, down, slip.way.opposite());
                let slipping = WallConstraint { is_slip: true, grazing: !constraint.is_down, ..constraint };
                self.constraints[slip.way.axis() as usize * 2].push(slipping);
                continue;
            }
            let Some(separation) = motion.separation(&Motion::moving(wall.shape.bounds(), wall.moved.get()))
            else {
                if let Some(push) = own.shortest_push(wall.shape).filter(|_| wall.shape.is_solid()) {
                    self.bury(view, mover, push);
                }
                continue;
            };
            let sides = [Side::PosX, Side::PosY].map(|side| own.gap(side, wall.shape) >= Length::ZERO);
            let side = Side::new(separation.axis, sides[separation.axis]);
            // The sweep minds the face of a one-way body that is watched.
            if !separation.certain || wall.shape.stops(side) {
                self.constraints[separation.list()].push(wall.constraint(index, own, down, side));
            }
        }
    }

    /// Returns its index.
    #[inline]
    pub(super) fn push(&mut self, view: View, wall: Wall) -> u32 {
        let properties = &view.bodies.properties[wall.property_key];
        if wall.place.mover().is_some() | properties.is_carrier() {
            let record = view.bodies.at(wall.place);
            let goes = |axis: Axis| {
                wall.moved.on(axis) != Length::ZERO
                    || record.velocity[axis] != 0.0
                    || record.lent.on(axis) != Length::ZERO
            };
            self.stirs = Axis::BOTH
                .map(|axis| self.stirs[axis] || goes(axis) || properties.surface_velocity[axis] != 0.0);
            self.any_moves = true;
        }
        self.any_one_way |= !wall.shape.is_solid();
        self.all.push(wall);
        self.all.len() as u32 - 1
    }

    pub(super) fn add_certain(&mut self, axis: Axis, constraint: WallConstraint) {
        self.constraints[axis as usize * 2].push(constraint);
    }

    pub(super) fn stirs(&self, axis: Axis) -> bool {
        self.stirs[axis]
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// Keeps a member that begins inside the last wall from going deeper. If its `max_eject` has kept it in a static one, it goes
    /// nowhere at all, or it would sink through the level.
    #[cold]
    fn bury(&mut self, view: View, mover: u32, push: Push) {
        let (index, record) = (self.all.len() - 1, &view.bodies.movers[mover as usize]);
        let (wall, own) = (self.all[index], &view.bodies.properties[record.property_key]);
        // An overlap that a nudge would forgive, as in a corner, can be walked out of.
        let is_deep = push.distance > own.allowance(record.aabb.size())[push.towards.axis()];
        let stays = own.max_eject.is_some() && matches!(wall.place, Place::Static(_)) && is_deep;
        let shape = Shape::solid(record.aabb);
        for side in Side::ALL {
            let is_pin = side != push.towards.opposite();
            let mut constraint = wall.constraint(index as u32, shape, own.down(view.settings), side);
            constraint.limit =
                (wall.moved.get() + Vector::towards(side, shape.gap(side, wall.shape)))[side.axis()];
            if stays {
                (constraint.limit, constraint.touching) = (Length::ZERO, true);
            }
            self.constraints[side.axis() as usize * 2].extend((stays || !is_pin).then_some(WallConstraint {
                inside: true,
                is_pin,
                ..constraint
            }));
        }
    }

    pub(crate) fn certain(&self, axis: Axis) -> &[WallConstraint] {
        &self.constraints[axis as usize * 2]
    }

    pub(crate) fn watched(&self, axis: Axis) -> &[WallConstraint] {
        &self.constraints[axis as usize * 2 + 1]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Wall> {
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
