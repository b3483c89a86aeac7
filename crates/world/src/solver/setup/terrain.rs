//! A member's *terrain* is a slope within its reach, and all the walls there that move as that one does. Those set no
//! limits of their own: a course is traced through them, and that sets the limits.

use std::ops::Range;

use jostle_math::{Axis, Length, Side, Vector};
use smallvec::SmallVec;

use super::view::View;
use super::wall::{Wall, Walls};
use crate::geometry::{Displacement, Footing, Obstacle, Shape, Slant, Stance, Touch};
use crate::solver::kernel::{Face, WallConstraint};
use crate::util::compact::CompactSort;

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) member: u32,
    /// How far all of it moves.
    pub(crate) drift: Vector,
    /// Among the batch's walls, in order of place.
    pub(crate) walls: Range<usize>,
    /// Where those start among the obstacles.
    first_obstacle: usize,
    /// The longest drop that the member follows in this tick.
    pub(crate) snap: Length,
}

/// A face that acts on a member along its true normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseContact {
    /// An index into the batch's walls.
    pub(crate) wall: u32,
    pub(crate) slant: Slant,
}

/// A loose contact as the tick starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    pub(crate) contact: LooseContact,
    /// By axis: a wall constraint that would stand for it, if it held its member still.
    pub(crate) stops: [usize; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Terrains {
    /// In order of members, and then of drifts.
    pub(crate) all: Vec<Terrain>,
    pub(crate) bearings: Vec<Bearing>,
    obstacles: Vec<Obstacle>,
}

impl Terrains {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.bearings.clear();
        self.obstacles.clear();
    }

    pub(crate) fn obstacles(&self, terrain: &Terrain) -> &[Obstacle] {
        &self.obstacles[terrain.first_obstacle..][..terrain.walls.len()]
    }

    pub(crate) fn hold(&self, wall: &Wall) -> bool {
        self.all.binary_search_by_key(&(wall.member, wall.moved.get()), |it| (it.member, it.drift)).is_ok()
    }
}

impl Walls {
    /// As [`extend`](Self::extend), for all the walls of one member, in a world that may have terrain.
    pub(crate) fn extend_over_terrain(&mut self, view: View, mover: u32, walls: &mut [Wall]) {
        let (record, table) = (&view.bodies.movers[mover as usize], &view.bodies.properties);
        let (own, properties) = (Shape::solid(record.aabb), &table[record.property_key]);
        let footing = properties.footing(view.settings);
        let is_floor = |wall: &&Wall| own.touch(wall.shape, footing).map(|it| it.side) == footing.down;
        let presses = footing.down.is_some_and(|down| record.wanted.get().along(down) >= Length::ZERO);
        let floors = walls.iter().filter(|_| presses && properties.snap > Length::ZERO).filter(is_floor);
        let mut drifts = SmallVec::<[Displacement; 4]>::from_iter(floors.map(|floor| floor.moved));
        let snap = if drifts.is_empty() { Length::ZERO } else { properties.snap };
        drifts.extend((snap > Length::ZERO).then_some(Displacement::ZERO));
        for slope in walls.iter().filter(|wall| wall.shape.is_slope()) {
            drifts.extend((!drifts.contains(&slope.moved)).then_some(slope.moved));
        }
        if drifts.is_empty() {
            return self.extend(view, mover, walls.iter().copied());
        }

        Shape::join_stairs(own, walls, |wall| &mut wall.shape);
        let is_on_slope = presses
            && walls.iter().any(|wall| own.touch(wall.shape, footing).is_some_and(Touch::is_sloping_ground));
        let drift = |wall: &Wall| {
            (drifts.contains(&wall.moved) && !own.penetrates(wall.shape)).then(|| wall.moved.get())
        };
        walls.order_by(|a, b| {
            let by_place = (a.moved.get(), a.shape.bounds()).cmp(&(b.moved.get(), b.shape.bounds()));
            by_place.then_with(|| view.bodies.at(a.place).canonical_order(&view.bodies.at(b.place), table))
        });
        self.extend(view, mover, walls.iter().copied().filter(|wall| drift(wall).is_none()));
        for alike in walls.chunk_by(|a, b| a.moved == b.moved) {
            let (first, first_obstacle) = (self.len(), self.terrains.obstacles.len());
            for wall in alike.iter().filter(|wall| drift(wall).is_some()) {
                let index = self.push(view, *wall);
                self.terrains.obstacles.push(Obstacle { shape: wall.shape, is_dynamic: false });
                // Its ground may well fall away as fast as a roof does, which its course will show.
                if !(is_on_slope
                    && own.slant(wall.shape).is_some_and(|it| footing.stance(it) == Stance::Loose))
                {
                    self.touch_at_start(own, footing, index);
                }
            }
            let (member, drift, walls) = (alike[0].member, alike[0].moved.get(), first..self.len());
            self.terrains.all.extend((!walls.is_empty()).then_some(Terrain {
                member,
                drift,
                walls,
                first_obstacle,
                snap,
            }));
        }
    }

