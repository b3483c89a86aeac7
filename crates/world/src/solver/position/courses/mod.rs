//! Takes members over their terrain.
//!
//! Each traces a course as if it were alone, and that becomes its *terms*: a pace and a few stops, which lanes can
//! solve as they do any others. If other bodies have then changed its move, it traces that instead. Mostly the two
//! soon agree. A member for which they do not stays where it is, which is known to be free.

mod crossings;
mod terms;
mod towing;

use jostle_math::{Aabb, Axis, Length, Side, Vector};

use self::crossings::Crossings;
use self::terms::Terms;
use self::towing::Towing;
use super::neighbours::allowance;
use super::sweep::path_of;
use crate::geometry::{Course, CourseHit, Footing, Touch, Trip};
use crate::solver::kernel::{Face, Moves, move_ranges};
use crate::solver::setup::{Crush, Lane, Outcome, Problem, Terrain};
use crate::state::Meeting;

/// Terms change so often at most.
const ROUNDS: usize = 6;
/// After so many, all that are on terrain in an island which has yet to agree stay where they are.
const LAST_ROUND: usize = 10;

#[derive(Debug, Default)]
pub(crate) struct Courses {
    /// By terrain.
    all: Vec<Passage>,
    /// By axis and node, before any terms.
    paces: [Vec<Length>; 2],
    /// By axis: where the terms are among the wall constraints.
    imposed: [std::ops::Range<usize>; 2],
    towing: Towing,
    crossings: Crossings,
}

/// One member on one terrain. Its moves are relative to that.
#[derive(Debug)]
struct Passage {
    aim: Vector,
    forced: Vector,
    room: Aabb,
    course: Course,
    terms: Terms,
    is_pinned: bool,
}

impl Courses {
    /// Traces each member's pace.
    pub(crate) fn plan(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.all.clear();
        self.crossings.clear();
        // The ranges show what the other walls force on each member.
        for lane in lanes.iter_mut().filter(|_| problem.walls.any_moves) {
            lift_starts(lane);
            move_ranges::confine(&mut lane.moves, &lane.wall_constraints, &lane.constraints);
        }
        for terrain in &problem.walls.terrains.all {
            let member = terrain.member;
            let limit =
                |end: usize| Vector::from_fn(|axis| problem.limits(member, axis)[end]) - terrain.drift;
            let room = Aabb { min: limit(0), max: limit(1) }.hull(Aabb::at(Vector::ZERO));
            let pace =
                Vector::from_fn(|axis| lanes[axis].moves.pace[lanes[axis].node[member as usize] as usize]);
            let forced = Vector::from_fn(|axis| {
                let (Moves { low, high, .. }, node) = (&lanes[axis].moves, lanes[axis].node[member as usize]);
                terrain.drift[axis].clamp(low[node as usize], high[node as usize]) - terrain.drift[axis]
            });
            let at_least = |axis: Axis| match (pace - terrain.drift)[axis] {
                aim if forced[axis] > Length::ZERO => aim.max(forced[axis]),
                aim if forced[axis] < Length::ZERO => aim.min(forced[axis]),
                aim => aim,
            };
            let (aim, (course, terms)) = (Vector::from_fn(at_least), Default::default());
            let mut passage = Passage { aim, forced, room, course, terms, is_pinned: false };
            passage.trace(problem, lanes, terrain);
            passage.terms = Terms::of(problem, terrain, &passage.course, passage.aim);
            self.all.push(passage);
        }
        lanes.iter_mut().filter(|_| problem.walls.any_moves).for_each(|lane| lane.open_ranges(problem));
        self.paces.iter_mut().zip(&*lanes).for_each(|(paces, lane)| paces.clone_from(&lane.moves.pace));
        self.impose(problem, lanes);
    }

