//! What slanted faces do to velocities. Ground and cliffs act along an axis, and leave most of that to the lanes. Any
//! bounce, and all that a face does to a loose body, follows the true normal. That comes before the lanes' exchanges,
//! which then mend what it has left.

use jostle_math::DVec2;

use super::contacts::Moment;
use super::exchange::follow_velocity;
use super::holds::Holds;
use super::loose_groups::{LooseGroups, Told, wall_contact};
use super::rebounds::Rebounds;
use crate::geometry::{CourseHit, Displacement, Ending, Stance, Touch};
use crate::solver::position::{Courses, touches};
use crate::solver::setup::{Lane, LooseContact, Problem, Rebound, Wall};
use crate::state::Meeting;
use crate::util::float::greater;

#[derive(Debug, Default)]
pub(crate) struct Slants {
    loose: Vec<LooseContact>,
    /// By member.
    velocities: Vec<DVec2>,
    holds: Holds,
    groups: LooseGroups,
    /// Those of this tick, if they are listened to.
    pub(crate) meetings: Vec<Meeting>,
}

impl Slants {
    pub(crate) fn at_start(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.holds.sort_out(problem, lanes, &mut self.loose);
        if !self.loose.is_empty() {
            self.read(problem, lanes);
            self.share(problem, lanes, Moment::Start);
            self.write(problem, lanes, Moment::Start);
        }
    }

    pub(crate) fn at_end(
        &mut self,
        problem: &Problem,
        lanes: &mut [Lane; 2],
        courses: &Courses,
        rebounds: &mut Rebounds,
    ) {
        self.loose.clear();
        self.read(problem, lanes);
        for (terrain, course) in courses.iter(problem) {
            let (first, wall) = (self.loose.len(), |obstacle| (terrain.walls.start + obstacle) as u32);
            let bounce = course.hits.last().filter(|_| course.ending == Ending::Interrupted);
            let loose = |(obstacle, touch): (usize, Touch)| {
                Some(LooseContact { wall: wall(obstacle), slant: touch.loose()? })
            };
            // To a walker, a roof is a wall.
            if !course.has_walked && bounce.is_none() {
                self.loose.extend(touches(problem, terrain, course).filter_map(loose));
            }
            for hit in &course.hits[..course.hits.len() - usize::from(bounce.is_some())] {
                let (index, wall) = (wall(hit.obstacle), &problem.walls[wall(hit.obstacle) as usize]);
                match hit.touch.slant {
                    Some((_, Stance::Ground)) if !hit.is_underfoot => self.land(problem, wall, hit.touch),
                    Some(_)
                        if hit.stop.is_none() && self.loose[first..].iter().all(|it| it.wall != index) =>
                    {
                        self.hit(problem, wall, hit.touch, 0.0);
                    }
                    _ => {}
                }
            }
            if let Some(hit) = bounce {
                self.bounce(problem, &problem.walls[wall(hit.obstacle) as usize], hit, rebounds);
            }
        }
        if !self.loose.is_empty() {
            lanes.iter_mut().for_each(|lane| lane.constraints.tidy());
            self.share(problem, lanes, Moment::End);
        }
        self.write(problem, lanes, Moment::End);
    }

    /// A body that runs into rising ground has no speed along gravity left, even if that was upwards.
    fn land(&mut self, problem: &Problem, wall: &Wall, Touch { side, .. }: Touch) {
        let (velocity, face) =
            (&mut self.velocities[wall.member as usize], problem.face_velocity(wall, side.normal()));
        if (*velocity - face).dot(side.normal()) < 0.0 {
            velocity[side.axis()] = face[side.axis()];
        }
    }

    /// A hit that is over before the next begins.
    fn hit(&mut self, problem: &Problem, wall: &Wall, touch: Touch, restitution: f64) {
        let Some((slant, _)) = touch.slant else { return };
        let mut contact = wall_contact(problem, wall, slant.normal());
        let speed = contact.closing(&self.velocities);
        if speed > 0.0 {
            contact.solve(&mut self.velocities, restitution * speed);
            self.meetings.extend(Told::of_wall(problem, wall, touch, speed).map(|told| told.after(&contact)));
        }
    }

    fn bounce(&mut self, problem: &Problem, wall: &Wall, hit: &CourseHit, rebounds: &mut Rebounds) {
        let (member, velocity) = (wall.member, self.velocities[wall.member as usize]);
        let restitution =
            greater(problem.properties(member).restitution, problem.wall_properties(wall).restitution);
        self.hit(problem, wall, hit.touch, restitution);
        if (wall.moved, problem.record(member).lent) == (Displacement::ZERO, Displacement::ZERO) {
            let CourseHit { touch: Touch { side, .. }, fraction, before, rest, .. } = *hit;
            let (mover, wall) = (problem.movers[member as usize], wall.place);
            let (bounces, is_held, is_slanted) = (true, false, true);
            let rebound =
                Rebound { mover, side, wall, fraction, before, rest, velocity, bounces, is_held, is_slanted };
            rebounds.add(member, rebound);
        }
    }

    fn share(&mut self, problem: &Problem, lanes: &[Lane; 2], moment: Moment) {
        self.groups.gather(problem, lanes, &self.loose, &self.velocities, moment);
        self.groups.solve(problem, lanes, &self.loose, &mut self.velocities, &mut self.meetings);
    }

    fn read(&mut self, problem: &Problem, lanes: &[Lane; 2]) {
        self.velocities.clear();
        self.velocities
            .extend((0..problem.movers.len() as u32).map(|member| Lane::velocity_of(lanes, member)));
    }

    fn write(&self, problem: &Problem, lanes: &mut [Lane; 2], moment: Moment) {
        for lane in lanes {
            for (member, velocity) in self.velocities.iter().enumerate() {
                let (node, speed) = (lane.node[member] as usize, velocity[lane.axis]);
                if std::mem::replace(&mut lane.velocity[node], speed) != speed && moment == Moment::Start {
                    follow_velocity(problem, lane, node, speed);
                }
            }
        }
    }
}
