//! A course, as lanes can understand it.

use jostle_math::{Axis, Length, Side, Vector};
use smallvec::SmallVec;

use super::touches;
use crate::geometry::{Course, Ending, Touch};
use crate::solver::kernel::{Face, WallConstraint};
use crate::solver::setup::{Lane, Problem, Terrain};

type Stops = SmallVec<[(Axis, WallConstraint); 2]>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Terms {
    pub(super) stops: Stops,
    /// On the axes along which the terrain does more than stop it.
    pace: [Option<Length>; 2],
    /// Whether what stands on it is to follow it down.
    pub(super) tows: bool,
}

impl Terms {
    pub(super) fn of(problem: &Problem, terrain: &Terrain, course: &Course, aim: Vector) -> Self {
        let is_deflected = course.ending != Ending::Spent || course.hits.iter().any(|hit| hit.stop.is_none());
        let pace = Axis::BOTH.map(|axis| {
            let (aim, moved) = (aim[axis], course.moved[axis]);
            let is_turned = is_deflected || !(aim.min(Length::ZERO)..=aim.max(Length::ZERO)).contains(&moved);
            is_turned.then_some(moved + terrain.drift[axis])
        });
        Self { stops: stops(problem, terrain, course, false), pace, tows: course.has_walked }
    }

    /// Those of a member that goes nowhere but where its terrain does.
    pub(super) fn pinned(problem: &Problem, terrain: &Terrain) -> Self {
        let (index, wall) = (terrain.walls.start as u32, &problem.walls[terrain.walls.start]);
        let stop = |side: Side| {
            let stop = wall.stop(index, Touch::flat(side), None, side, Vector::ZERO);
            (side.axis(), WallConstraint { face: Face::Pin, ..stop })
        };
        Self { stops: Side::ALL.map(stop).into_iter().collect(), ..Self::default() }
    }

    /// Keeps the `earlier` pace on each axis that has no `error`. To ease off there would change what it pushes, and so its
    /// own move again, for ever.
    pub(super) fn keep_pressing(&mut self, earlier: &Self, error: Vector) {
        for axis in Axis::BOTH.into_iter().filter(|&axis| error[axis] == Length::ZERO) {
            self.pace[axis] = earlier.pace[axis];
        }
    }

    pub(super) fn impose(&self, member: u32, lane: &mut Lane) {
        for &(axis, stop) in &self.stops {
            if axis == lane.axis {
                lane.add_wall_constraint(stop);
            }
        }
        if let Some(pace) = self.pace[lane.axis] {
            lane.moves.pace[lane.node[member as usize] as usize] = pace;
        }
    }
}

/// A stop for each face that a course ends against, and for the last that it hit on each other side.
///
/// A face that acts along its true normal stops both axes. Until the course `is_final`, it pushes on neither. After
/// that it takes velocity away only from a body that is wedged or at rest: `velocity/slants.rs` sees to the others.
pub(super) fn stops(problem: &Problem, terrain: &Terrain, course: &Course, is_final: bool) -> Stops {
    let (own, footing) =
        (problem.shape(terrain.member), problem.properties(terrain.member).footing(problem.settings));
    let is_stuck =
        course.ending == Ending::Wedged || (course.moved == Vector::ZERO && course.ending == Ending::Spent);
    let stood = course.hits.first().is_some_and(|hit| hit.before == Vector::ZERO && hit.stop == footing.down);
    let (mut stops, mut stopped) = (Stops::new(), [false; 4]);
    let mut add = |obstacle: usize, touch: Touch, side: Side, is_spare: bool| {
        if is_spare && stopped[side as usize] {
            return;
        }
        let index = terrain.walls.start + obstacle;
        let (wall, is_turning) = (&problem.walls[index], touch.loose().is_some() && !course.has_walked);
        let mut moved = course.moved;
        if is_turning && !is_final && moved.along(side) < Length::ZERO {
            moved = Vector::ZERO;
        }
        let mut stop = wall.stop(index as u32, touch, footing.down, side, moved);
        stop.is_down &= !is_turning || touch.side == side;
        stop.touching = (stop.is_down && stood) || own.clearance(side, wall.shape) == Some(Length::ZERO);
        stop.grazing = is_turning && !is_stuck;
        stopped[side as usize] |= !stop.grazing;
        stops.push((side.axis(), stop));
    };

    let end = own.shifted(course.moved);
    let last_two = course.hits.iter().rev().take(2);
    let wedges = last_two.filter(|_| course.ending == Ending::Wedged).map(|hit| (hit.obstacle, hit.touch));
    for (obstacle, touch) in touches(problem, terrain, course) {
        let other = problem.walls[terrain.walls.start + obstacle].shape;
        let sides = match touch.loose() {
            Some(_) if course.has_walked => continue,
            Some(slant) => Axis::BOTH.map(|axis| Some(slant.inward(axis))),
            None => [Some(touch.side), None],
        };
        let is_in_way = |side: &Side| end.shared(other, side.axis().other()) > Length::ZERO;
        sides.into_iter().flatten().filter(is_in_way).for_each(|side| add(obstacle, touch, side, false));
    }
    for hit in course.hits.iter().rev() {
        hit.stop.into_iter().for_each(|side| add(hit.obstacle, hit.touch, side, true));
    }
    for (obstacle, touch) in wedges {
        let sides = touch.slant.into_iter().flat_map(|(slant, _)| Axis::BOTH.map(|axis| slant.inward(axis)));
        sides.for_each(|side| add(obstacle, touch, side, true));
    }
    // It may have slid past the end of a face, or be a step off it.
    if let Some(hit) = course.hits.iter().rfind(|hit| hit.stop.is_none()).filter(|_| !is_final) {
        let sides = hit.touch.loose().into_iter().flat_map(|slant| Axis::BOTH.map(|axis| slant.inward(axis)));
        sides.for_each(|side| add(hit.obstacle, hit.touch, side, true));
    }
    stops
}