    /// Sets the solved moves beside the courses. Returns whether the lanes have new terms, and must be solved again.
    pub(crate) fn review(&mut self, problem: &Problem, lanes: &mut [Lane; 2], round: usize) -> bool {
        let (terrains, mut uneasy) = (&problem.walls.terrains.all, Vec::new());
        for (terrain, passage) in terrains.iter().zip(&mut self.all).filter(|(_, it)| !it.is_pinned) {
            let moved = path_of(problem, lanes, terrain.member).moved - terrain.drift;
            if !passage.agrees_to(problem, lanes, terrain, moved) {
                let mut terms = Terms::of(problem, terrain, &passage.course, passage.aim);
                terms.keep_pressing(&passage.terms, passage.course.moved - moved);
                if round < ROUNDS && terms != passage.terms {
                    passage.terms = terms;
                } else {
                    passage.pin(problem, lanes, terrain);
                }
                uneasy.push(terrain.member);
            }
        }
        let courses = terrains.iter().zip(self.all.iter().map(|passage| &passage.course));
        self.crossings.find(problem, lanes, courses, &mut uneasy);
        if uneasy.is_empty() {
            return false;
        }
        if round >= LAST_ROUND {
            let mut sets = Default::default();
            let mut is_uneasy = super::corners::in_islands_of(problem, &uneasy, &mut sets);
            for (terrain, passage) in
                terrains.iter().zip(&mut self.all).filter(|(it, _)| is_uneasy(it.member))
            {
                passage.pin(problem, lanes, terrain);
            }
        }
        for (lane, paces) in lanes.iter_mut().zip(&self.paces) {
            lane.start_over(problem, paces);
        }
        self.impose(problem, lanes);
        true
    }

    /// Trades the terms for the faces that the courses really end against, and notes what those met.
    pub(crate) fn finish(&self, problem: &Problem, lanes: &mut [Lane; 2], outcome: &mut Outcome) {
        for (lane, imposed) in lanes.iter_mut().zip(&self.imposed) {
            lane.wall_constraints.drain(imposed.clone());
        }
        for (terrain, Passage { course, terms, is_pinned, .. }) in
            problem.walls.terrains.all.iter().zip(&self.all)
        {
            // One that is pinned must lose its speed too, or gravity would add to that for nothing.
            let pins = terms.stops.iter().copied().filter(|_| *is_pinned);
            for (axis, stop) in terms::stops(problem, terrain, course, true).into_iter().chain(pins) {
                lanes[axis].add_wall_constraint(stop);
            }
            let (member, path) = (terrain.member, path_of(problem, lanes, terrain.member));
            let mover = problem.movers[member as usize];
            if path.moved != course.moved + terrain.drift {
                outcome.crushes.extend(terrain.walls.clone().filter_map(|index| {
                    let wall = &problem.walls[index];
                    let push = path.end().shortest_push(wall.end()).filter(|_| wall.shape.is_solid())?;
                    Some(Crush { mover, side: push.towards.opposite(), by: wall.place })
                }));
            }
            if problem.any.events {
                let hits = course.hits.iter().map(|hit| (hit.obstacle, hit.touch));
                let met = touches(problem, terrain, course).chain(hits);
                outcome.contacts[0].extend(met.filter_map(|(obstacle, touch)| {
                    let wall = &problem.bodies.at(problem.walls[terrain.walls.start + obstacle].place);
                    Meeting::of_touch(problem.record(member), touch, wall, &problem.bodies.properties)
                }));
                if course.is_roundabout(path.start.bounds().size()) {
                    outcome.detours.push((mover, course.track(path.start, terrain.drift)));
                }
            }
        }
    }

    pub(crate) fn iter<'a>(
        &self,
        problem: &Problem<'a>,
    ) -> impl Iterator<Item = (&'a Terrain, &Course)> + Clone {
        problem.walls.terrains.all.iter().zip(self.all.iter().map(|passage| &passage.course))
    }

    fn impose(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        for (lane, imposed) in lanes.iter_mut().zip(&mut self.imposed) {
            lift_starts(lane);
            imposed.start = lane.wall_constraints.len();
            for (terrain, passage) in problem.walls.terrains.all.iter().zip(&self.all) {
                passage.terms.impose(terrain.member, lane);
            }
            imposed.end = lane.wall_constraints.len();
            self.crossings.impose(problem, lane);
            let walkers = problem.walls.terrains.all.iter().zip(&self.all).filter(|(_, it)| it.terms.tows);
            self.towing.tow(
                problem,
                lane,
                &self.paces[lane.axis],
                walkers.map(|(terrain, _)| terrain.member),
            );
        }
    }
}

