//! Corners are found along nearly straight paths. A member that crosses a whole hill in one tick could pass through a body
//! that stands on top, so such a course is swept by itself.

use jostle_math::{Axis, Length, Side};
use rustc_hash::FxHashMap;

use crate::geometry::{Course, Path, Track};
use crate::solver::kernel::Constraint;
use crate::solver::position::path_of;
use crate::solver::setup::{Lane, Problem, Terrain};

#[derive(Debug, Default)]
pub(super) struct Crossings {
    /// Two members, the lesser first, and the axis along which they must keep their order.
    found: FxHashMap<[u32; 2], Axis>,
    /// Walls that are no part of a terrain, and the side of their members that they stop.
    walls: Vec<(u32, Side)>,
}

impl Crossings {
    pub(super) fn clear(&mut self) {
        self.found.clear();
        self.walls.clear();
    }

    /// Lists the members whose courses it is the first to find at fault.
    pub(super) fn find<'a>(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        courses: impl Iterator<Item = (&'a Terrain, &'a Course)>,
        uneasy: &mut Vec<u32>,
    ) {
        // One that only stops at flat faces is no better a guess at the way than the path is.
        let is_turned =
            |course: &Course| course.has_walked || course.hits.iter().any(|it| it.touch.slant.is_some());
        let roundabout = courses.filter(|(it, course)| {
            course.is_roundabout(problem.record(it.member).aabb.size()) && is_turned(course)
        });
        let mut tracks = FxHashMap::default();
        for (terrain, course) in roundabout {
            let track = course.track(problem.shape(terrain.member), terrain.drift);
            if self.find_walls(problem, lanes, terrain, &track) {
                uneasy.push(terrain.member);
            }
            tracks.insert(terrain.member, track);
        }
        if tracks.is_empty() {
            return;
        }
        let watched = Axis::BOTH.into_iter().flat_map(|axis| problem.pairs.watched(axis));
        for members in
            watched.map(|pair| [pair.a, pair.b]).filter(|pair| pair.iter().any(|it| tracks.contains_key(it)))
        {
            let [a, b] = members.map(|member| path_of(problem, lanes, member));
            let has_passed = |side: &Side| has_passed(a, b, *side);
            let track =
                |member: u32, path: Path| tracks.get(&member).cloned().unwrap_or_else(|| Track::of(path));
            if let Some(side) = Side::ALL.into_iter().find(has_passed)
                && let Some(impact) = track(members[0], a).first(&track(members[1], b), 0.0, Path::collide)
            {
                let axis = if has_passed(&impact.side) { impact.side } else { side }.axis();
                if self.found.insert(key(members), axis).is_none() {
                    uneasy.extend(members.into_iter().filter(|member| tracks.contains_key(member)));
                }
            }
        }
    }

    /// Returns whether it is the first to find that the `track` goes through a wall which moves otherwise than the terrain.
    fn find_walls(&mut self, problem: &Problem, lanes: &[Lane; 2], terrain: &Terrain, track: &Track) -> bool {
        let (own, known) = (path_of(problem, lanes, terrain.member), self.walls.len());
        for index in problem.walls.alongside(terrain) {
            let wall = &problem.walls[index as usize];
            let its = Path::straight(wall.shape, wall.moved.get());
            let boxed = Path { start: its.start.boxed(), ..its };
            // It may well end in the box of a slope.
            let is_through = |side: &Side| {
                has_passed(own, boxed, *side)
                    && (!wall.shape.is_slope() || own.end().gap(side.opposite(), boxed.end()) >= Length::ZERO)
            };
            if let Some(side) = Side::ALL.into_iter().find(is_through)
                && self.walls.iter().all(|&(other, _)| other != index)
                && let Some(impact) = track.first(&Track::of(its), 0.0, Path::collide)
            {
                self.walls.push((index, if is_through(&impact.side) { impact.side } else { side }));
            }
        }
        self.walls.len() > known
    }

    pub(super) fn impose(&self, problem: &Problem, lane: &mut Lane) {
        for &(wall, side) in &self.walls {
            lane.watched_walls.retain(|watched| watched.wall != wall);
            if side.axis() == lane.axis {
                lane.wall_constraints.push(lane.wall_constraint_at(problem, wall, side.is_positive()));
            }
        }
        if self.found.is_empty() {
            return;
        }
        let members = |pair: &Constraint| key([pair.a, pair.b].map(|node| lane.member[node as usize]));
        lane.watched_pairs.retain(|pair| !self.found.contains_key(&members(pair)));
        for (&members, &axis) in &self.found {
            if axis == lane.axis {
                lane.constraints.push(lane.constraint_between(problem, members));
            }
        }
        lane.constraints.tidy();
    }
}

/// Whether the `side` of one starts short of the other, and does not end so.
fn has_passed(own: Path, other: Path, side: Side) -> bool {
    own.start.gap(side, other.start) >= Length::ZERO && own.end().gap(side, other.end()) < Length::ZERO
}

fn key([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