    /// The other walls of a terrain's member.
    pub(crate) fn alongside(&self, terrain: &Terrain) -> impl Iterator<Item = u32> {
        let is_its = |index: &usize| self[*index].member == terrain.member;
        let before = (0..terrain.walls.start).rev().take_while(is_its);
        before.chain((terrain.walls.end..self.len()).take_while(is_its)).map(|index| index as u32)
    }

    /// Lets the exchange at the start know of a face that the member begins against.
    fn touch_at_start(&mut self, own: Shape, footing: Footing, index: u32) {
        let wall = self[index as usize];
        let stop = |touch, side| wall.stop(index, touch, footing.down, side, Vector::ZERO);
        if let Some(slant) =
            own.slant_beside(wall.shape).filter(|&slant| footing.stance(slant) == Stance::Loose)
        {
            let stops = Axis::BOTH.map(|axis| {
                self.add_certain(axis, stop(footing.on(slant), slant.inward(axis)));
                self.certain(axis).len() - 1
            });
            self.terrains.bearings.push(Bearing { contact: LooseContact { wall: index, slant }, stops });
        } else if let Some(touch @ Touch { side, .. }) = own.touch(wall.shape, footing)
            && own.shared(wall.shape, side.axis().other()) > Length::ZERO
        {
            self.add_certain(side.axis(), WallConstraint { touching: true, ..stop(touch, side) });
        }
    }

    /// As [`extend`](Self::extend), for a member that is being pushed out of others. Each axis gets half the room that
    /// there is before a slanted face, so that no move on one can take the other into it.
    pub(crate) fn extend_while_parting(&mut self, view: View, mover: u32, wall: Wall) {
        let own = Shape::solid(view.bodies.movers[mover as usize].aabb);
        let Some(slant) = own.slant(wall.shape).filter(|_| !own.overlaps(wall.shape)) else {
            return self.extend(view, mover, [wall]);
        };
        if !own.overlaps(wall.shape.boxed()) {
            return self.extend(view, mover, [Wall { shape: wall.shape.boxed(), ..wall }]);
        }
        let index = self.push(view, wall);
        for side in Axis::BOTH.map(|axis| slant.inward(axis)) {
            if let Some(room) = own.clearance(side, wall.shape) {
                let stop = wall.stop(index, Touch::flat(side), None, side, Vector::towards(side, room / 2));
                self.add_certain(side.axis(), WallConstraint { face: Face::Slanted, ..stop });
            }
        }
    }
}

impl Wall {
    /// The limit on a member that has `moved` so far over its terrain, and can go no further towards `side`.
    pub(crate) fn stop(
        &self,
        index: u32,
        touch: Touch,
        down: Option<Side>,
        side: Side,
        moved: Vector,
    ) -> WallConstraint {
        WallConstraint {
            node: self.member,
            wall: index,
            limit: self.moved.on(side.axis()) + moved[side.axis()],
            positive: side.is_positive(),
            is_down: down == Some(side),
            face: if touch.slant.is_some() || touch.side != side { Face::Slanted } else { Face::Flat },
            ..WallConstraint::default()
        }
    }
}