impl Passage {
    fn trip<'a>(&self, problem: &Problem<'a>, terrain: &Terrain) -> Trip<'a> {
        Trip {
            start: problem.shape(terrain.member),
            by: self.aim,
            footing: problem.properties(terrain.member).footing(problem.settings),
            allowance: allowance(problem, terrain.member),
            snap: terrain.snap,
            settling: problem
                .settings
                .distance(problem.properties(terrain.member).bounce_threshold(problem.settings)),
            forced: self.forced,
            room: self.room,
            obstacles: problem.walls.terrains.obstacles(terrain),
        }
    }

    /// It waits where it bounces off a slanted face. A flight may take it on from there.
    fn trace(&mut self, problem: &Problem, lanes: &[Lane; 2], terrain: &Terrain) {
        let bounces = |hit: &CourseHit| problem.any.restitution && bounces(problem, lanes, terrain, hit);
        self.course = self.trip(problem, terrain).follow_until(&bounces);
    }

    /// Whether there is a course that ends in the move which it was given. If not, it now has the nearest to that.
    fn agrees_to(&mut self, problem: &Problem, lanes: &[Lane; 2], terrain: &Terrain, moved: Vector) -> bool {
        let planned = self.course.moved;
        if moved == planned {
            return true;
        }
        for axis in Axis::BOTH.into_iter().filter(|&axis| moved[axis] != planned[axis]) {
            let short_of = Side::new(axis, planned[axis] > moved[axis]);
            let limit = Vector::towards(short_of, moved.along(short_of).max(Length::ZERO))[axis];
            (if short_of.is_positive() { &mut self.room.max } else { &mut self.room.min })[axis] = limit;
            // It was pushed, and not only held back.
            if moved.along(short_of) < Length::ZERO {
                self.aim[axis] = moved[axis];
            }
        }
        self.room = self.room.hull(Aabb::at(moved));
        self.trace(problem, lanes, terrain);
        let is_astray = self.course.moved != moved && !self.course.has_walked;
        if is_astray && (Trip { by: moved, ..self.trip(problem, terrain) }).is_clear() {
            self.course.straighten(moved);
        }
        self.course.moved == moved
    }

    fn pin(&mut self, problem: &Problem, lanes: &[Lane; 2], terrain: &Terrain) {
        (self.aim, self.forced) = (Vector::ZERO, Vector::ZERO);
        (self.room, self.is_pinned) = (Aabb::at(Vector::ZERO), true);
        self.trace(problem, lanes, terrain);
        self.terms = Terms::pinned(problem, terrain);
    }
}

/// What a member begins against has had its say in the exchange, and would keep it from going downhill.
fn lift_starts(lane: &mut Lane) {
    for start in lane.wall_constraints.iter_mut().filter(|wall| wall.face != Face::Plain) {
        start.limit = if start.positive { Length::MAX } else { -Length::MAX };
    }
}

/// The obstacles that a course ends against, less those that it is coming out through.
pub(crate) fn touches<'a>(
    problem: &Problem<'a>,
    terrain: &Terrain,
    course: &Course,
) -> impl Iterator<Item = (usize, Touch)> + Clone + use<'a> {
    let (moved, has_walked) = (course.moved, course.has_walked);
    let end = problem.shape(terrain.member).shifted(moved);
    let footing: Footing = problem.properties(terrain.member).footing(problem.settings);
    problem.walls.terrains.obstacles(terrain).iter().enumerate().filter_map(move |(index, obstacle)| {
        let touch = end.touch(obstacle.shape, footing)?;
        let emerges = touch.slant.is_none() && !has_walked && moved.along(touch.side) < Length::ZERO;
        (obstacle.shape.is_solid() || !emerges).then_some((index, touch))
    })
}

/// Whether a hit is on a slanted face, and hard enough to bounce. A walker's velocity is level, so the ground that it
/// follows throws it only if it is falling.
fn bounces(problem: &Problem, lanes: &[Lane; 2], terrain: &Terrain, hit: &CourseHit) -> bool {
    let Some((slant, _)) = hit.touch.slant else { return false };
    let (own, wall) =
        (problem.properties(terrain.member), &problem.walls[terrain.walls.start + hit.obstacle]);
    let velocity = Lane::velocity_of(lanes, terrain.member) - problem.face_velocity(wall, slant.normal());
    let closing = -velocity.dot(slant.normal());
    let is_falling = hit.rest[hit.touch.side.axis()] != Length::ZERO
        && velocity.dot(hit.touch.side.normal()) > own.bounce_threshold(problem.settings);
    own.restitution + problem.wall_properties(wall).restitution > 0.0
        && closing > own.bounce_threshold(problem.settings)
        && (!hit.is_underfoot || is_falling)
}
